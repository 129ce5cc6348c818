"""Paired tests of two scores, and Holm's correction."""

from collections.abc import Sequence
from math import erfc, sqrt
from typing import Literal, NamedTuple

import numpy as np

from threadlab.evaluation.bootstrap import Estimate, interval

Relation = Literal["above", "below", "about"]


class Outcome(NamedTuple):
    """The result of a paired test, with the score of each side."""

    left: float
    right: float
    low: float
    high: float
    """`low` and `high` bound the interval of `left − right`."""
    p_for: float
    """The p-value against the hypothesis that the relation fails. A small one supports it."""
    p_against: float
    """The p-value against the hypothesis that the relation holds. A small one contradicts it."""


def compare(
    left: Estimate, relation: Relation, right: Estimate, margin: float, level: float
) -> Outcome:
    """Test `left` against `right`; `about` is an equivalence test within `margin`.

    The p-values are two-sided, from the bootstrap's standard error: counting draws could not give
    the small values that a correction over a whole study needs.
    """
    difference, draws = left.value - right.value, left.draws - right.draws
    error = max(float(np.nanstd(draws)), 1e-12)
    lead = {"above": difference, "below": -difference, "about": margin - abs(difference)}[relation]
    p_for, p_against = (min(1.0, erfc(sign * lead / error / sqrt(2))) for sign in (1, -1))
    return Outcome(left.value, right.value, *interval(draws, level), p_for, p_against)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values after Holm's correction, in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    return [float(p) for p in np.minimum(np.maximum.accumulate(scaled), 1)[order.argsort()]]
