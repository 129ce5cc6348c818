"""Out-of-fold scores: each training row is scored by a fit that did not learn from it."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from threadlab.corpora.splits import Rows

Scores = npt.NDArray[np.floating]


def out_of_fold(
    fits: Sequence[Scores], inner: Sequence[tuple[Rows, Rows]], others: Scores | None = None
) -> Scores:
    """Combine the scores of the inner folds' fits into one array, with a row for each item.

    `fits` has an array of scores for all the items from each inner fold, and `inner` has that
    fold's fitted and held-out rows. A training row takes the score of the fit that held it out. Any
    other row takes its score in `others` or, without those, the mean over the fits.
    """
    scores = np.mean(fits, axis=0) if others is None else others.astype(float)
    for fitted, (_, held_out) in zip(fits, inner, strict=True):
        scores[held_out] = fitted[held_out]
    return np.asarray(scores)
