"""`beyond.agreement` in `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from threadlab.core.section import Section
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.stacking.settings import Search, Share

QUOTE_PIECES = 3  # The number of a quote's first pieces that are encoded.

AgreementInput = Literal[
    "words",
    "scoped",
    "opening",
    "vectors",
    "first",
    "pair",
    "stance",
    "entailment",
    "form",
    "thread",
    "speakers",
    "elsewhere",
]


class SoftLabels(Section):
    """How a rating becomes degrees of agreement and of disagreement."""

    band: float
    """The rating at which a pair is half `agree`."""
    softness: PositiveFloat
    """The scale, in rating points, of the logistic step between two soft labels."""


class EntailmentSettings(Section):
    """The frozen entailment model, and the head that is trained over it."""

    encoder: EncoderSettings
    """The entailment model. Its `max_tokens` limits the response alone."""
    quote_tokens: PositiveInt
    """The number of tokens that are read from the start of the quote."""
    width: PositiveInt
    """The hidden size of the head."""
    dropout: float = Field(ge=0, lt=1)
    """The share of the head's states that is dropped in training."""
    training: TrainingSettings
    datasets: list[str]
    """The data sets on which the head is trained. On any other, the input is absent."""


class AgreementSearch(Search[AgreementInput]):
    """The agreement study's candidates, and the settings of its open questions."""

    entailment: EntailmentSettings
    softness: PositiveFloat
    """The scale, in rating points, of the logistic step between two soft labels."""
    outright: NonNegativeFloat
    """The logits that the shipped model adds for a very brief reply's outright stance."""
    scarce: Share
    """The share of its training pairs that a data set keeps in the experiment `scarce`."""
    correction: float = Field(ge=0.5, lt=1)
    """A side label is suspect when, given it and the text, the other is at least this likely."""
