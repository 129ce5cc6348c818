"""Choosing a decision threshold on validation data."""

from collections.abc import Callable

import numpy as np
import numpy.typing as npt

DECIMALS = 4  # Scores are rounded before they are compared, so the stored ones explain each choice.

Counts = npt.NDArray[np.float64]
Objective = Callable[[Counts, Counts, Counts, Counts], Counts]


def accuracy(tp: Counts, fp: Counts, fn: Counts, tn: Counts) -> Counts:
    return (tp + tn) / (tp + fp + fn + tn)


def weighted_f1(tp: Counts, fp: Counts, fn: Counts, tn: Counts) -> Counts:
    positive = 2 * tp / np.maximum(2 * tp + fp + fn, 1)
    negative = 2 * tn / np.maximum(2 * tn + fp + fn, 1)
    return ((tp + fn) * positive + (tn + fp) * negative) / (tp + fp + fn + tn)


def kappa(tp: Counts, fp: Counts, fn: Counts, tn: Counts) -> Counts:
    return 2 * (tp * tn - fp * fn) / np.maximum((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn), 1)


def objective_at(
    scores: npt.ArrayLike, positive: npt.ArrayLike, thresholds: npt.ArrayLike, objective: Objective
) -> Counts:
    """The objective when the scores above a threshold are flagged, for each of `thresholds`."""
    values, truth = np.asarray(scores, dtype=float), np.asarray(positive, dtype=bool)
    fn, tn = (
        np.searchsorted(np.sort(side), np.asarray(thresholds), side="right").astype(float)
        for side in (values[truth], values[~truth])
    )
    return objective(truth.sum() - fn, (~truth).sum() - tn, fn, tn)


def best_threshold(scores: npt.ArrayLike, positive: npt.ArrayLike, objective: Objective) -> float:
    """The cut between two scores that maximises `objective`; of equal ones, the middle."""
    values = np.unique(np.asarray(scores, dtype=float))
    cuts = np.concatenate([[values[0] - 1e-6], (values[:-1] + values[1:]) / 2, [values[-1]]])
    reached = objective_at(scores, positive, cuts, objective)
    best = np.flatnonzero(reached >= reached.max() - 1e-12)
    return float(cuts[best[len(best) // 2]])
