"""Which corpora and models the study runs. The workflow and the paper read this."""

from typing import NamedTuple


class Design(NamedTuple):
    convolution: bool
    features: bool


CORPORA = ("argument_dialogues", "bc3")
VECTOR_KINDS = ("word2vec", "glove")
RANKERS = ("sumbasic", "klsum", "lexrank")
NETWORKS = {
    "bilstm": Design(convolution=False, features=False),
    "cnn_bilstm": Design(convolution=True, features=False),
    "bilstm_features": Design(convolution=False, features=True),
    "cnn_bilstm_features": Design(convolution=True, features=True),
}


def with_vectors(model: str, kind: str) -> str:
    """A model's name with word vectors of one kind; word2vec is the unmarked one."""
    return model if kind == "word2vec" else f"{model}_{kind}"
