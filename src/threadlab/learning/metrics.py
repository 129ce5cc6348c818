"""Metrics of confusion matrices. The last two axes are label and prediction; 0/0 is 0."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Metric = Callable[[Array], Array]


def ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def _right(confusion: Array) -> Array:
    return np.diagonal(confusion, axis1=-2, axis2=-1)


def accuracy(confusion: Array) -> Array:
    return ratio(_right(confusion).sum(-1), confusion.sum((-2, -1)))


def precisions(confusion: Array) -> Array:
    return ratio(_right(confusion), confusion.sum(-2))


def recalls(confusion: Array) -> Array:
    return ratio(_right(confusion), confusion.sum(-1))


def f1s(confusion: Array) -> Array:
    return ratio(2 * _right(confusion), confusion.sum(-1) + confusion.sum(-2))


def macro_f1(confusion: Array) -> Array:
    return np.asarray(f1s(confusion).mean(-1))


def weighted_f1(confusion: Array) -> Array:
    return ratio((f1s(confusion) * confusion.sum(-1)).sum(-1), confusion.sum((-2, -1)))


def balanced_accuracy(confusion: Array) -> Array:
    return np.asarray(recalls(confusion).mean(-1))


def kappa(confusion: Array) -> Array:
    total = confusion.sum((-2, -1))
    chance = ratio((confusion.sum(-1) * confusion.sum(-2)).sum(-1), total**2)
    return ratio(accuracy(confusion) - chance, 1 - chance)


def _of_class(metric: Metric, number: int, confusion: Array) -> Array:
    return metric(confusion)[..., number]


def named_metrics(classes: Sequence[str]) -> dict[str, Metric]:
    """Every metric by name. Those with no class in their name are of the first class."""
    metrics: dict[str, Metric] = {
        own.__name__: own for own in (accuracy, macro_f1, weighted_f1, balanced_accuracy, kappa)
    }
    for name, metric in (("precision", precisions), ("recall", recalls), ("f1", f1s)):
        metrics[name] = partial(_of_class, metric, 0)
        metrics |= {f"{name}_{c}": partial(_of_class, metric, n) for n, c in enumerate(classes)}
    metrics["false_positive_rate"] = lambda own: ratio(
        own[..., 1:, 0].sum(-1), own[..., 1:, :].sum((-2, -1))
    )
    return metrics
