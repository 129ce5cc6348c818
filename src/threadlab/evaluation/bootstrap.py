"""Scores with their bootstrap distributions, from per-group counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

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


def _conditions(table: pd.DataFrame, keys: list[str]) -> Iterator[tuple[list[str], pd.DataFrame]]:
    for key, rows in table.groupby(keys, sort=False):
        yield list(map(str, key)), rows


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
    for condition, rows in _conditions(predictions, CONDITION):
        seen = {*rows["label"].unique(), *rows["prediction"].unique()}
        present = pd.Index([name for name in classes if name in seen or len(classes) == 2])
        cell = present.get_indexer(pd.Index(rows["label"])) * len(present)
        cell += present.get_indexer(pd.Index(rows["prediction"]))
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
    for cell, rows in _conditions(measures.dropna(subset="value"), [*CONDITION, "metric"]):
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
    for condition, rows in _conditions(predictions, CONDITION):
        if rows["label"].nunique() > 1:
            sample = Sample(rows, settings)
            areas = _areas_by_seed(sample, rows["score"], rows["label"] == positive)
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
    for condition, rows in _conditions(known.dropna(), CONDITION):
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
    shape = (len(levels), len(blocks[0]))
    tallies = [
        coo_array((np.ones(m.sum(), np.float32), (level[m], group[m])), shape).tocsr()
        for m in (truth, ~truth)
    ]
    areas = []
    for block in blocks:
        # The counts are whole numbers, which single precision holds exactly.
        positives, negatives = ((tally @ block).astype(float) for tally in tallies)
        wins = np.einsum("ld,ld->d", positives, negatives.cumsum(0) - negatives / 2)
        pairs = positives.sum(0) * negatives.sum(0)
        areas.append(wins / np.where(pairs, pairs, np.nan))
    return np.concatenate(areas)
