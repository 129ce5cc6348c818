"""The shipped models' protocols and recipes, from what each study's entries say of its own."""

from collections.abc import Mapping
from typing import Any

from threadlab.core.calls import Call
from threadlab.corpora.entries import Dataset
from threadlab.learning import files
from threadlab.registry.corpora import Corpora
from threadlab.registry.settings import Settings
from threadlab.registry.studies import ENTRIES


def datasets(corpora: Corpora, study: str) -> list[Dataset]:
    """Return the data sets from which a study's shipped model learns."""
    return [dataset for dataset in corpora.in_paper(study) if dataset.teaches]


def protocol(settings: Settings, corpora: Corpora, study: str) -> Call:
    """Return the call that makes the protocol which leaves out one family at a time."""
    used = datasets(corpora, study)
    options = {"families": {d.name: d.family for d in used}, "splits": settings.splits}
    options |= ENTRIES[study].shipped(settings, corpora, used).protocol_options
    needs = {"items": {dataset.name: files.items(dataset) for dataset in used}}
    return Call(f"{study}.beyond.shipped:Families", options, needs)


def recipe(
    settings: Settings, study: str, inputs: list[str], needs: Mapping[str, Any] | None = None
) -> Call:
    """Return the call of a study's `fit` for these `inputs`, on other files if `needs` has them."""
    corpora, beyond = Corpora(settings), settings.beyond
    entry = ENTRIES[study].shipped(settings, corpora, datasets(corpora, study))
    options = {"inputs": inputs, "encoder": beyond.encoder, "stacking": beyond.stacking}
    return Call(f"{study}.beyond.shipped:fit", options | entry.options, needs or entry.needs)


def recipes(settings: Settings, study: str) -> dict[str, Call]:
    """Return the call of each of a study's recipes, on the workflow's files."""
    listed = getattr(settings.beyond, study).recipes
    return {name: recipe(settings, study, inputs) for name, inputs in listed.items()}
