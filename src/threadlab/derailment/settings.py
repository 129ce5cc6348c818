"""The `derailment` section of `params.yaml`."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from threadlab.core.section import Section
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.settings import TrainingSettings

Alpha = Annotated[float, Field(ge=0, lt=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class NetworkSettings(Section):
    """The layers over the utterance vectors."""

    width: PositiveInt
    """The hidden size."""
    layers: NonNegativeInt
    """The number of Transformer layers. With none, each vector is scored alone."""
    heads: PositiveInt
    """The number of attention heads in a layer."""
    input_dropout: Dropout
    """The dropout on the utterance vectors."""
    dropout: Dropout
    """The share of hidden states that is dropped in training."""

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")
        return self


class Architecture(Section):
    """All that is needed to build a hierarchical model, or the concatenation baseline."""

    encoder: EncoderSettings
    trainable_layers: NonNegativeInt
    """The number of the encoder's top layers that are trained. Zero keeps it frozen."""
    network: NetworkSettings


class Fitting(Section):
    """How a forecaster is trained, and with how many seeds."""

    seeds: PositiveInt
    """The number of times that the model is trained in each fold."""
    training: TrainingSettings


class HierarchicalSettings(Architecture, Fitting):
    """How a hierarchical model is built and trained."""


class ThreadSettings(Section):
    """The unlabelled threads on which the structure model and CRAFT pretrain."""

    wiki_trees: NonNegativeInt
    """The number of threads to take from Wikipedia talk pages."""
    iac: NonNegativeInt
    """The number of threads to take from the IAC."""
    comments: int = Field(ge=3)
    """Only this many opening comments of a thread are used."""


class CheckSettings(Section):
    """The data sets that decide no claim, and on which fewer seeds therefore do."""

    tests: list[str]
    """The data sets that only check the claims, and so get fewer seeds."""
    seeds: PositiveInt
    """The most seeds that a neural model has there."""


class SweepSettings(Section):
    """The experiment `alpha`, which varies the weight of the distance loss."""

    tests: list[str]
    """The data sets on which it runs."""
    alphas: list[Alpha]
    """The values of α at which the multi-task model is trained."""


class TunedSettings(Fitting):
    """The model `hierarchical_full_tuned`, which goes on to train the top of its encoder."""

    tests: list[str]
    """The data sets on which it runs."""
    layers: PositiveInt
    """The number of the encoder's top layers that it trains."""


class TruncationSettings(Section):
    """The experiment `truncation`, which reads less of each comment."""

    tests: list[str]
    """The data sets on which it runs."""
    max_tokens: int = Field(ge=3)
    """The most tokens that it reads of a comment."""


class CraftNetwork(Section):
    """The size of the CRAFT network."""

    vocabulary: PositiveInt
    """The number of commonest words that it knows."""
    max_tokens: PositiveInt
    """The most tokens that it reads of a comment."""
    dimensions: PositiveInt
    """The size of its word vectors."""
    word2vec_epochs: PositiveInt
    """The passes over the unlabelled text in which its word vectors are fitted."""
    width: PositiveInt
    """The size of its hidden states."""
    dropout: Dropout
    """The share of word vectors and of context states that is dropped in training."""


class CraftSettings(Fitting):
    """The CRAFT baseline."""

    network: CraftNetwork
    forum_words: PositiveInt
    """The words of the IAC on which its word vectors are fitted, beside the unlabelled threads."""
    pretraining: TrainingSettings
    """How it is pretrained to generate the next comment."""


class BaselineSettings(Section):
    """The baselines without a neural network."""

    regularisation: list[PositiveFloat] = Field(min_length=1)
    """The values of logistic regression's C, among which validation data chooses."""
    prompt_types: PositiveInt
    """The number of clusters of sentence openings."""
    random_seeds: PositiveInt
    """The number of seeds for the coin toss."""


class Regression(Section):
    """How one baseline's logistic regression is trained, which its registry entry derives."""

    regularisation: list[PositiveFloat]
    on_prefixes: bool
    """Whether it learns from every prefix, instead of from whole contexts alone."""


class Recipe(HierarchicalSettings):
    """The settings of one variant of the hierarchical model, which its registry entry derives."""

    experiment: str
    model: str
    alpha: Alpha | None
    """The weight of the distance loss in training on prefixes. None trains on whole contexts."""
    joined: bool
    """Whether each prefix is encoded as one text, instead of comment by comment."""


class DerailmentSettings(Section):
    """The settings of the derailment study."""

    tests: list[str] = Field(min_length=1)
    """The data sets to run. In `params.yaml`, null stands for all that are pinned."""
    hierarchical: HierarchicalSettings
    alpha: Alpha
    """The weight of the distance loss in the multi-task models."""
    threads: ThreadSettings
    pretraining: TrainingSettings
    """How the hierarchical model is pretrained on reply trees."""
    checks: CheckSettings
    sweep: SweepSettings
    tuned: TunedSettings
    truncation: TruncationSettings
    concatenation: HierarchicalSettings
    """The baseline that encodes each prefix as one text."""
    craft: CraftSettings
    baselines: BaselineSettings

    @property
    def matched(self) -> HierarchicalSettings:
        """The hierarchical model on the encoder of `concatenation`, trained as far as that is.

        It reads as many tokens of a comment as before, or as many as that encoder is given.
        """
        rival = self.concatenation
        tokens = min(self.hierarchical.encoder.max_tokens, rival.encoder.max_tokens)
        encoder = rival.encoder.model_copy(update={"max_tokens": tokens})
        changes = {"encoder": encoder, "trainable_layers": rival.trainable_layers}
        return self.hierarchical.model_copy(update=changes)
