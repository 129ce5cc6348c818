"""The words that say why a claim has its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass

from threadlab.evaluation.claim_files import Side
from threadlab.evaluation.judge import Compared
from threadlab.evaluation.verdicts import SMALLEST_GAIN, Decision


def figure(value: float, sign: str = "") -> str:
    """Format a score with a true minus sign. It is first rounded as the stored scores are."""
    return f"{round(value, 4):{sign}z.3f}".replace("-", "−")


def with_interval(value: float, low: float, high: float) -> str:
    """Format a difference with its interval: "+0.012 (−0.004 to +0.028)"."""
    return f"{figure(value, '+')} ({figure(low, '+')} to {figure(high, '+')})"


@dataclass
class Wording:
    """Words comparisons, with the `names` of a claims file and intervals of this `level`."""

    names: Mapping[str, str]
    level: float

    def name(self, *keys: str) -> str:
        """Return the words for the first of `keys` that has any, or else the last key itself."""
        return next((self.names[key] for key in keys if key in self.names), keys[-1])

    def _model(self, side: Side) -> str:
        model = "+".join(dict.fromkeys(cell.model for cell in side))
        return self.name(f"{side[0].experiment}/{model}", model)

    def scores(self, compared: Compared) -> str:
        """Return a clause with the score of each side: "accuracy is 0.61 for A and 0.58 for B"."""
        (left, _, right, _), outcome = compared
        first, second = figure(outcome.left.value), figure(outcome.right.value)
        metric, model = self.name(left[0].metric), self._model(left)
        if not isinstance(right, tuple):
            return f"{metric} is {first} for {model}, against {right:g}"
        if left[0].metric != right[0].metric:
            return f"{metric} is {first}, and {self.name(right[0].metric)} is {second}"
        labels = [f"for {model}", f"for {self._model(right)}"]
        if left[0].test != right[0].test:
            labels = [f"on {self.name(side[0].test)}" for side in (left, right)]
        elif left[0].train != right[0].train:
            labels = [f"when trained on {self.name(side[0].train)}" for side in (left, right)]
        return f"{metric} is {first} {labels[0]} and {second} {labels[1]}"

    def effect(self, compared: Compared) -> str:
        """Return the difference in the claimed direction, with its interval."""
        outcome = compared.outcome
        reach = outcome.difference.reach((1 - self.level) / 2)
        return with_interval(outcome.effect, outcome.effect - reach, outcome.effect + reach)

    def finding(self, compared: Compared, count: int) -> str:
        """Return a sentence on the weakest of `count` comparisons."""
        clause = self.scores(compared)
        if count > 1:
            return f"In the weakest of {count} comparisons, {clause}."
        return f"{clause[0].upper()}{clause[1:]}."

    def explanation(self, decision: Decision, compared: Compared) -> str:
        """Return what a verdict needs said beyond the scores, which may be nothing."""
        margin, detectable = compared.outcome.margin, figure(decision.detectable)
        if decision.obstacle == "cannot fail":
            return "The test could not have failed, since no resample changes the result."
        if decision.obstacle:
            why = f"its interval is too wide for the margin of {margin:g}"
            if decision.low == decision.high or decision.p == 0:
                why = "no resample changes the result"
            return f"The test could not have passed, since {why}."
        if decision.verdict == "no effect":
            return f"A gain of {SMALLEST_GAIN:g} is ruled out."
        if decision.verdict != "inconclusive":
            side = "within" if decision.verdict == "reproduced" else "outside"
            return f"That is {side} the margin of {margin:g}." if margin else ""
        alone = min(compared.outcome.p_for, compared.outcome.p_against) <= 1 - self.level
        lost = "That is clear alone, but not after correction. " if alone else ""
        if margin:
            return (
                f"{lost}The margin is {margin:g}, and the test would detect a gap of {detectable}."
            )
        return f"{lost}The test would detect an effect of {detectable}."
