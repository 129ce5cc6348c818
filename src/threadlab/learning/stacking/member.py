"""A member: ridge regression on one block, which gives the combiner a score or two per item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from threadlab.corpora.splits import Rows
from threadlab.learning.stacking.blocks import Block, Matrix
from threadlab.learning.stacking.settings import StackingSettings


class Member(NamedTuple):
    """A fitted ridge regression on one block of features."""

    columns: npt.NDArray[np.int32]
    """The columns of the block that it reads."""
    scale: Matrix
    """A factor for each column: its IDF in a sparse block, or its inverse spread in a dense one."""
    weights: Matrix
    """The coefficients, of shape (columns, outputs)."""
    bias: Matrix

    def scaled(self, block: Block) -> Block:
        """Select and scale the member's columns of `block`.

        Sparse counts become TF-IDF rows of unit length, and a dense block gets a total variance of
        one.
        """
        if not isinstance(block, csr_array):
            return np.asarray(block[:, self.columns] * self.scale)
        tfidf = block[:, self.columns].log1p()
        tfidf.data *= self.scale[tfidf.indices]
        tfidf.data /= np.repeat(np.sqrt(tfidf.power(2).sum(axis=1)), np.diff(tfidf.indptr))
        return tfidf

    def scores(self, block: Block) -> Matrix:
        """Return the scores of the rows of `block`, of shape (rows, outputs)."""
        return np.asarray(self.scaled(block) @ self.weights + self.bias)


def _unfitted(block: Block, min_rows: int) -> Member:
    rows, width = block.shape
    if isinstance(block, csr_array):
        frequencies = np.bincount(block.indices, minlength=width)
        columns = np.flatnonzero(frequencies >= min(min_rows, int(frequencies.max())))
        scale = 1 + np.log((1 + rows) / (1 + frequencies[columns]))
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
    """Fit a member, and return it with every row's scores, of shape (rows, outputs).

    `targets` has that shape too, and `weights` says how much each row counts. A ridge regression is
    fitted in each of the `inner` folds, with the penalty that has the least held-out error, and the
    member is the mean of those fits. A training row is scored by the fit that held it out.

    Each fit's targets are centred. Otherwise its intercept would reveal the mean of the labels that
    it left out.
    """
    from sklearn.linear_model import Ridge  # Applying a stored member does without it.

    train = np.concatenate([held_out for _, held_out in inner])
    member = _unfitted(block[train], settings.min_rows)
    scaled, outputs, choices = member.scaled(block), targets.shape[1], len(settings.penalties)
    held_out_scores = np.zeros((len(targets), choices, outputs))
    fits = []
    for fit, held_out in inner:
        sample_weights = weights[fit] + 1e-9
        centred = targets[fit] - np.average(targets[fit], axis=0, weights=sample_weights)
        ridge = Ridge(np.repeat(settings.penalties, outputs), tol=1e-3)
        ridge.fit(scaled[fit], np.tile(centred, choices).astype(scaled.dtype), sample_weights)
        held_out_scores[held_out] = ridge.predict(scaled[held_out]).reshape(-1, choices, outputs)
        fits.append(np.column_stack([np.atleast_2d(ridge.coef_), ridge.intercept_]))
    errors = held_out_scores[train] - (targets[train] - targets[train].mean(axis=0))[:, None]
    errors -= np.average(errors, axis=0, weights=weights[train] + 1e-9)
    best = np.einsum("r,rco->c", weights[train], errors**2).argmin()
    mean = np.mean(fits, axis=0).reshape(choices, outputs, -1)[best].T.astype(np.float32)
    member = member._replace(weights=mean[:-1], bias=mean[-1])
    scores = np.asarray(scaled @ member.weights + member.bias, dtype=float)
    scores[train] = held_out_scores[train, best]
    return member, scores
