"""What the three studies share of the `beyond` section of `params.yaml`."""

from typing import Annotated, Generic, Self, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from threadlab.core.section import Section

Input = TypeVar("Input", bound=str)
Share = Annotated[float, Field(gt=0, le=1)]

ELSEWHERE = "elsewhere"
"""The input that adds, for each member, a second one that is trained on other corpora."""
PORTABLE = "portable"
"""The candidate that is exported, and so may read nothing but a conversation."""
PORTABLE_INPUTS = "words opening vectors cues form discourse neighbours replies elsewhere".split()


class StackingSettings(Section):
    inner_folds: int = Field(ge=2)
    penalties: list[PositiveFloat] = Field(min_length=1)
    """Ridge penalties; each member takes the one with the least error on the inner folds."""
    min_rows: PositiveInt
    """A word or word pair must occur in this many training rows."""
    combiner_penalty: PositiveFloat


class Search(Section, Generic[Input]):
    candidates: dict[str, Annotated[list[Input], Field(min_length=1)]]
    """The short list: a name, and its inputs. `improved` is the best on the inner folds."""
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
