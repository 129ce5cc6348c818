"""Layers that can compute for several seeds at once, so that small networks share torch's overhead.

In a *group* of seeds, each parameter has a further first dimension, with an entry for each seed.
The first dimension of an input then holds the seeds' batches one after another, in equal shares.
Given plain parameters, each layer does what its namesake in torch does.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

LEVELS = 2**16
VALUES_PER_DRAW = 4


def linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Apply each seed's `weight` and `bias` to its share of the `inputs`."""
    if weight.dim() == 2:
        return nn.functional.linear(inputs, weight, bias)
    shares = inputs.reshape(len(weight), -1, inputs.shape[-1])
    return torch.baddbmm(bias[:, None], shares, weight.mT).view(*inputs.shape[:-1], -1)


class Linear(nn.Linear):
    """A linear layer for one seed or a group."""

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


class LayerNorm(nn.LayerNorm):
    """Layer normalisation for one seed or a group."""

    def forward(self, input: Tensor) -> Tensor:
        if self.weight.dim() == 1:
            return super().forward(input)
        shares = input.reshape(len(self.weight), -1, input.shape[-1])
        normal = nn.functional.layer_norm(shares, self.normalized_shape, eps=self.eps)
        return torch.addcmul(self.bias[:, None], normal, self.weight[:, None]).view(input.shape)


class Dropout(nn.Dropout):
    """Dropout in which each seed of a group draws from its own generator.

    One 64-bit number from NumPy decides on four values. On a CPU, torch's own dropout takes a
    quarter of a small network's time.
    """

    generators: Sequence[np.random.Generator] = ()
    """The training loop sets these. Without any, torch's global generator gives a seed."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p):
            return input
        generators = self.generators or [np.random.default_rng(int(torch.randint(2**62, ())))]
        mask = np.empty((len(generators), size := input.numel() // len(generators)), np.float32)
        least = min(round(self.p * LEVELS), LEVELS - 1)
        for share, generator in zip(mask, generators, strict=True):
            draws = np.asarray(generator.bit_generator.random_raw(-(-size // VALUES_PER_DRAW)))
            share[:] = draws.view(np.uint16)[:size] >= least
        mask *= 1 / (1 - self.p)
        return input * torch.from_numpy(mask).view(input.shape).to(input)


class Sequences:
    """Where some sequences lie in a matrix that has a row for each of their elements, in order.

    Such a matrix is *packed*: unlike a padded one, it has no row on which work is wasted.
    """

    def __init__(self, sizes: Sequence[int], device: torch.device) -> None:
        self.sizes = lengths = np.asarray(sizes)
        steps, starts = np.arange(lengths.max()), lengths.cumsum() - lengths
        present = steps < lengths[:, None]
        self.shape = present.shape
        padded = starts[:, None] + np.minimum(steps, lengths[:, None] - 1)
        # For each row, `owners` has its sequence, and `places` its position in that.
        self._lengths, self._padded, self._packed, self.owners, self.places = (
            torch.from_numpy(indices).to(device)
            for indices in (lengths, padded.ravel(), np.flatnonzero(present), *present.nonzero())
        )

    def reduce(self, packed: Tensor, how: str) -> Tensor:
        """Return the `mean` or the `max` of each sequence's rows."""
        return torch.segment_reduce(packed, how, lengths=self._lengths, unsafe=True)

    def pad(self, packed: Tensor) -> Tensor:
        """Return shape (sequences, longest, width), in which a sequence's last row is repeated."""
        return packed.index_select(0, self._padded).view(*self.shape, -1)

    def pack(self, padded: Tensor) -> Tensor:
        """Undo `pad`."""
        return padded.flatten(0, 1).index_select(0, self._packed)


class CausalLayer(nn.TransformerEncoderLayer):
    """torch's Transformer layer over packed sequences, with each row attending to no later one."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__(width, heads, 2 * width, batch_first=True, norm_first=True)
        self.norm1, self.norm2 = LayerNorm(width), LayerNorm(width)
        self.dropout = Dropout(dropout)

    def forward(self, hidden: Tensor, sequences: Sequences) -> Tensor:  # type: ignore[override]
        attention, (count, length) = self.self_attn, sequences.shape
        projected = linear(self.norm1(hidden), attention.in_proj_weight, attention.in_proj_bias)
        by_head = sequences.pad(projected).view(count, length, 3, attention.num_heads, -1)
        queries, keys, values = by_head.permute(2, 0, 3, 1, 4).flatten(1, 2).unbind()
        # Padding follows the last row of a sequence, so this mask hides it too.
        later = hidden.new_full((length, length), -torch.inf).triu(1)
        logits = torch.baddbmm(later, queries, keys.mT, alpha=attention.head_dim**-0.5)
        attended = (self.dropout(logits.softmax(-1)) @ values).unflatten(0, (count, -1))
        joined, out = sequences.pack(attended.transpose(1, 2).flatten(2)), attention.out_proj
        hidden = hidden + self.dropout(linear(joined, out.weight, out.bias))
        wide = linear(self.norm2(hidden), self.linear1.weight, self.linear1.bias).relu()
        narrow = linear(self.dropout(wide), self.linear2.weight, self.linear2.bias)
        return hidden + self.dropout(narrow)  # type: ignore[no-any-return]
