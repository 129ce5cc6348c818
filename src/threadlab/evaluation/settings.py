"""The `evaluation` section of `params.yaml`."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from threadlab.core.section import Section


class ToleranceSettings(Section):
    """How far a rerun's score may lie from the accepted one: the sum of three allowances."""

    seed_deviations: NonNegativeFloat
    """A multiple of the standard deviation that another set of seeds would give the difference."""
    interval_share: NonNegativeFloat
    """A share of the width of the score's interval, for arithmetic that varies by machine."""
    items: NonNegativeFloat
    """A number of items whose result may change, so that a score with no spread may still move."""


class EvaluationSettings(Section):
    """How intervals and paired tests are computed."""

    draws: int = Field(ge=20)
    """The number of bootstrap resamples."""
    seed: NonNegativeInt
    """The seed from which the resamples are drawn."""
    level: float = Field(gt=0.5, lt=1)
    """The confidence level of intervals. One minus it is the error rate of a study's verdicts."""
    tolerance: ToleranceSettings
