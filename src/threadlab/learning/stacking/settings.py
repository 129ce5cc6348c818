"""What the three studies share of the `beyond` section of `params.yaml`."""

from typing import Annotated, Generic, Self, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from threadlab.core.section import Section

Input = TypeVar("Input", bound=str)
Share = Annotated[float, Field(gt=0, le=1)]

ELSEWHERE = "elsewhere"
"""The input that adds to each member a transferred one, which is trained on other corpora."""
PORTABLE = "portable"
"""The candidate that is exported, and so may read nothing but a conversation."""
PORTABLE_INPUTS = "words opening vectors cues form discourse neighbours replies elsewhere".split()


class StackingSettings(Section):
    """How every stack is fitted."""

    inner_folds: int = Field(ge=2)
    """The number of folds into which a training side is cut, to get out-of-fold scores."""
    penalties: list[PositiveFloat] = Field(min_length=1)
    """Ridge penalties; each member takes the one with the least error on the inner folds."""
    min_rows: PositiveInt
    """A word or word pair must occur in this many training rows."""
    combiner_penalty: PositiveFloat
    """The strength of the L2 penalty on the combiner's weights."""


class Search(Section, Generic[Input]):
    """The candidates of one study, among which `improved` is chosen."""

    candidates: dict[str, Annotated[list[Input], Field(min_length=1)]]
    """Each candidate's name and its inputs. `improved` is the best of them on the inner folds."""
    targets: dict[str, Share]
    """By corpus, the score that `improved` aims at. The paper says whether it is met."""
    exported: str
    """The corpus on which the exported model is trained."""

    @model_validator(mode="after")
    def _one_is_portable(self) -> Self:
        if PORTABLE not in self.candidates:
            raise ValueError(f"one candidate must be named {PORTABLE}")
        if unfit := set(self.candidates[PORTABLE]).difference(PORTABLE_INPUTS):
            raise ValueError(f"the {PORTABLE} candidate cannot read {min(unfit)}")
        return self
