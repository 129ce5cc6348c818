"""A member: ridge regression on one block, which gives the combiner a score or two per item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from threadlab.corpora.splits import Rows
from threadlab.learning.stacking.blocks import Block, Matrix
from threadlab.learning.stacking.settings import StackingSettings


class Member(NamedTuple):
    columns: npt.NDArray[np.int32]
    scale: Matrix
    weights: Matrix
    bias: Matrix

    def scaled(self, block: Block) -> Block:
        """Counts become TF-IDF of unit length; other columns get a total variance of one."""
        if not isinstance(block, csr_array):
            return np.asarray(block[:, self.columns] * self.scale)
        own = block[:, self.columns].log1p()
        own.data *= self.scale[own.indices]
        own.data /= np.repeat(np.sqrt(own.power(2).sum(axis=1)), np.diff(own.indptr))
        return own

    def scores(self, block: Block) -> Matrix:
        return np.asarray(self.scaled(block) @ self.weights + self.bias)


def _unfitted(block: Block, min_rows: int) -> Member:
    rows, width = block.shape
    if isinstance(block, csr_array):
        seen = np.bincount(block.indices, minlength=width)
        columns = np.flatnonzero(seen >= min(min_rows, seen.max()))
        scale = 1 + np.log((1 + rows) / (1 + seen[columns]))
    else:
        columns, spread = np.arange(width), block.std(axis=0)
        scale = np.where(spread > 1e-6, 1 / (spread.clip(1e-6) * width**0.5), 0)
    return Member(columns.astype(np.int32), scale.astype(np.float32), np.empty(0), np.empty(0))


def fit_member(
    block: Block,
    targets: Matrix,
    weights: Matrix,
    inner: Sequence[tuple[Rows, Rows]],
    settings: StackingSettings,
) -> tuple[Member, Matrix]:
    """The mean of a fit per inner fold, and every row's scores: out of fold on the training side.

    A score has no intercept. That of an inner fit would tell of the labels that it left out.
    """
    train = np.concatenate([held_out for _, held_out in inner])
    member = _unfitted(block[train], settings.min_rows)
    scaled, outputs, choices = member.scaled(block), targets.shape[1], len(settings.penalties)
    held = np.zeros((len(targets), choices, outputs))
    fits = []
    for fit, held_out in inner:
        counted = weights[fit] + 1e-9
        centred = targets[fit] - np.average(targets[fit], axis=0, weights=counted)
        ridge = Ridge(np.repeat(settings.penalties, outputs), tol=1e-3)
        ridge.fit(scaled[fit], np.tile(centred, choices).astype(scaled.dtype), counted)
        held[held_out] = ridge.predict(scaled[held_out]).reshape(-1, choices, outputs)
        fits.append(np.column_stack([np.atleast_2d(ridge.coef_), ridge.intercept_]))
    errors = held[train] - (targets[train] - targets[train].mean(axis=0))[:, None]
    errors -= np.average(errors, axis=0, weights=weights[train] + 1e-9)
    best = np.einsum("r,rco->c", weights[train], errors**2).argmin()
    mean = np.mean(fits, axis=0).reshape(choices, outputs, -1)[best].T.astype(np.float32)
    member = member._replace(weights=mean[:-1], bias=mean[-1])
    scores = np.asarray(scaled @ member.weights + member.bias, dtype=float)
    scores[train] = held[train, best]
    return member, scores
