"""Scores with a bootstrap over groups and seeds together, from per-group counts.

Conditions that were tested on the same groups get the same resamples, so the difference of their
draws is a paired test.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from threadlab.learning.metrics import Array, named_metrics
from threadlab.learning.predictions import CONDITION
from threadlab.registry.evaluation_settings import EvaluationSettings

DRAWS_AT_ONCE = 100


class Cell(NamedTuple):
    """The key of one score: a model in an experiment, on two data sets, by one metric."""

    experiment: str
    train: str
    test: str
    model: str
    metric: str


class Estimate(NamedTuple):
    """One score with its bootstrap distribution."""

    by_seed: Array
    """The score on the pooled test folds, for each seed."""
    draws: Array
    """The score in each bootstrap resample of groups and seeds, of shape (draws,)."""
    n: int
    """The number of items that were scored under each seed."""

    @property
    def value(self) -> float:
        """The score, as a mean over the seeds."""
        return float(self.by_seed.mean())


Estimates = dict[Cell, Estimate]


def interval(draws: Array, level: float) -> tuple[float, float]:
    """Return the central interval that holds the share `level` of the draws, ignoring NaN."""
    low, high = np.nanquantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


@lru_cache(maxsize=16)
def _resamples(size: int, key: int, draws: int, seed: int) -> Array:
    """Return how often each unit is drawn, in shape (1 + draws, size).

    Row 0 is all ones, and stands for the sample itself.
    """
    drawn = np.random.default_rng([seed, key]).integers(size, size=(draws, size))
    counts = np.bincount((drawn + size * np.arange(draws)[:, None]).ravel(), minlength=draws * size)
    return np.vstack([np.ones(size), counts.reshape(draws, size)])


class _Sample:
    """The rows of one condition, with their resampling weights."""

    def __init__(self, rows: pd.DataFrame, settings: EvaluationSettings) -> None:
        self.group, groups = pd.factorize(rows["group"], sort=True)
        self.seed, seeds = pd.factorize(rows["seed"], sort=True)
        self.shape = (len(groups), len(seeds))
        key = zlib.crc32("\n".join(groups).encode())
        self.weights = _resamples(len(groups), key, settings.draws, settings.seed)
        self.seed_weights = _resamples(len(seeds), 0, settings.draws, settings.seed)
        self.n = round(len(rows) / len(seeds))

    def sums(self, column: Any, values: Any, columns: int) -> Array:
        """Sum `values` by `column`, and return an array of shape (resamples, seeds, columns)."""
        groups, seeds = self.shape
        place = (self.group * seeds + self.seed) * columns + column
        by_group = np.bincount(place, values, groups * seeds * columns).reshape(groups, -1)
        return np.asarray(self.weights @ by_group).reshape(-1, seeds, columns)

    def estimate(self, scores: Array) -> Estimate:
        """Average `scores` of shape (resamples, seeds) over resampled seeds, skipping any NaN."""
        weights = self.seed_weights * ~np.isnan(scores)
        with np.errstate(invalid="ignore"):
            means = (np.nan_to_num(scores) * weights).sum(1) / weights.sum(1)
        return Estimate(scores[0], means[1:], self.n)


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
        sample = _Sample(rows, settings)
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
    for cell, rows in _conditions(measures, [*CONDITION, "metric"]):
        sample, counted = _Sample(rows, settings), rows["value"].notna()
        if counted.any():
            totals, counts = sample.sums(0, rows["value"].fillna(0), 1), sample.sums(0, counted, 1)
            means = (totals / np.where(counts, counts, np.nan))[..., 0]
            estimate = sample.estimate(means)
            by_seed = estimate.by_seed[~np.isnan(estimate.by_seed)]
            estimates[Cell._make(cell)] = Estimate(
                by_seed, estimate.draws, round(counted.sum() / len(by_seed))
            )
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
            sample = _Sample(rows, settings)
            truth, scores = (rows["label"] == positive).to_numpy(), rows["score"].to_numpy()
            masks = (sample.seed == seed for seed in range(sample.shape[1]))
            areas = [_areas(scores[m], truth[m], sample.group[m], sample.weights) for m in masks]
            estimates[Cell._make([*condition, "auroc"])] = sample.estimate(np.column_stack(areas))
    return estimates


def _areas(scores: Array, truth: Any, group: Any, weights: Array) -> Array:
    levels, level = np.unique(scores, return_inverse=True)
    shape = (len(levels), weights.shape[1])
    tallies = [
        coo_array((np.ones(m.sum()), (level[m], group[m])), shape).tocsr() for m in (truth, ~truth)
    ]
    areas = []
    for start in range(0, len(weights), DRAWS_AT_ONCE):
        block = np.ascontiguousarray(weights[start : start + DRAWS_AT_ONCE].T)
        positives, negatives = (tally @ block for tally in tallies)
        wins = np.einsum("ld,ld->d", positives, negatives.cumsum(0) - negatives / 2)
        pairs = positives.sum(0) * negatives.sum(0)
        areas.append(wins / np.where(pairs, pairs, np.nan))
    return np.concatenate(areas)
