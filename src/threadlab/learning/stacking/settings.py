"""What the three studies share of the `beyond` section of `params.yaml`."""

from typing import Annotated, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from threadlab.core.section import Section

Share = Annotated[float, Field(gt=0, le=1)]

ELSEWHERE = "elsewhere"
"""The input that adds to each member a transferred one, which is trained on other corpora."""
PORTABLE = "portable"
"""The candidate that is exported for a single corpus, such as a user's."""
PORTABLE_INPUTS = (
    "words scoped opening vectors first cues form stance tone discourse neighbours replies position"
).split()
"""The inputs that can be had from a conversation alone, and so by a model that is exported."""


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


class Search[Input: str](Section):
    """The candidates of one study, among which `improved` is chosen."""

    candidates: dict[str, Annotated[list[Input], Field(min_length=1)]]
    """Each candidate's name and its inputs. `improved` is the best of them on the inner folds."""
    recipes: dict[str, Annotated[list[Input], Field(min_length=1)]] = Field(min_length=1)
    """The same for the shipped model, which is the best of them on corpora that it left out."""
    guides: list[str]
    """The data sets whose scores, when they are left out, choose among the recipes."""

    @model_validator(mode="after")
    def _one_is_portable(self) -> Self:
        if PORTABLE not in self.candidates:
            raise ValueError(f"one candidate must be named {PORTABLE}")
        if unfit := set(self.candidates[PORTABLE]).difference(PORTABLE_INPUTS, [ELSEWHERE]):
            raise ValueError(f"the {PORTABLE} candidate cannot read {min(unfit)}")
        for name, inputs in self.recipes.items():
            if unfit := set(inputs).difference(PORTABLE_INPUTS, ["pair"]):
                raise ValueError(f"the recipe {name} cannot read {min(unfit)}")
        return self
