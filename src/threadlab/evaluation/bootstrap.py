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
    experiment: str
    train: str
    test: str
    model: str
    metric: str


class Estimate(NamedTuple):
    by_seed: Array
    """The score on the pooled test folds, for each seed."""
    draws: Array
    n: int

    @property
    def value(self) -> float:
        return float(self.by_seed.mean())


Estimates = dict[Cell, Estimate]


def interval(draws: Array, level: float) -> tuple[float, float]:
    low, high = np.nanquantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


@lru_cache(maxsize=16)
def _resamples(size: int, key: int, draws: int, seed: int) -> Array:
    """How often each of `size` units is drawn. Row 0 is the sample itself."""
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
        """`values` summed by resample, seed and `column`."""
        groups, seeds = self.shape
        place = (self.group * seeds + self.seed) * columns + column
        by_group = np.bincount(place, values, groups * seeds * columns).reshape(groups, -1)
        return np.asarray(self.weights @ by_group).reshape(-1, seeds, columns)

    def estimate(self, scores: Array) -> Estimate:
        """From scores by resample and seed; one that is undefined is passed over."""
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
    """The named metrics of each condition. Of three classes, one that never occurs is left out."""
    found = {}
    for condition, rows in _conditions(predictions, CONDITION):
        seen = {*rows["label"].unique(), *rows["prediction"].unique()}
        own = pd.Index([name for name in classes if name in seen or len(classes) == 2])
        cell = own.get_indexer(pd.Index(rows["label"])) * len(own)
        cell += own.get_indexer(pd.Index(rows["prediction"]))
        sample = _Sample(rows, settings)
        sums = sample.sums(cell, None, len(own) ** 2)
        confusion, known = (
            sums.reshape(*sums.shape[:2], len(own), len(own)),
            named_metrics(list(own)),
        )
        for name in metrics:
            if name in known:
                found[Cell._make([*condition, name])] = sample.estimate(known[name](confusion))
    return found


def score_means(measures: pd.DataFrame, settings: EvaluationSettings) -> Estimates:
    """The mean `value` of each condition and `metric`; a row with no value does not count."""
    found = {}
    for cell, rows in _conditions(measures, [*CONDITION, "metric"]):
        sample, counted = _Sample(rows, settings), rows["value"].notna()
        if counted.any():
            totals, counts = sample.sums(0, rows["value"].fillna(0), 1), sample.sums(0, counted, 1)
            means = (totals / np.where(counts, counts, np.nan))[..., 0]
            estimate = sample.estimate(means)
            by_seed = estimate.by_seed[~np.isnan(estimate.by_seed)]
            found[Cell._make(cell)] = Estimate(
                by_seed, estimate.draws, round(counted.sum() / len(by_seed))
            )
    return found


def score_auroc(
    predictions: pd.DataFrame, positive: str, settings: EvaluationSettings
) -> Estimates:
    """The chance that a positive item outscores a negative one, ties counting half."""
    found = {}
    for condition, rows in _conditions(predictions, CONDITION):
        if rows["label"].nunique() > 1:
            sample = _Sample(rows, settings)
            truth, scores = (rows["label"] == positive).to_numpy(), rows["score"].to_numpy()
            masks = (sample.seed == seed for seed in range(sample.shape[1]))
            areas = [_areas(scores[m], truth[m], sample.group[m], sample.weights) for m in masks]
            found[Cell._make([*condition, "auroc"])] = sample.estimate(np.column_stack(areas))
    return found


def _areas(scores: Array, truth: Any, group: Any, weights: Array) -> Array:
    levels, level = np.unique(scores, return_inverse=True)
    shape = (len(levels), weights.shape[1])
    tallies = [
        coo_array((np.ones(m.sum()), (level[m], group[m])), shape).tocsr() for m in (truth, ~truth)
    ]
    areas = []
    for start in range(0, len(weights), DRAWS_AT_ONCE):
        block = np.ascontiguousarray(weights[start : start + DRAWS_AT_ONCE].T)
        positives, negatives = (own @ block for own in tallies)
        wins = np.einsum("ld,ld->d", positives, negatives.cumsum(0) - negatives / 2)
        pairs = positives.sum(0) * negatives.sum(0)
        areas.append(wins / np.where(pairs, pairs, np.nan))
    return np.concatenate(areas)
