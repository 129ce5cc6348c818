"""The bootstrap over groups and seeds together.

Each group is drawn a Poisson number of times, from a generator that its name seeds. A group thus
has the same weight in every score that it is part of, whichever groups stand beside it, and so
every difference or mean of scores is paired as far as they share groups.
"""

import zlib
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.metrics import Array

DRAWS_AT_ONCE = 128


@cache
def _drawn(group: str, draws: int, seed: int) -> Any:
    generator = np.random.default_rng([seed, zlib.crc32(group.encode())])
    return np.append(1, generator.poisson(size=draws)).astype(np.uint8)


@lru_cache(maxsize=16)
def _group_weights(groups: tuple[str, ...], draws: int, seed: int) -> Array:
    """Return how often each group is drawn, in shape (1 + draws, groups).

    Row 0 is all ones, and stands for the sample itself.
    """
    return np.array([_drawn(name, draws, seed) for name in groups], float).T


@lru_cache(maxsize=16)
def _by_group(groups: tuple[str, ...], draws: int, seed: int) -> list[Any]:
    weights = _group_weights(groups, draws, seed)
    blocks = np.split(weights, range(DRAWS_AT_ONCE, len(weights), DRAWS_AT_ONCE))
    return [np.ascontiguousarray(block.T, np.float32) for block in blocks]


@lru_cache
def _seed_weights(seeds: int, draws: int, seed: int) -> Array:
    """Return how often each seed is drawn, in the same form."""
    drawn = np.random.default_rng([seed, seeds, 1]).multinomial(seeds, [1 / seeds] * seeds, draws)
    return np.vstack([np.ones(seeds), drawn])


class Sample:
    """The rows of one condition, which have a `group` and a `seed`, with their resampling weights.

    `group` and `seed` number those of each row, and `weights` has shape (1 + draws, groups).
    """

    def __init__(self, rows: pd.DataFrame, settings: EvaluationSettings) -> None:
        self.group, groups = pd.factorize(rows["group"], sort=True)
        self.seed, seeds = pd.factorize(rows["seed"], sort=True)
        self.seeds = len(seeds)
        self._key = tuple(groups.tolist()), settings.draws, settings.seed
        self.weights = _group_weights(*self._key)
        self.seed_weights = _seed_weights(self.seeds, settings.draws, settings.seed)
        self.sizes = pd.Series(np.bincount(self.group) / self.seeds, groups.astype(str))

    @property
    def by_group(self) -> list[Any]:
        """The `weights` in blocks of shape (groups, some resamples), for sparse products."""
        return _by_group(*self._key)

    def sums(self, column: Any, values: Any, columns: int) -> Array:
        """Sum `values` by `column`, and return an array of shape (resamples, seeds, columns)."""
        groups = len(self.sizes)
        place = (self.group * self.seeds + self.seed) * columns + column
        by_group = np.bincount(place, values, groups * self.seeds * columns).reshape(groups, -1)
        return np.asarray(self.weights @ by_group).reshape(-1, self.seeds, columns)

    def estimate(self, scores: Array) -> Estimate:
        """Average `scores` of shape (resamples, seeds) over resampled seeds, skipping any NaN."""
        if len(self.sizes) < 50:  # With more groups, no resample is ever empty.
            scores = np.where(self.weights.sum(axis=1, keepdims=True) > 0, scores, np.nan)

        def means(values: Array) -> Array:
            weights = self.seed_weights * ~np.isnan(values)
            with np.errstate(invalid="ignore"):
                return np.asarray((np.nan_to_num(values) * weights).sum(1) / weights.sum(1))[1:]

        by_seed = scores[0][~np.isnan(scores[0])]
        return Estimate(by_seed, means(scores), means(scores[:1]), len(by_seed), self.sizes)
