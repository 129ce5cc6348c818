"""Choosing a decision threshold on validation data."""

import numpy as np
import numpy.typing as npt

from threadlab.learning.metrics import Array, Metric

DECIMALS = 4  # Scores are rounded before they are compared, so the stored ones explain each choice.


def metric_at(
    scores: npt.ArrayLike, positive: npt.ArrayLike, thresholds: npt.ArrayLike, metric: Metric
) -> Array:
    """The `metric` at each of `thresholds`, when the scores above it are called positive."""
    values, truth = np.asarray(scores, dtype=float), np.asarray(positive, dtype=bool)
    by_label = []
    for side in (values[truth], values[~truth]):
        below = np.searchsorted(np.sort(side), np.asarray(thresholds), side="right")
        by_label.append(np.stack([len(side) - below, below], axis=-1))
    return metric(np.stack(by_label, axis=-2).astype(float))


def best_threshold(scores: npt.ArrayLike, positive: npt.ArrayLike, metric: Metric) -> float:
    """The cut between two scores that maximises `metric`; of equally good cuts, the middle one."""
    values = np.unique(np.asarray(scores, dtype=float))
    cuts = np.concatenate([[values[0] - 1e-6], (values[:-1] + values[1:]) / 2, [values[-1]]])
    reached = metric_at(scores, positive, cuts, metric)
    best = np.flatnonzero(reached >= reached.max() - 1e-12)
    return float(cuts[best[len(best) // 2]])
