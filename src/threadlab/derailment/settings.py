"""The `derailment` section of `params.yaml`."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from threadlab.core.section import Section
from threadlab.learning.settings import TrainingSettings
from threadlab.text.settings import EncoderSettings

Alpha = Annotated[float, Field(ge=0, le=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class NetworkSettings(Section):
    """The layers over the utterance vectors."""

    width: PositiveInt
    layers: NonNegativeInt
    heads: PositiveInt
    input_dropout: Dropout
    dropout: Dropout

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")
        return self


class Architecture(Section):
    """All that is needed to build a hierarchical model, or the concatenation baseline."""

    encoder: EncoderSettings
    trainable_layers: NonNegativeInt
    network: NetworkSettings


class Fitting(Section):
    seeds: PositiveInt
    training: TrainingSettings


class HierarchicalSettings(Architecture, Fitting):
    pass


class ThreadSettings(Section):
    """The unlabelled threads on which the structure model and CRAFT pretrain."""

    wiki_trees: NonNegativeInt
    iac: NonNegativeInt
    comments: int = Field(ge=3)
    """Only this many opening comments of a thread are used."""


class SweepSettings(Section):
    tests: list[str]
    alphas: list[Alpha]


class TunedSettings(Fitting):
    tests: list[str]
    layers: PositiveInt


class TruncationSettings(Section):
    tests: list[str]
    max_tokens: int = Field(ge=3)


class CraftNetwork(Section):
    vocabulary: PositiveInt
    max_tokens: PositiveInt
    width: PositiveInt
    dropout: Dropout


class CraftSettings(Fitting):
    network: CraftNetwork
    pretraining: TrainingSettings


class BaselineSettings(Section):
    regularisation: list[PositiveFloat] = Field(min_length=1)
    """Values of C for logistic regression; validation data chooses."""
    prompt_types: PositiveInt
    random_seeds: PositiveInt


class Recipe(HierarchicalSettings):
    """One trained condition, as its entry derives it from the settings."""

    experiment: str
    model: str
    alpha: Alpha | None
    """Weight of the distance loss in training on prefixes; null trains on whole contexts only."""
    joined: bool
    """Encode each prefix as one text, instead of comment by comment."""


class DerailmentSettings(Section):
    tests: list[str] = Field(min_length=1)
    """The data sets to run. In `params.yaml`, null stands for all that are pinned."""
    hierarchical: HierarchicalSettings
    alpha: Alpha
    threads: ThreadSettings
    pretraining: TrainingSettings
    sweep: SweepSettings
    tuned: TunedSettings
    truncation: TruncationSettings
    concatenation: HierarchicalSettings
    craft: CraftSettings
    baselines: BaselineSettings
