"""The `own` section of `params.yaml`."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from threadlab.core.section import Section

BUILT_IN = re.compile(
    r"majority|random|length|lead|longest|gold|none_rule|selected|best|improved|sumbasic|klsum"
    r"|lexrank|bag_of_words|handcrafted|craft|concatenation|(svm|hierarchical)_(features|embeddings"
    r"|base|multi|full)\w*|(cnn_)?bilstm(_features)?(_glove)?"
)


def _new(name: str) -> str:
    if BUILT_IN.fullmatch(name):
        raise ValueError("a built-in model has this name")
    return name


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class Entry(Section):
    study: Literal["summarization", "derailment", "agreement"]
    file: str


class OwnSettings(Section):
    corpora: dict[Name, Entry]
    """Labelled files, each of which gets a report of its own."""
    models: dict[Annotated[Name, AfterValidator(_new)], Entry]
    """Python files with a function `predict(train, test)`."""

    def corpora_of(self, study: str) -> list[str]:
        return [name for name, own in self.corpora.items() if own.study == study]

    def models_of(self, study: str) -> list[str]:
        return [name for name, own in self.models.items() if own.study == study]
