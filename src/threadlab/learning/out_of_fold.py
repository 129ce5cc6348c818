"""Scores for a training side that no fit has learned from."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from threadlab.corpora.splits import Rows

Scores = npt.NDArray[np.floating]


def out_of_fold(
    fits: Sequence[Scores], inner: Sequence[tuple[Rows, Rows]], others: Scores | None = None
) -> Scores:
    """Join the scores that the fit of each inner fold gives to every row.

    A training row takes the score of the fit that held it out. Any other row takes its score in
    `others` or, without those, the mean over the fits.
    """
    scores = np.mean(fits, axis=0) if others is None else others.astype(float)
    for fitted, (_, held_out) in zip(fits, inner, strict=True):
        scores[held_out] = fitted[held_out]
    return np.asarray(scores)
