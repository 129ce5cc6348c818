"""The `beyond` section of `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from threadlab.section import Section
from threadlab.text.settings import EncoderSettings
from threadlab.training_settings import TrainingSettings

Input = TypeVar("Input", bound=str)
Share = Annotated[float, Field(gt=0, le=1)]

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


SummarizationInput = Literal[
    "words", "vectors", "deep", "linguistic", "discourse", "neighbours", "trees"
]
DerailmentInput = Literal[
    "words",
    "cues",
    "vectors",
    "comments",
    "joined",
    "agreement",
    "elsewhere",
    "speakers",
    "replies",
]
AgreementInput = Literal[
    "words", "opening", "vectors", "entailment", "form", "thread", "speakers", "elsewhere"
]


class TreeSettings(Section):
    trees: PositiveInt
    min_leaf: PositiveInt
    input_share: Share


class SummarizationSearch(Search[SummarizationInput]):
    deep_encoder: EncoderSettings
    forest: TreeSettings


class EntailmentSettings(Section):
    encoder: EncoderSettings
    """Its `max_tokens` are of the response."""
    quote_tokens: PositiveInt
    width: PositiveInt
    dropout: float = Field(ge=0, lt=1)
    training: TrainingSettings
    datasets: list[str]


class AgreementSearch(Search[AgreementInput]):
    entailment: EntailmentSettings
    softness: PositiveFloat
    """How many points of a rating the step between two soft labels spans."""
    scarce: Share
    """The share of its own pairs with which a corpus is adapted to, beside all of them."""
    correction: float = Field(gt=0.5, lt=1)
    """A side label is suspect when the other label is at least this likely."""


class BeyondSettings(Section):
    encoder: EncoderSettings
    """The one encoder of the exported models."""
    stacking: StackingSettings
    summarization: SummarizationSearch
    derailment: Search[DerailmentInput]
    agreement: AgreementSearch
