"""What the catalogue says about a corpus, and about the data sets that are cut from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Study = Literal["summarization", "derailment", "agreement"]
STUDIES: tuple[Study, ...] = ("summarization", "derailment", "agreement")


@dataclass(frozen=True)
class Dataset:
    """Labelled items on which models are trained or tested.

    Most corpora give a single data set, which has the corpus's name.
    """

    name: str
    title: str = ""
    """The short name that readers see in tables and figures; by default, its `name`."""
    cut: str | None = None
    """An import string for the function that takes these items from the corpus; None takes all."""
    also_reads: tuple[str, ...] = ()
    """Further corpora that `cut` receives."""
    experiments: tuple[str, ...] = ()
    """The experiments that run only where they are named, such as `linking`."""
    improved: bool = True
    """Whether the candidates for `improved` run on it."""

    family: str = ""
    """The site of its text, by default its corpus's. Shipped models leave out one at a time."""

    networks: bool = True
    """For summarization, whether the neural networks are trained on it."""

    trained_on: str | None = None
    """For derailment, the data set that its training side is from, if that is another."""
    cross_fits_threshold: bool = False
    """For derailment, whether thresholds are cross-fitted on the test set instead of validated."""
    pretrains: bool = False
    """For derailment, whether its models are pretrained on its own training split's reply trees."""

    trains: bool = True
    """For agreement, whether models are trained on it."""
    tests: bool = True
    """For agreement, whether models are tested on it."""
    threaded: bool = True
    """For agreement, whether its pairs come with their threads."""
    three_way: bool = True
    """For agreement, whether it has the label *none*."""
    unrated: str | None = None
    """For agreement, the data set whose pairs the replication's labelling adds to it as *none*."""
    lends: bool = False
    """For agreement, whether the input `elsewhere` of other data sets learns from it."""

    corpus: str = ""
    study: Study = "summarization"
    """`corpus` and `study` are filled in by `Corpus.datasets`."""

    @property
    def teaches(self) -> bool:
        """Whether a shipped model learns from it. Other cuts of the same items do not count."""
        return self.improved or self.lends

    @property
    def corpora(self) -> tuple[str, ...]:
        """Every corpus that it is made from."""
        return (self.corpus, *self.also_reads)


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """A collection of files with one reader. Unless it says otherwise, `data.dvc` pins it."""

    name: str
    title: str
    study: Study
    reader: str
    """The name of its module in `threadlab.corpora.readers`."""
    sample: str | None
    """An import string for the function that writes model-written files in its layout."""
    credit: str
    licence: str
    labelling: str
    """Who or what made its labels."""
    site: str | None = None
    """Where its text was posted. Text from an unknown site is checked against every other."""
    cuts: tuple[Dataset, ...] | None = None
    """Its data sets, if it is not simply one. A corpus that only helps to train has none."""
    convokit: str | None = None
    """Derailment: its name in ConvoKit, if it is downloaded from there when a run asks."""
    setting: str | None = None
    """The parameter that names its files, if users must get those themselves."""
    file: str | None = None
    """The file or folder that the user has named."""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """Options for its reader, such as the names of the columns in a user's file."""
    drawn_from: str | None = None
    """The corpus whose pinned files it is read from, if it has none of its own."""
    rates_tone: bool = False
    """Whether it is a table of comments that are rated for their tone, for the forecasters."""
    replaceable: bool = False
    """Whether a user's corpus may have its name, and then takes its place."""
    own: bool = False
    """Whether it comes from `own.corpora`, and so has a separate report and is in no paper."""

    @property
    def description(self) -> str:
        """What it is, whose it is, how it was labelled and on what terms it may be used."""
        return f"{self.title} ({self.credit}). Labels: {self.labelling}. Terms: {self.licence}."

    @property
    def pinned(self) -> bool:
        """Whether `data.dvc` pins its files, so that every run can fetch them."""
        return not (self.convokit or self.setting or self.file)

    @property
    def source(self) -> str:
        """The name of the pin, and of the folder under `data/`, that holds its files."""
        return self.drawn_from or self.name

    @property
    def datasets(self) -> list[Dataset]:
        """Its data sets, each with its `corpus`, `study` and `family` filled in."""
        cuts = (Dataset(self.name),) if self.cuts is None else self.cuts
        family = self.site or self.name
        return [
            replace(cut, corpus=self.name, study=self.study, family=cut.family or family)
            for cut in cuts
        ]


LABELS = {
    "agreement": ["agree", "disagree", "none"],
    "summarization": ["important", "unimportant"],
    "derailment": ["derails", "civil"],
}
