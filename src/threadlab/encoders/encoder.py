"""A pretrained encoder whose top layers are trained, over frozen ones whose output is cached."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from threadlab.encoders.checkpoint import check_settings
from threadlab.encoders.device import BATCH_TOKENS, float_precision, pick_device
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.hub import locate
from threadlab.encoders.precision import frozen_precision
from threadlab.encoders.pretrained import load
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tokenizer import Keep, Tokenizer

# Tokens times trainable layers times width. The activations of this many take about 5 GiB in fp32.
MOST_STATES_KEPT = 8192 * 12 * 768


class Encoder(nn.Module):
    """Texts to mean-pooled vectors. Only the top `trainable` layers take gradients.

    `states` gives what enters the first trainable layer, and `forward` takes it from there. When
    every layer trains, so do the embeddings, and a state is the text's token ids.

    The attribute `settings` has the precision that is used. With int8, the frozen layers are those
    of the frozen encoder, and the trainable ones compute in fp32.
    """

    def __init__(self, settings: EncoderSettings, trainable: int = 0) -> None:
        super().__init__()
        folder = locate(settings.name, settings.revision)
        check_settings(settings, folder, trainable)
        self._tokenizer, model = load(settings, folder)
        self.layers = model.encoder.layer
        self.frozen = len(self.layers) - trainable
        self.layers[: self.frozen].requires_grad_(False)
        self.embeddings = model.embeddings.requires_grad_(not self.frozen)
        self.width: int = model.config.hidden_size
        self._padding: int = model.config.pad_token_id or 0
        resolve = frozen_precision if self.frozen else float_precision
        self.settings = settings.at(resolve(settings.precision))
        self.device = pick_device()
        self.to(self.device).eval()

    def states(self, texts: Sequence[str], keep: Keep = "start") -> list[Tensor]:
        """Return the frozen layers' output for each token of each text, through the cache.

        `keep` names the part of a long text that is read.
        """
        if self.frozen:
            found = FrozenEncoder(self.settings).states(texts, keep, len(self.layers) - self.frozen)
        else:
            tokenize = Tokenizer(self._tokenizer, self.settings.max_tokens)
            found = [tokenize(text, keep) for text in texts]
        return list(map(torch.from_numpy, found))

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        """Return one vector for each of `states`, through the trainable layers.

        For a large input, each batch's activations are computed again in the backward pass instead
        of being kept. The gradients are the same, and memory holds only one batch at a time.
        """
        batches = list(self._batches(states))
        padded_tokens = sum(len(batch) * len(states[batch[0]]) for batch in batches)
        size = padded_tokens * (len(self.layers) - self.frozen) * self.width
        recompute = torch.is_grad_enabled() and size > MOST_STATES_KEPT
        order, pooled = [], []
        for batch in batches:
            pooled += self._means([states[n] for n in batch], recompute)
            order += batch
        return torch.stack(pooled)[torch.tensor(order).argsort()]

    def _means(self, inputs: Sequence[Tensor], recompute: bool) -> list[Tensor]:
        """Run the trainable layers over one batch, and average each text without its padding."""
        lengths = torch.tensor([len(tokens) for tokens in inputs])
        filler = 0 if self.frozen else self._padding
        hidden = pad_sequence(list(inputs), batch_first=True, padding_value=filler).to(self.device)
        padding = (torch.arange(hidden.shape[1]) >= lengths[:, None]).to(self.device)
        mask = torch.where(padding, -torch.inf, 0.0)[:, None, None, :]
        if recompute:  # It repeats the dropout of the device that its arguments are on.
            hidden = checkpoint(self._top, hidden, mask, use_reentrant=False)
        else:
            hidden = self._top(hidden, mask)
        return [tokens[:length].mean(0) for tokens, length in zip(hidden, lengths, strict=True)]

    def _top(self, hidden: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, self.settings.precision == "bf16"):
            if not self.frozen:
                hidden = self.embeddings(input_ids=hidden)
            hidden = hidden.float()
            for layer in self.layers[self.frozen :]:
                hidden = layer(hidden, attention_mask=mask)
        return hidden.float()

    def _batches(self, inputs: Sequence[Tensor]) -> Iterator[list[int]]:
        """Yield positions in `inputs`, longest first, in batches of like length."""
        order = sorted(range(len(inputs)), key=lambda n: -len(inputs[n]))
        start = 0
        while start < len(order):
            size = max(1, BATCH_TOKENS[self.device.type] // len(inputs[order[start]]))
            yield order[start : start + size]
            start += size
