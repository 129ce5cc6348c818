"""A score with its uncertainty, and arithmetic on such scores.

A bootstrap understates the error when it has few units to draw, such as fifteen debates of unequal
size, or three seeds. So its variance is split into the part from the groups and the part from the
seeds, each part is scaled up for its number of units, and intervals use Student's t.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import nctdtrinc, stdtrit

from threadlab.learning.metrics import Array

NO_ERROR = 1e-12  # A standard error below this is rounding.


@dataclass(frozen=True, eq=False)
class Estimate:
    """One score with its bootstrap distribution."""

    by_seed: Array
    """The score on the pooled test folds for each seed; for a derived score, its one value."""
    draws: Array
    """The score in each resample of groups and seeds, of shape (draws,). NaN is skipped."""
    seed_draws: Array
    """The same, when only the seeds are resampled."""
    seeds: int
    sizes: pd.Series[float]
    """The number of items that were scored under a seed, by the name of their group."""

    @property
    def value(self) -> float:
        """The score, as a mean over the seeds."""
        return float(self.by_seed.mean())

    @property
    def n(self) -> int:
        """The number of items that were scored under each seed."""
        return round(self.sizes.sum())

    @property
    def effective_groups(self) -> float:
        """The number of groups of equal size that would tell as much as these do (Kish's)."""
        sizes = self.sizes.to_numpy()
        return float(sizes.sum() ** 2 / (sizes**2).sum()) if sizes.any() else 0.0

    @cached_property
    def _variances(self) -> tuple[Array, Array]:
        """The variance from the groups and that from the seeds, and their degrees of freedom."""
        total, seeds = (_variance(draws) for draws in (self.draws, self.seed_draws))
        freedom = np.array([self.effective_groups - 1, self.seeds - 1], float).clip(1)
        return np.array([max(total - seeds, 0), seeds]) * (freedom + 1) / freedom, freedom

    @property
    def error(self) -> float:
        """The standard error."""
        return max(float(np.sqrt(self._variances[0].sum())), NO_ERROR)

    @property
    def freedom(self) -> float:
        """The standard error's degrees of freedom, by Welch and Satterthwaite's rule."""
        parts, freedom = self._variances
        if self.error == NO_ERROR:
            return float(freedom[0])
        return float(parts.sum() ** 2 / (parts**2 / freedom).sum())

    @property
    def seed_share(self) -> float:
        """The share of the variance that comes from the seeds, and that more seeds would cut."""
        return float(self._variances[0][1] / self.error**2)

    def reach(self, chance: float) -> float:
        """Return the distance that the score exceeds its true value by, with this `chance`."""
        return float(stdtrit(self.freedom, 1 - chance)) * self.error

    def detectable(self, chance: float, power: float) -> float:
        """Return the true value at which, with this `power`, the score exceeds `reach(chance)`."""
        freedom = self.freedom
        shift = float(nctdtrinc(freedom, 1 - power, stdtrit(freedom, 1 - chance)))
        # An estimated standard error is too small on average, by about this factor.
        return shift * self.error * (1 + 1 / (4 * freedom))

    def interval(self, level: float) -> tuple[float, float]:
        """Return the confidence interval of this `level`, such as 0.95."""
        reach = self.reach((1 - level) / 2)
        return self.value - reach, self.value + reach


def _variance(draws: Array) -> float:
    known = draws[~np.isnan(draws)]
    return float(known.var()) if len(known) else 0.0


def constant(value: float) -> Estimate:
    """Return a number that is known without error."""
    fixed = np.array([value])
    return Estimate(fixed, fixed, fixed, 1, pd.Series(dtype=float))


def derive(function: Callable[..., Any], *parts: Estimate) -> Estimate:
    """Return the estimate of a `function` of some scores, such as their difference.

    The function is applied to each resample, so whatever the parts share stays paired.
    """
    sizes = {id(part.sizes): part.sizes for part in parts if len(part.sizes)}.values()
    return Estimate(
        np.array([function(*(part.value for part in parts))]),
        function(*(part.draws for part in parts)),
        function(*(part.seed_draws for part in parts)),
        min((part.seeds for part in parts if part.seeds > 1), default=1),
        reduce(_union, sizes) if sizes else parts[0].sizes,
    )


def _union(first: pd.Series[float], second: pd.Series[float]) -> pd.Series[float]:
    if first.index.equals(second.index):
        return first
    return pd.concat([first, second]).groupby(level=0).max()


def weighted_sum(parts: Sequence[Estimate], weights: Sequence[float] | Array) -> Estimate:
    """Return the sum of `parts`, each multiplied by its weight."""
    return derive(lambda *scores: sum(map(np.multiply, weights, scores, strict=True)), *parts)


def pool(parts: Sequence[Estimate]) -> Estimate:
    """Return the mean of `parts`, each weighted by its number of items."""
    items = np.array([part.n for part in parts], dtype=float).clip(1)
    return parts[0] if len(parts) == 1 else weighted_sum(parts, items / items.sum())
