"""The `evaluation` section of `params.yaml`."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from threadlab.core.section import Section


class ToleranceSettings(Section):
    """How far a rerun's score may lie from the accepted one: the sum of three allowances."""

    seed_deviations: NonNegativeFloat
    """Times the standard deviation that another set of seeds would give the difference."""
    interval_share: NonNegativeFloat
    """Times the width of the score's interval, for arithmetic that differs between machines."""
    items: NonNegativeFloat
    """Divided by the number of items, so that a score with no spread may still move."""


class EvaluationSettings(Section):
    draws: int = Field(ge=20)
    """Bootstrap resamples."""
    seed: NonNegativeInt
    level: float = Field(gt=0.5, lt=1)
    """Of intervals; one minus it is the error rate of a study's verdicts."""
    tolerance: ToleranceSettings
