"""The `summarization` section of `params.yaml`."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints

from threadlab.core.section import Section
from threadlab.learning.settings import TrainingSettings
from threadlab.text.settings import EncoderSettings

Group = Literal[
    "readability", "sentiment", "position", "categories", "previous_categories", "dialogue_acts"
]
CONTEXT: tuple[Group, ...] = ("previous_categories", "dialogue_acts")

VECTOR_KINDS = {"word2vec": "word2vec", "glove": "GloVe"}  # By key, with the name for readers.

TopicName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class VectorFitting(Section):
    """How both kinds of vector are fitted on the forum text."""

    words: PositiveInt
    """Discussions are added until the text is this long."""
    vocabulary: PositiveInt
    dimensions: PositiveInt
    window: PositiveInt
    word2vec_epochs: PositiveInt
    glove_epochs: PositiveInt


class VectorSettings(Section):
    word2vec: str | None
    """A pretrained file, binary if its name has `.bin`; null fits vectors in the workflow."""
    glove: str | None
    fitting: VectorFitting


class RankerSettings(Section):
    lexrank_threshold: float = Field(ge=0, lt=1)
    random_seeds: PositiveInt


class SvmSettings(Section):
    regularisation: list[PositiveFloat] = Field(min_length=1)
    """Values of C; inner cross-validation chooses one, and the threshold."""
    inner_folds: int = Field(ge=2)


class NetworkSettings(Section):
    seeds: PositiveInt
    max_words: PositiveInt
    width: PositiveInt
    dropout: float = Field(ge=0, lt=1)
    training: TrainingSettings


class SummarizationSettings(Section):
    topics: dict[TopicName, str]
    """More corpora: a name, and a table of labelled sentences."""
    features: list[Group] = Field(min_length=2)
    vectors: VectorSettings
    rankers: RankerSettings
    svm: SvmSettings
    networks: NetworkSettings
    linking_encoder: EncoderSettings
