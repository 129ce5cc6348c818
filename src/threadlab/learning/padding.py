"""Padding sequences that lie end to end in one matrix."""

from collections.abc import Sequence

import torch
from torch import Tensor


def padded(rows: Tensor, sizes: Sequence[int]) -> Tensor:
    """Cut `rows` into sequences of the given `sizes`, and return shape (sequences, longest, …).

    Zeros follow each sequence. The gradient takes one step here, and in torch's `pad_sequence` a
    copy of the whole batch for every sequence.
    """
    real = torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]
    places = real.flatten().nonzero()[:, 0].to(rows.device)
    empty = rows.new_zeros(real.numel(), *rows.shape[1:])
    return empty.index_copy_(0, places, rows).view(*real.shape, *rows.shape[1:])
