"""The `summarization` section of `params.yaml`."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints

from threadlab.core.section import Section
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.settings import TrainingSettings

Group = Literal[
    "readability", "sentiment", "position", "categories", "previous_categories", "dialogue_acts"
]
CONTEXT: tuple[Group, ...] = ("previous_categories", "dialogue_acts")

VECTOR_KINDS = {"word2vec": "word2vec", "glove": "GloVe"}  # By key, with the name for readers.

TopicName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class VectorFitting(Section):
    """How both kinds of vector are fitted on the forum text."""

    words: PositiveInt
    """Discussions are added until the text has this many words."""
    vocabulary: PositiveInt
    """The number of commonest words that get a vector."""
    dimensions: PositiveInt
    """The size of a word's vector."""
    window: PositiveInt
    """The number of words on each side that count as a word's context."""
    word2vec_epochs: PositiveInt
    """The number of passes that word2vec makes over the text."""
    glove_epochs: PositiveInt
    """The number of passes that GloVe makes over the counts of word pairs."""


class VectorSettings(Section):
    """Where the word vectors come from."""

    word2vec: str | None
    """A pretrained file, binary if its name has `.bin`; null fits vectors in the workflow."""
    glove: str | None
    """A pretrained GloVe file; null fits vectors in the workflow."""
    fitting: VectorFitting


class RankerSettings(Section):
    """The rankers that need no training."""

    lexrank_threshold: float = Field(ge=0, lt=1)
    """The cosine above which LexRank links two sentences."""
    tuned_thresholds: list[Annotated[float, Field(ge=0, lt=1)]] = Field(min_length=1)
    """The cosines among which each training side chooses, for `lexrank_tuned`."""
    random_seeds: PositiveInt
    """The number of seeds for the random order."""


class SvmSettings(Section):
    """The linear SVM."""

    regularisation: list[PositiveFloat] = Field(min_length=1)
    """The values of C. Inner cross-validation chooses one of them, and the threshold."""
    inner_folds: int = Field(ge=2)
    """The number of folds of the training side on which the regularisation is chosen."""


class NetworkSettings(Section):
    """The four networks over word vectors."""

    seeds: PositiveInt
    """The number of times that each network is trained in each fold."""
    max_words: PositiveInt
    """The most words that are read of a sentence."""
    width: PositiveInt
    """The hidden size of the convolution and of each LSTM."""
    dropout: float = Field(ge=0, lt=1)
    """The share of inputs and of pooled states that is dropped in training."""
    training: TrainingSettings


class SummarizationSettings(Section):
    """The settings of the summarization study."""

    topics: dict[TopicName, str]
    """Further corpora, each as a name and the file with its labelled sentences."""
    features: list[Group] = Field(min_length=2)
    """The feature groups that the SVM and the networks read."""
    vectors: VectorSettings
    rankers: RankerSettings
    svm: SvmSettings
    networks: NetworkSettings
    linking_encoder: EncoderSettings
    """The encoder whose vectors the experiment `linking` compares."""
