"""Choosing a decision threshold on validation data."""

import numpy as np
import numpy.typing as npt

from threadlab.learning.metrics import Array, Metric

DECIMALS = 4  # Scores are rounded before they are compared, so the stored ones explain each choice.


def metric_at(
    scores: npt.ArrayLike, positive: npt.ArrayLike, thresholds: npt.ArrayLike, metric: Metric
) -> Array:
    """Return the `metric` at each of `thresholds`, when scores above it are called positive.

    `scores` and `positive`, the true labels as booleans, have one value for each item.
    """
    values, truth = np.asarray(scores, dtype=float), np.asarray(positive, dtype=bool)
    by_label = []
    for side in (values[truth], values[~truth]):
        below = np.searchsorted(np.sort(side), np.asarray(thresholds), side="right")
        by_label.append(np.stack([len(side) - below, below], axis=-1))
    return metric(np.stack(by_label, axis=-2).astype(float))


def best_threshold(scores: npt.ArrayLike, positive: npt.ArrayLike, metric: Metric) -> float:
    """Return the threshold that maximises `metric`, where `positive` has the true labels.

    The thresholds tried lie midway between neighbouring scores, and at both ends. Of several that
    are equally good, the middle one is returned.
    """
    values = np.unique(np.asarray(scores, dtype=float))
    cuts = np.concatenate([[values[0] - 1e-6], (values[:-1] + values[1:]) / 2, [values[-1]]])
    metric_values = metric_at(scores, positive, cuts, metric)
    best = np.flatnonzero(metric_values >= metric_values.max() - 1e-12)
    return float(cuts[best[len(best) // 2]])
