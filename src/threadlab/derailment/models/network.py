"""The hierarchical forecaster: utterance vectors, causal Transformer layers, linear heads."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from threadlab.derailment.settings import NetworkSettings
from threadlab.derailment.views import flatten
from threadlab.learning.layers import CausalLayer, Dropout, LayerNorm, Linear, Sequences

Conversation = Any
"""A matrix of frozen utterance vectors or, with an encoder, a list of its states."""

CONVERSATIONS_TO_STANDARDISE = 256


class Hierarchical(nn.Module):
    """Scores every prefix in one pass; a position attends only to itself and to earlier ones.

    With no Transformer layer, each vector is scored alone, which is the concatenation baseline.
    """

    centre: Tensor
    spread: Tensor

    def __init__(
        self,
        inputs: int,
        settings: NetworkSettings,
        encoder: Callable[[Sequence[Tensor]], Tensor] | None = None,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.project = nn.Sequential(
            Dropout(settings.input_dropout), Linear(inputs, settings.width)
        )
        self.layers = nn.ModuleList(
            CausalLayer(settings.width, settings.heads, settings.dropout)
            for _ in range(settings.layers)
        )
        self.norm = LayerNorm(settings.width)
        self.heads = Linear(settings.width, 2)
        nn.init.zeros_(self.heads.weight)

    @torch.no_grad()
    def standardise(self, training: Sequence[Conversation]) -> None:
        """Learn the inputs' mean and spread, since raw vectors all point much the same way."""
        self.eval()
        step = max(1, len(training) // CONVERSATIONS_TO_STANDARDISE) if self.encoder else 1
        vectors = self._vectors(training[::step])
        self.centre.copy_(vectors.mean(0))
        self.spread.copy_(vectors.std(0).clamp_min(1e-6))

    def forward(self, conversations: Sequence[Conversation]) -> Tensor:
        """Return outputs of shape (conversations, prefixes, 2), padded after a conversation's end.

        The first is the logit of derailing, and the second is the distance to the attack.
        """
        projected, sequences = self._projected(conversations)
        return sequences.pad(self.heads(self._in_context(projected, sequences)))

    def similarities(self, conversations: Sequence[Conversation]) -> Tensor:
        """Return the cosine of each two utterances, in shape (conversations, length, length, 2).

        The first is of their projected vectors, and the second of their states in context.
        """
        projected, sequences = self._projected(conversations)
        both = torch.stack([projected, self._in_context(projected, sequences)], 1)
        unit = nn.functional.normalize(both.float(), dim=-1)
        unit = sequences.pad(unit.flatten(1)).view(*sequences.shape, 2, -1).transpose(1, 2)
        return (unit @ unit.mT).movedim(1, -1)

    def _vectors(self, conversations: Sequence[Conversation]) -> Tensor:
        if self.encoder is None:
            return torch.cat(list(conversations)).to(self.centre.device)
        return self.encoder(flatten(conversations))

    def _projected(self, conversations: Sequence[Conversation]) -> tuple[Tensor, Sequences]:
        vectors = self._vectors(conversations).sub_(self.centre).div_(self.spread)
        return self.project(vectors), Sequences(list(map(len, conversations)), vectors.device)

    def _in_context(self, hidden: Tensor, sequences: Sequences) -> Tensor:
        if self.layers:
            positions = _positions(sequences.shape[1], hidden.shape[1]).to(hidden)
            hidden = hidden + positions.index_select(0, sequences.places)
            for layer in self.layers:
                hidden = layer(hidden, sequences)
        contexts: Tensor = self.norm(hidden)
        return contexts


def _positions(length: int, width: int) -> Tensor:
    """Return sinusoidal position encodings, which put no limit on a conversation's length."""
    angles = torch.arange(length)[:, None] * 100.0 ** -torch.linspace(0, 1, width // 2)
    return torch.cat([angles.sin(), angles.cos()], dim=1)
