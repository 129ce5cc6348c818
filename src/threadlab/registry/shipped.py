"""The entries of the three shipped models: what each learns from, and its function `fit`."""

from collections.abc import Mapping
from typing import Any

from threadlab.agreement.entries import soft_labels
from threadlab.core.calls import Call
from threadlab.corpora.catalogue import BY_SIDES
from threadlab.corpora.entries import Dataset
from threadlab.learning import files
from threadlab.registry.corpora import Corpora
from threadlab.registry.settings import Settings

TEXTS = {"summarization": "sentences", "derailment": "comments", "agreement": "responses"}
"""The kind of text whose vectors each study's model reads."""


def teaches(dataset: Dataset) -> bool:
    """Whether a shipped model learns from a data set. Other cuts of the same items do not count."""
    return dataset.improved or dataset.lends


def datasets(corpora: Corpora, study: str) -> list[Dataset]:
    """Return the data sets from which a study's shipped model learns."""
    return list(filter(teaches, corpora.in_paper(study)))


def protocol(settings: Settings, corpora: Corpora, study: str) -> Call:
    """Return the call that makes the protocol which leaves out one family at a time."""
    used = datasets(corpora, study)
    options: dict[str, Any] = {
        "families": {dataset.name: dataset.family for dataset in used},
        "splits": settings.splits,
    }
    if study == "derailment":
        options["copies"] = [dataset.name for dataset in used if dataset.trained_on]
        options["checks"] = settings.derailment.checks.tests
    if study == "agreement":
        options["sided"] = [d.name for d in used if corpora.entries[d.corpus].labelling == BY_SIDES]
    needs = {"items": {dataset.name: files.items(dataset) for dataset in used}}
    return Call(f"{study}.beyond.shipped:Families", options, needs)


def recipe(settings: Settings, study: str, inputs: list[str], needs: Mapping[str, Any]) -> Call:
    """Return the call of a study's `fit` for these `inputs`, given the files that it `needs`."""
    beyond = settings.beyond
    options = {"inputs": inputs, "encoder": beyond.encoder, "stacking": beyond.stacking}
    particular: dict[str, dict[str, Any]] = {
        "derailment": {"false_alarms": beyond.derailment.false_alarms},
        "agreement": {"soft": soft_labels(settings), "outright": beyond.agreement.outright},
    }
    return Call(f"{study}.beyond.shipped:fit", options | particular.get(study, {}), needs)


def recipes(settings: Settings, corpora: Corpora, study: str) -> dict[str, Call]:
    """Return the call of each of a study's recipes, on the workflow's files."""
    first = datasets(corpora, study)[0]
    needs: dict[str, Any] = {"vectors": corpora.vectors(first, TEXTS[study])}
    if study == "derailment":
        sources = (corpus for corpus in corpora.entries.values() if corpus.rates_tone)
        needs["tones"] = {corpus.site: files.tone(corpus.name) for corpus in sources}
    if study == "agreement":
        needs["quotes"] = corpora.vectors(first, "quotes")
    listed = getattr(settings.beyond, study).recipes
    return {name: recipe(settings, study, inputs, needs) for name, inputs in listed.items()}
