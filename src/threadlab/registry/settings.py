"""All the settings of a run, as `params.yaml` gives them."""

from typing import Annotated, Literal, Self

from pydantic import PositiveInt, StringConstraints, model_validator

from threadlab.agreement.beyond.settings import AgreementSearch
from threadlab.agreement.settings import AgreementSettings
from threadlab.core.section import Section
from threadlab.corpora.catalogue import CORPORA, DATASETS
from threadlab.corpora.entries import Study
from threadlab.corpora.settings import DataSettings, SplitSettings
from threadlab.derailment.beyond.settings import DerailmentSearch
from threadlab.derailment.settings import DerailmentSettings
from threadlab.encoders.settings import EncoderSettings
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.files import RESERVED
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.summarization.beyond.settings import SummarizationSearch
from threadlab.summarization.settings import SummarizationSettings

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


class BeyondSettings(Section):
    """The `beyond` section of `params.yaml`, for the models that go beyond the studies."""

    encoder: EncoderSettings
    """The one encoder of the exported models."""
    stacking: StackingSettings
    summarization: SummarizationSearch
    derailment: DerailmentSearch
    agreement: AgreementSearch


def _names(study: str, improved: bool = False) -> list[str]:
    """The catalogue's data sets of a study; or only those on which `improved` runs."""
    return [
        name
        for name, dataset in DATASETS.items()
        if dataset.study == study and (not improved or (dataset.improved and dataset.trains))
    ]


class Settings(Section):
    """The whole of `params.yaml`, after a scale and any overrides have been applied."""

    data: DataSettings
    splits: SplitSettings
    liwc: str | None
    """A LIWC `.dic` file; null uses the open lexicon."""
    quotations: bool
    """Whether a run's own agreement paper quotes the misclassified pairs. Then keep it private."""
    evaluation: EvaluationSettings
    seed_factors: dict[Literal["hierarchical_multi", "hierarchical_full"], PositiveInt]
    """How many times its usual seeds a model gets, where the claims need that precision."""
    summarization: SummarizationSettings
    derailment: DerailmentSettings
    agreement: AgreementSettings
    beyond: BeyondSettings
    own: OwnSettings

    @model_validator(mode="after")
    def _names_are_free(self) -> Self:
        replaceable = {name for name, corpus in CORPORA.items() if corpus.replaceable}
        taken = {*CORPORA, *DATASETS, *RESERVED} - replaceable
        topics = self.summarization.topics
        if clash := taken.intersection(topics):
            raise ValueError(f"summarization.topics: the name {min(clash)} is taken")
        if clash := taken.union(topics).intersection(self.own.corpora):
            raise ValueError(f"own.corpora: the name {min(clash)} is taken")
        return self

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        beyond, derailment, agreement = self.beyond, self.derailment, self.agreement
        tests, pairs = _names("derailment"), _names("agreement", improved=True)
        own_pairs = [name for name, entry in self.own.corpora.items() if entry.study == "agreement"]
        dialogues = [*_names("summarization", improved=True), *self.summarization.topics]
        for key, named, known in (
            ("derailment.tests", derailment.tests, tests),
            ("derailment.checks.tests", derailment.checks.tests, tests),
            ("derailment.sweep.tests", derailment.sweep.tests, tests),
            ("derailment.tuned.tests", derailment.tuned.tests, tests),
            ("derailment.truncation.tests", derailment.truncation.tests, tests),
            ("agreement.sensitivity_models", agreement.sensitivity_models, list(agreement.models)),
            ("beyond.summarization.guides", beyond.summarization.guides, dialogues),
            ("beyond.derailment.guides", beyond.derailment.guides, tests),
            ("beyond.agreement.guides", beyond.agreement.guides, _names("agreement")),
            (
                "beyond.agreement.entailment.datasets",
                beyond.agreement.entailment.datasets,
                pairs + own_pairs,
            ),
        ):
            if unknown := set(named).difference(known):
                raise ValueError(f"{key}: {min(unknown)} is not one of {', '.join(known)}")
        return self

    def user_files(self) -> dict[str, str]:
        """Return the files and folders that the user has named, by their dotted key."""
        summarization = self.summarization
        named = {
            "liwc": self.liwc,
            "agreement.abcd": self.agreement.abcd,
            "summarization.vectors.word2vec": summarization.vectors.word2vec,
            "summarization.vectors.glove": summarization.vectors.glove,
            **{f"summarization.topics.{name}": path for name, path in summarization.topics.items()},
            **{f"own.corpora.{name}": entry.file for name, entry in self.own.corpora.items()},
            **{f"own.models.{name}": entry.file for name, entry in self.own.models.items()},
        }
        return {key: path for key, path in named.items() if path}
