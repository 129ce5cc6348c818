"""The BiLSTM over word vectors, with an optional convolution before it and features beside it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from threadlab.learning.layers import Dropout, Linear, Sequences
from threadlab.learning.recurrent import BiLSTM
from threadlab.summarization.settings import NetworkSettings

Sentence = tuple[Tensor, Tensor]
"""A sentence's word vectors, and its features, which may be none."""


class SentenceNetwork(nn.Module):
    """A classifier of sentences, from word vectors of size `dimensions` and `features` numbers."""

    def __init__(
        self, dimensions: int, features: int, convolution: bool, settings: NetworkSettings
    ) -> None:
        super().__init__()
        width = settings.width
        self.dropout = Dropout(settings.dropout)
        self.convolution = Linear(3 * dimensions, width) if convolution else None
        self.recurrence = BiLSTM(width if convolution else dimensions, width)
        self.features = nn.Sequential(Linear(features, width), nn.Tanh()) if features else None
        self.classify = Linear((3 if features else 2) * width, 1)

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        """Return the logit that each sentence is important, in shape (sentences,)."""
        device = self.classify.weight.device
        hidden = torch.cat([words for words, _ in sentences]).to(device)
        packed = Sequences([len(words) for words, _ in sentences], device)
        # All of a sentence's words share one dropout mask, which is cheaper, and usual before an
        # LSTM.
        masks = self.dropout(hidden.new_ones(len(sentences), hidden.shape[1]))
        hidden *= masks.index_select(0, packed.owners)
        if self.convolution:  # It reads each word with its two neighbours in the sentence.
            follows = (packed.places > 0)[:, None]
            window = [hidden.roll(1, 0) * follows, hidden, (hidden * follows).roll(-1, 0)]
            hidden = self.convolution(torch.cat(window, -1)).relu()
        pooled = packed.reduce(self.recurrence(hidden, packed), "max")
        if self.features:
            projected = self.features(torch.stack([values for _, values in sentences]).to(device))
            pooled = torch.cat([pooled, projected], -1)
        logits: Tensor = self.classify(self.dropout(pooled))[:, 0]
        return logits
