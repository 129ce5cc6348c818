"""The `own` section of `params.yaml`: a user's own corpora and models."""

from typing import Annotated

from pydantic import StringConstraints

from threadlab.core.section import Section
from threadlab.corpora.entries import Study

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class OwnModel(Section):
    study: Study
    file: str


class OwnCorpus(Section):
    study: Study
    file: str
    columns: dict[str, str] | None = None
    """For each of our columns that the file names otherwise, its name or dotted path there."""
    records: str | None = None
    """The dotted path to the list of comments in a nested JSON file."""
    encoding: str | None = None
    """The file's text encoding, if that is not UTF-8."""


class OwnSettings(Section):
    corpora: dict[Name, OwnCorpus]
    """Labelled files, each of which gets a report of its own."""
    models: dict[Name, OwnModel]
    """Python files with a function `predict(train, test)`."""
