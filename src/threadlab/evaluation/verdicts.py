"""From the outcomes of a claim's comparisons to its verdict. docs/evidence.md gives the rules."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from threadlab.evaluation.comparisons import Outcome
from threadlab.evaluation.estimate import NO_ERROR

Verdict = Literal["reproduced", "contradicted", "no effect", "inconclusive", "not testable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
SMALLEST_GAIN = 0.01  # An interval that rules out a gain of this size shows `no effect`.
POWER = 0.8


class Decision(NamedTuple):
    """The verdict on one claim, with the figures of its weakest comparison."""

    verdict: Verdict
    weakest: int
    """The position of that comparison among the claim's."""
    estimate: float
    """Its effect, which is the difference in the claimed direction."""
    low: float
    high: float
    """The weakest of several effects is biased low, so `high` allows for their number."""
    detectable: float
    """The least true effect that the test would find with `POWER`.

    For a claim with a margin, it is the least departure that would contradict the claim.
    """
    p: float
    """The p-value for or against the claim, whichever is smaller, after Holm's correction."""
    obstacle: Literal["cannot pass", "cannot fail"] | None = None
    """Why the verdict is `not testable`, if it is."""


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values after Holm's correction, in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    return [float(p) for p in np.minimum(np.maximum.accumulate(scaled), 1)[order.argsort()]]


def _bar(others: Sequence[float], alpha: float) -> float:
    """Return the largest p-value that Holm's correction would pass beside the `others`."""
    remaining = len(others) + 1
    for p in sorted(others):
        if p > alpha / remaining:
            break
        remaining -= 1
    return alpha / remaining


def _p_values(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    """Return the p-values for a claim, which needs every comparison, and against it."""
    against = len(outcomes) * min(outcome.p_against for outcome in outcomes)
    return max(outcome.p_for for outcome in outcomes), min(against, 1)


def _decide(outcomes: Sequence[Outcome], adjusted: float, bar: float, alpha: float) -> Decision:
    p_for, p_against = _p_values(outcomes)
    count = len(outcomes)
    highs = [o.effect + o.difference.reach(alpha / 2 / count) for o in outcomes]
    # A gain is one measured score over another, and not a weight, a slope or a published figure.
    ruled_out = [
        place
        for place, o in enumerate(outcomes)
        if not o.margin and o.right.n and highs[place] < SMALLEST_GAIN
    ]
    verdict: Verdict = "inconclusive"
    place = max(range(count), key=lambda n: (outcomes[n].p_for, -outcomes[n].p_against))
    if p_for <= bar:
        verdict = "reproduced"
    elif p_against <= bar:
        verdict, place = "contradicted", min(range(count), key=lambda n: outcomes[n].p_against)
    elif ruled_out:
        verdict, place = "no effect", min(ruled_out, key=highs.__getitem__)
    weakest = outcomes[place]
    reach = weakest.difference.reach
    decision = Decision(
        verdict,
        place,
        weakest.effect,
        weakest.effect - reach(alpha / 2),
        highs[place],
        weakest.margin + weakest.difference.detectable(bar / 2, POWER),
        adjusted,
    )
    if weakest.difference.error == NO_ERROR and verdict in ("reproduced", "contradicted"):
        # Every resample gives the same answer, so the data had no say in it.
        passed = verdict == "reproduced"
        return decision._replace(
            verdict="not testable", obstacle="cannot fail" if passed else "cannot pass"
        )
    too_wide = weakest.relation == "about" and reach(bar / 2) >= weakest.margin
    if verdict == "inconclusive" and too_wide:
        return decision._replace(verdict="not testable", obstacle="cannot pass")
    return decision


def decide(claims: Sequence[Sequence[Outcome]], level: float) -> list[Decision]:
    """Decide a family of `claims`, each given as the outcomes of its comparisons.

    The chance that any of them is wrongly called reproduced or contradicted is at most one less the
    confidence `level`.
    """
    alpha, p_values = 1 - level, [min(_p_values(outcomes)) for outcomes in claims]
    return [
        _decide(outcomes, adjusted, _bar(p_values[:n] + p_values[n + 1 :], alpha), alpha)
        for n, (outcomes, adjusted) in enumerate(zip(claims, holm(p_values), strict=True))
    ]
