"""`beyond.agreement` in `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from threadlab.core.section import Section
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.stacking.settings import Search, Share
from threadlab.text.settings import EncoderSettings

AgreementInput = Literal[
    "words", "opening", "vectors", "entailment", "form", "thread", "speakers", "elsewhere"
]


class SoftLabels(Section):
    """How a rating becomes degrees of agreement and of disagreement."""

    band: float
    """The rating at which a pair is half `agree`."""
    softness: PositiveFloat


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
