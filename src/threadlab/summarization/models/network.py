"""The BiLSTM over word vectors, with an optional convolution before it and features beside it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from threadlab.learning.layers import LSTM
from threadlab.summarization.settings import NetworkSettings

Sentence = tuple[Tensor, Tensor]
"""A sentence's word vectors, and its features, which may be none."""

LENGTH_GROUPS = 3


class SentenceNetwork(nn.Module):
    """A classifier of sentences, from word vectors of size `dimensions` and `features` numbers."""

    def __init__(
        self, dimensions: int, features: int, convolution: bool, settings: NetworkSettings
    ) -> None:
        super().__init__()
        width = settings.width
        self.dropout = nn.Dropout(settings.dropout)
        self.convolution = nn.Conv1d(dimensions, width, 3, padding=1) if convolution else None
        inputs = width if convolution else dimensions
        self.forwards = LSTM(inputs, width, batch_first=True)
        self.backwards = LSTM(inputs, width, batch_first=True)
        self.features = nn.Sequential(nn.Linear(features, width), nn.Tanh()) if features else None
        self.classify = nn.Linear((3 if features else 2) * width, 1)

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        """Return the logit that each sentence is important, in shape (sentences,)."""
        device = self.classify.weight.device
        hidden = pad_sequence([words for words, _ in sentences], batch_first=True).to(device)
        lengths = torch.tensor([len(words) for words, _ in sentences], device=device)[:, None]
        # All of a sentence's words share one dropout mask, which is cheaper, and usual before an
        # LSTM.
        hidden = hidden * self.dropout(torch.ones_like(hidden[:, :1]))
        if self.convolution:
            hidden = self.convolution(hidden.mT).relu().mT
        # The LSTMs take most of the time, so sentences of like length go through them together.
        order = lengths[:, 0].argsort(stable=True)
        parts = [self._read(hidden[rows], lengths[rows]) for rows in order.chunk(LENGTH_GROUPS)]
        pooled = torch.cat(parts)[order.argsort()]
        if self.features:
            projected = self.features(torch.stack([values for _, values in sentences]).to(device))
            pooled = torch.cat([pooled, projected], -1)
        logits: Tensor = self.classify(self.dropout(pooled))[:, 0]
        return logits

    def _read(self, hidden: Tensor, lengths: Tensor) -> Tensor:
        """Run both LSTMs over a batch, and take the maximum over each sentence's words.

        Each sentence is reversed within its own length, so that neither direction starts in
        padding.
        """
        hidden = hidden[:, : int(lengths.max())]
        steps = torch.arange(hidden.shape[1], device=hidden.device)
        mirrored = (lengths - 1 - steps).clamp_min(0)
        backwards = hidden[torch.arange(len(hidden), device=hidden.device)[:, None], mirrored]
        both = self.forwards(hidden)[0], self.backwards(backwards)[0]
        return torch.cat(both, -1).masked_fill((steps >= lengths)[..., None], -1).amax(1)
