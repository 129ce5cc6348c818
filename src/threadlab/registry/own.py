"""The `own` section of `params.yaml`: a user's own corpora and models."""

from typing import Annotated

from pydantic import StringConstraints

from threadlab.core.section import Section
from threadlab.corpora.entries import Study

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class OwnModel(Section):
    """A user's model: its study, and the Python `file` that defines `predict(train, test)`."""

    study: Study
    file: str


class OwnCorpus(Section):
    """A user's labelled corpus: its study, its `file`, and how to read that."""

    study: Study
    file: str
    columns: dict[str, str] | None = None
    """For each of our columns that the file names otherwise, its name or dotted path there."""
    records: str | None = None
    """The dotted path to the list of comments in a nested JSON file."""
    encoding: str | None = None
    """The file's text encoding, if that is not UTF-8."""


class OwnSettings(Section):
    """The corpora and the models that a user adds, by name."""

    corpora: dict[Name, OwnCorpus]
    """Labelled files, each of which gets a report of its own."""
    models: dict[Name, OwnModel]
    """Python files with a function `predict(train, test)`."""
