"""The corpora and data sets of one run: the catalogue's, and those that the user has named."""

from dataclasses import replace

from threadlab.corpora.catalogue import CATALOGUE
from threadlab.corpora.entries import Corpus, Dataset, Study
from threadlab.registry.settings import Settings

USERS_READERS = {"summarization": "topic", "derailment": "own_outcomes", "agreement": "own_stances"}


def _users_corpus(name: str, study: Study, file: str) -> Corpus:
    return Corpus(
        name=name,
        title=f"The labelled conversations in {file}",
        study=study,
        reader=USERS_READERS[study],
        sample=None,
        credit="supplied by the user",
        licence="the user's terms",
        labelling="the user's labels",
        file=file,
    )


class Corpora:
    """The corpora that a run knows, and the data sets of theirs that it uses.

    `entries` has each corpus by name, and `datasets` has each data set by name.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, supplied = settings, settings.user_files()
        entries = [replace(corpus, file=supplied.get(corpus.setting or "")) for corpus in CATALOGUE]
        for name, file in settings.summarization.topics.items():
            entries.append(_users_corpus(name, "summarization", file))
        for name, entry in settings.own.corpora.items():
            layout = entry.model_dump(exclude={"study", "file"}, exclude_none=True)
            corpus = _users_corpus(name, entry.study, entry.file)
            entries.append(replace(corpus, layout=layout, own=True))
        self.entries = {corpus.name: corpus for corpus in entries}
        self.datasets = {dataset.name: dataset for corpus in entries for dataset in corpus.datasets}

    def in_paper(self, study: str) -> list[Dataset]:
        """The data sets that a study's paper reports on."""
        if study == "derailment":
            return [self.datasets[name] for name in dict.fromkeys(self.settings.derailment.tests)]
        return [
            dataset
            for corpus in self.entries.values()
            if corpus.study == study and (corpus.pinned or corpus.file) and not corpus.own
            for dataset in corpus.datasets
            if dataset.tests
        ]

    def own(self, study: str) -> list[Dataset]:
        """The user's own data sets for a study, each of which gets a report of its own."""
        return [d for d in self.datasets.values() if d.study == study and self.is_own(d)]

    def is_own(self, dataset: Dataset) -> bool:
        """Return whether a data set comes from `own.corpora` in the parameters."""
        return self.entries[dataset.corpus].own

    def in_run(self, study: str) -> list[Dataset]:
        """Return every data set of a study in this run: the paper's, and then the user's own."""
        return [*self.in_paper(study), *self.own(study)]

    def guarded(self, study: str, site: str | None = None) -> list[str]:
        """Return the names of the corpora whose text must stay out of a study's pretraining.

        They are the study's pinned corpora that have a data set, whether or not the run uses them,
        and any other that it tests with those pretrained models. With a `site`, the corpora that
        are known to come from another site are left out.
        """
        datasets = [d for d in self.datasets.values() if self.entries[d.corpus].pinned]
        datasets += [dataset for dataset in self.in_run(study) if not dataset.pretrains]
        names = dict.fromkeys(name for d in datasets if d.study == study for name in d.corpora)
        return [name for name in names if site is None or self.entries[name].site in (site, None)]

    def pool(self, dataset: Dataset, texts: str) -> str:
        """Return the name of the job that encodes a data set's `texts`, such as its `sentences`.

        The data sets of a paper share one job. A user's own data set has a job to itself, so that
        its report needs none of the others.
        """
        return f"{texts}-{dataset.name}" if self.is_own(dataset) else texts

    def vectors(self, dataset: Dataset, texts: str) -> str:
        """The folder that holds the frozen vectors of a data set's `texts`."""
        return f"beyond/{dataset.study}/vectors/{self.pool(dataset, texts)}"
