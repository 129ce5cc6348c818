"""A pretrained encoder, in two parts: frozen lower layers, whose output is cached, and the rest."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from threadlab.core.digests import content_digest
from threadlab.core.places import cache_root
from threadlab.core.progress import meter
from threadlab.core.source import syntax_digest
from threadlab.errors import ThreadlabError
from threadlab.text.device import pick_device, pick_dtype
from threadlab.text.hub import locate
from threadlab.text.settings import EncoderSettings
from threadlab.text.tensor_cache import TensorCache

Keep = Literal["start", "end"]

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")  # Whose layers we can call alone.
FEWEST_TOKENS = 32  # For fewer, the matrix library takes another path, which rounds otherwise.
BATCH_TOKENS = {"cpu": 1024, "cuda": 8192}
TEXTS_AT_ONCE = 4096
SHARD_TOKENS = 16384  # An interrupted job loses at most this much work.


def _load(name: str, folder: Path) -> tuple[Any, Any]:
    """Load the tokenizer and the model, and check them: transformers invents missing parts."""
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model, report = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise ThreadlabError(
            f"Cannot load the encoder {name}: a file in {folder} is missing or damaged "
            f"({type(error).__name__}). If it came from the hub, delete that folder."
        ) from error
    if model.config.model_type not in ARCHITECTURES:
        raise ThreadlabError(
            f"{name} is a {model.config.model_type} model, and an encoder must be one of "
            f"{', '.join(ARCHITECTURES)}."
        )
    if lacking := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ThreadlabError(f"The weights of {name} lack {lacking[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ThreadlabError(f"{folder} lacks the vocabulary of {name}.")
    return tokenizer, model


class Encoder(nn.Module):
    """An encoder of texts into mean-pooled vectors. Only its top `trainable` layers are trained.

    `states` gives what enters the first trainable layer, and `forward` takes it from there. When
    every layer trains, so do the embeddings, and a state is the text's token ids.
    """

    def __init__(self, settings: EncoderSettings, trainable: int = 0) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = locate(settings.name, settings.revision)
        self.max_tokens = settings.max_tokens
        self.tokenizer, model = _load(settings.name, folder)
        depth = settings.layers or len(model.encoder.layer)
        if not trainable <= depth <= len(model.encoder.layer):
            raise ThreadlabError(
                f"Cannot use {depth} and train {trainable} of the {len(model.encoder.layer)} "
                f"layers of {settings.name}."
            )
        # RoBERTa counts positions from after its padding id.
        places = (
            model.config.max_position_embeddings - getattr(model.embeddings, "padding_idx", -1) - 1
        )
        if self.max_tokens > (limit := min(places, self.tokenizer.model_max_length)):
            raise ThreadlabError(f"{settings.name} reads at most {limit} tokens: lower max_tokens.")
        self.embeddings = model.embeddings.requires_grad_(trainable == depth)
        self.layers = model.encoder.layer[:depth]
        self.frozen = depth - trainable
        self.layers[: self.frozen].requires_grad_(False)
        self.width: int = model.config.hidden_size
        self.device = pick_device()
        self.dtype = pick_dtype(settings.precision, self.device)
        # The identity covers all that a cached result depends on, except tokens and precision.
        recipe = [content_digest(folder / name) for name in ("model.safetensors", "config.json")]
        recipe += [torch.__version__, transformers.__version__]
        recipe += [syntax_digest(inspect.getsource(method)) for method in COMPUTING]
        self.identity = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
        self.to(self.device).eval()

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        """Pass `states` through the trainable layers, giving vectors of shape (texts, width)."""
        order, pooled = [], []
        for batch in self._batches(states):
            pooled += self._means([states[n] for n in batch], self.frozen)
            order += batch
        return torch.stack(pooled)[torch.tensor(order).argsort()]

    def states(self, texts: Sequence[str], keep: Keep = "start") -> list[Tensor]:
        """Return the frozen layers' cached output for each text, of shape (tokens, width).

        If no layer is frozen, the token ids are returned instead. `keep` names the part of a long
        text that is read.
        """
        tokens = self._tokenize(texts, keep)
        if not self.frozen:
            return tokens
        return self._cached(
            f"states-{self.frozen}", tokens, tokens, lambda batch: self._run(batch, 0, self.frozen)
        )

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """Return a vector for each text, of shape (texts, width), without using the cache."""
        vectors = torch.empty(len(texts), self.width)
        with meter("encoding", total=len(texts), unit="texts") as done:
            for start in range(0, len(texts), TEXTS_AT_ONCE):
                tokens = self._tokenize(texts[start : start + TEXTS_AT_ONCE], "start")
                for batch, means in self._alike(tokens, partial(self._means, first=0)):
                    vectors[start + torch.tensor(batch)] = torch.stack(means).cpu()
                    done.update(len(batch))
        return vectors

    @classmethod
    def vectors(
        cls, settings: EncoderSettings, texts: Sequence[str], keep: Keep = "start", tune: int = 0
    ) -> Tensor:
        """Return the pretrained vector of each text, of shape (texts, width), using the cache.

        If the top `tune` layers will be trained later, their input is cached on the way.
        """
        encoder = cls(settings, tune)
        tokens = encoder._tokenize(texts, keep)
        found = encoder._cached(
            f"vectors-{len(encoder.layers)}",
            tokens,
            encoder.states(texts, keep) if tune else tokens,
            partial(encoder._means, first=encoder.frozen if tune else 0),
        )
        return torch.stack(found) if found else torch.empty(0, encoder.width)

    def _tokenize(self, texts: Sequence[str], keep: Keep) -> list[Tensor]:
        if not texts:
            return []
        self.tokenizer.truncation_side = "right" if keep == "start" else "left"
        # A comment that spells out a special token, such as <pad>, is still only text.
        encoded = self.tokenizer(
            list(texts), truncation=True, max_length=self.max_tokens, split_special_tokens=True
        )
        return [torch.tensor(ids) for ids in encoded["input_ids"]]

    def _run(self, inputs: Sequence[Tensor], first: int, last: int) -> list[Tensor]:
        """Run layers `first` up to `last` on a batch, and return each text's unpadded states."""
        lengths = torch.tensor([len(tokens) for tokens in inputs])
        filler = 0 if first else self.tokenizer.pad_token_id
        hidden = pad_sequence(list(inputs), batch_first=True, padding_value=filler).to(self.device)
        padding = (torch.arange(hidden.shape[1]) >= lengths[:, None]).to(self.device)
        mask = torch.where(padding, -torch.inf, 0.0)[:, None, None, :]
        with torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16):
            if not first:
                hidden = self.embeddings(input_ids=hidden)
            for layer in self.layers[first:last]:
                hidden = layer(hidden, attention_mask=mask)
        return [tokens[:length] for tokens, length in zip(hidden.float(), lengths, strict=True)]

    def _means(self, inputs: Sequence[Tensor], first: int) -> list[Tensor]:
        return [hidden.mean(0) for hidden in self._run(inputs, first, len(self.layers))]

    def _alike(
        self, inputs: Sequence[Tensor], compute: Callable[[list[Tensor]], list[Tensor]]
    ) -> Iterator[tuple[list[int], list[Tensor]]]:
        """Apply `compute` to batches of equal length, and yield their positions and results.

        Padding would change a result's last bits. A cached one would then depend on which texts
        were encoded with it, and so on which job came first, and on where a run was interrupted.
        """
        order = sorted(range(len(inputs)), key=lambda n: -len(inputs[n]))
        for length, same in groupby(order, key=lambda n: len(inputs[n])):
            waiting, size = list(same), max(1, BATCH_TOKENS[self.device.type] // length)
            for batch in (waiting[start : start + size] for start in range(0, len(waiting), size)):
                copies = -(-FEWEST_TOKENS // (length * len(batch)))
                yield batch, compute([inputs[n] for n in batch * copies])[: len(batch)]

    def _batches(self, inputs: Sequence[Tensor]) -> Iterator[list[int]]:
        """Positions in `inputs`, longest first, in batches of like length."""
        order = sorted(range(len(inputs)), key=lambda n: -len(inputs[n]))
        start = 0
        while start < len(order):
            size = max(1, BATCH_TOKENS[self.device.type] // len(inputs[order[start]]))
            yield order[start : start + size]
            start += size

    @torch.no_grad()
    def _cached(
        self,
        kind: str,
        tokens: list[Tensor],
        inputs: list[Tensor],
        compute: Callable[[list[Tensor]], list[Tensor]],
    ) -> list[Tensor]:
        """Apply `compute` to `inputs` through a cache keyed by weights, precision and `tokens`."""
        precision = str(self.dtype).removeprefix("torch.")
        cache = TensorCache(cache_root() / "encoder" / f"{self.identity}-{precision}-{kind}")
        keys = [hashlib.sha256(ids.numpy().tobytes()).hexdigest()[:32] for ids in tokens]
        found = cache.get(keys)
        missing = {
            key: tensor for key, tensor in zip(keys, inputs, strict=True) if key not in found
        }
        names, inputs = list(missing), list(missing.values())
        shard: dict[str, Tensor] = {}
        self.eval()
        with meter("encoding", total=sum(map(len, inputs)), unit="tokens") as done:
            for batch, results in self._alike(inputs, compute):
                shard |= {names[n]: r.cpu().clone() for n, r in zip(batch, results, strict=True)}
                done.update(sum(len(inputs[n]) for n in batch))
                if sum(len(missing[key]) for key in shard) >= SHARD_TOKENS:
                    cache.put(shard)
                    shard = {}
        if shard:
            cache.put(shard)
        # Read back at the end: results that are held between batches fragment memory severalfold.
        found |= cache.get(missing)
        return [found[key] for key in keys]


COMPUTING = (Encoder._run, Encoder._means, Encoder._alike)
