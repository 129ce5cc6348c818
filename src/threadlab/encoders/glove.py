"""GloVe (Pennington, Socher and Manning 2014), for a small vocabulary."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import torch
from scipy.sparse import coo_array, csr_array, triu

from threadlab.core.progress import progress
from threadlab.encoders.device import pick_device

SATURATION, POWER = 100, 0.75  # The weighting function of the paper.
BATCH = 16384
LEARNING_RATE = 0.02


def cooccurrences(texts: Sequence[Sequence[int]], size: int, window: int) -> csr_array:
    """Symmetric counts; two words that are d apart in one text add 1/d."""
    ids = np.concatenate([[*text, *[-1] * window] for text in texts]).astype(np.int32)
    counts = csr_array((size, size), dtype=np.float32)
    for distance in range(1, window + 1):
        left, right = ids[:-distance], ids[distance:]
        both = (left >= 0) & (right >= 0)
        weights = np.full(both.sum(), 1 / distance, np.float32)
        counts += coo_array((weights, (left[both], right[both])), shape=(size, size)).tocsr()
    return counts + counts.T


def fit_glove(
    counts: csr_array, dimensions: int, epochs: int, seed: int
) -> npt.NDArray[np.float32]:
    """Vectors whose dot products, with two biases, approach the log counts.

    The counts are symmetric, so each pair is visited once an epoch, in a random direction. Pairs
    that count for less than one carry almost no weight, and are left out.
    """
    torch.manual_seed(seed)
    device, size = pick_device(), counts.shape[0]
    pairs = triu(counts).tocoo()
    kept = pairs.data >= 1
    ends = torch.tensor(np.stack([pairs.row[kept], pairs.col[kept]], 1), device=device).long()
    seen = torch.tensor(pairs.data[kept], device=device)
    # A row is a vector and then its bias; words come first, and then the same words as contexts.
    table = (torch.randn(2 * size, dimensions + 1) * 0.05).to(device).requires_grad_()
    optimiser = torch.optim.Adam([table], lr=LEARNING_RATE, fused=True)
    for epoch in progress(range(epochs), "GloVe epochs"):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - epoch / epochs)
        for batch in torch.split(torch.randperm(len(seen)), BATCH):
            side = torch.randint(2, (len(batch),))
            word = table.index_select(0, ends[batch, side])
            context = table.index_select(0, ends[batch, 1 - side] + size)
            fitted = (word * context)[:, :-1].sum(1) + word[:, -1] + context[:, -1]
            weight = (seen[batch] / SATURATION).clamp_max(1) ** POWER
            optimiser.zero_grad()
            torch.autograd.backward((weight * (fitted - seen[batch].log()) ** 2).sum())
            optimiser.step()
    return (table[:size, :-1] + table[size:, :-1]).detach().cpu().numpy()
