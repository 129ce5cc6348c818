"""Scores with their bootstrap distributions, from per-group counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.resampling import Sample
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.metrics import Array, named_metrics
from threadlab.learning.predictions import CONDITION


class Cell(NamedTuple):
    """The key of one score: a model in an experiment, on two data sets, by one metric."""

    experiment: str
    train: str
    test: str
    model: str
    metric: str


Estimates = dict[Cell, Estimate]
BELOW = np.tri(16, dtype=np.float32) - np.eye(16, dtype=np.float32) / 2
"""How much a score at each of 16 neighbouring levels wins over one at each other."""


def _conditions(
    table: pd.DataFrame, keys: list[str], *columns: str
) -> Iterator[tuple[list[str], pd.DataFrame]]:
    """Yield each value of `keys` with its rows, which have `group`, `seed` and the `columns`."""
    coded = table[["group", "seed", *columns]].astype({"group": "category"})
    for key, places in table[keys].groupby(keys, sort=False).indices.items():
        yield list(map(str, cast(tuple[Any, ...], key))), coded.take(np.asarray(places))


def score_labels(
    predictions: pd.DataFrame,
    classes: Sequence[str],
    metrics: Iterable[str],
    settings: EvaluationSettings,
) -> Estimates:
    """Estimate the named `metrics` for each condition of a predictions table.

    A condition is one experiment, training set, test set and model. Of three `classes`, one that is
    neither a label nor a prediction there is left out, along with its metrics.
    """
    estimates = {}
    coded = {
        c: pd.Categorical(predictions[c], list(classes)).codes for c in ("label", "prediction")
    }
    for condition, rows in _conditions(predictions.assign(**coded), CONDITION, *coded):
        labels, predicted = (rows[column].to_numpy() for column in coded)
        seen = np.union1d(labels, predicted) if len(classes) > 2 else np.arange(2)
        present = [classes[code] for code in seen.tolist()]
        cell = seen.searchsorted(labels) * len(seen) + seen.searchsorted(predicted)
        sample = Sample(rows, settings)
        sums = sample.sums(cell, None, len(present) ** 2)
        confusion, known = (
            sums.reshape(*sums.shape[:2], len(present), len(present)),
            named_metrics(list(present)),
        )
        for name in metrics:
            if name in known:
                estimates[Cell._make([*condition, name])] = sample.estimate(known[name](confusion))
    return estimates


def score_means(measures: pd.DataFrame, settings: EvaluationSettings) -> Estimates:
    """Estimate the mean `value` of each condition and `metric`, skipping rows with no value."""
    estimates = {}
    for cell, rows in _conditions(measures.dropna(subset="value"), [*CONDITION, "metric"], "value"):
        sample = Sample(rows, settings)
        totals, counts = sample.sums(0, rows["value"], 1), sample.sums(0, None, 1)
        means = (totals / np.where(counts, counts, np.nan))[..., 0]
        estimates[Cell._make(cell)] = sample.estimate(means)
    return estimates


def score_auroc(
    predictions: pd.DataFrame, positive: str, settings: EvaluationSettings
) -> Estimates:
    """Estimate the AUROC of each condition that has both labels.

    That is the chance that a `positive` item outscores a negative one, with ties counting half.
    """
    estimates = {}
    marked = predictions.assign(positive=predictions["label"] == positive)
    for condition, rows in _conditions(marked, CONDITION, "score", "positive"):
        if rows["positive"].nunique() > 1:
            sample = Sample(rows, settings)
            areas = _areas_by_seed(sample, rows["score"], rows["positive"])
            estimates[Cell._make([*condition, "auroc"])] = sample.estimate(areas)
    return estimates


def score_class_auroc(
    predictions: pd.DataFrame, columns: Mapping[str, str], settings: EvaluationSettings
) -> Estimates:
    """Estimate the AUROC of each label against the rest, and their mean, which is `auroc`.

    `columns` names the column with each label's probability. A condition without those, as in the
    predictions of an earlier release, gets no estimate.
    """
    estimates = {}
    known = predictions.reindex(columns=[*CONDITION, "seed", "group", "label", *columns.values()])
    known = known.dropna().astype({"label": "category"})
    for condition, rows in _conditions(known, CONDITION, "label", *columns.values()):
        if len(labels := sorted(rows["label"].unique())) > 1:
            sample = Sample(rows, settings)
            areas = {
                f"auroc_{label}": _areas_by_seed(sample, rows[columns[label]], truth)
                for label in labels
                for truth in [rows["label"] == label]
            }
            for name, area in (areas | {"auroc": np.mean(list(areas.values()), axis=0)}).items():
                estimates[Cell._make([*condition, name])] = sample.estimate(area)
    return estimates


def _areas_by_seed(sample: Sample, scores: pd.Series[float], truth: pd.Series[bool]) -> Array:
    values, labels = np.asarray(scores, np.float64), truth.to_numpy()
    masks = (sample.seed == seed for seed in range(sample.seeds))
    return np.column_stack(
        [_areas(values[m], labels[m], sample.group[m], sample.by_group) for m in masks]
    )


def _areas(scores: Array, truth: Any, group: Any, blocks: Sequence[Any]) -> Array:
    levels, level = np.unique(scores, return_inverse=True)
    shape = (len(levels) + -len(levels) % len(BELOW), len(blocks[0]))
    tallies = [
        coo_array((np.ones(m.sum(), np.float32), (level[m], group[m])), shape).tocsr()
        for m in (truth, ~truth)
    ]
    areas = []
    for block in blocks:
        # The counts are whole numbers, which single precision holds exactly. NumPy's running sum
        # is slow, so it runs over bands of levels, and a product does the rest within each band.
        positives, negatives = (
            (t @ block).reshape(-1, len(BELOW), block.shape[1]) for t in tallies
        )
        above, below = (counts.sum(1).astype(float) for counts in (positives, negatives))
        within = np.einsum("bld,bld->bd", positives, BELOW @ negatives)
        wins = (within + above * (below.cumsum(0) - below)).sum(0)
        pairs = above.sum(0) * below.sum(0)
        areas.append(wins / np.where(pairs, pairs, np.nan))
    return np.concatenate(areas)
