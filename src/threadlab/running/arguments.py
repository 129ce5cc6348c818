"""The arguments that jobs take from the entries of corpora and models.

A rule names one of these functions after `--entry`. It gets the run and the words that follow it,
and returns arguments for the rule's own function. A `Path` among them is a user's file.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from threadlab.core.calls import Call
from threadlab.core.places import PACKAGE, REPORTS
from threadlab.corpora.entries import STUDIES
from threadlab.learning.entries import Arguments, Model, Origin
from threadlab.registry import shipped
from threadlab.registry.encoders import encoder_key, encoders_in
from threadlab.running.run import Run


def encoder(run: Run, key: str) -> Arguments:
    """The name and the revision of the encoder whose files have this `key`."""
    found = {encoder_key(settings): settings for _, settings in encoders_in(run.settings)}[key]
    name = Path(found.name) if Path(found.name).is_dir() else found.name
    return {"name": name, "revision": found.revision}


def sample(run: Run, corpus: str) -> Arguments:
    """The function that writes the sample of a corpus."""
    return {"corpus": corpus, "layout": Call(str(run.corpora.entries[corpus].sample))}


def reading(run: Run, corpus: str) -> Arguments:
    """The reader of a corpus, and its raw files."""
    entry = run.corpora.entries[corpus]
    raw = f"{run.folder}/raw/{corpus}" if run.scale == "sample" else f"data/{entry.source}"
    source = Path(entry.file) if entry.file else raw
    return {"reader": entry.reader, "layout": entry.layout, "source": source}


def items(run: Run, dataset: str) -> Arguments:
    """The function that makes a data set's items."""
    return {"dataset": dataset, "make": run.registry.items(run.corpora.datasets[dataset])}


def models(run: Run, dataset: str, part: str) -> Arguments:
    """The protocol and the models of one training job, from `STUDY/entries.py`."""
    return run.registry.part(dataset, part).arguments


def texts(run: Run, study: str, pool: str) -> Arguments:
    """Where the texts of a pool are in their tables, and their encoder."""
    found, _ = run.registry.pools(study)[pool]
    return {name: getattr(found, name) for name in ("column", "within", "most", "encoder")}


def recipes(run: Run, study: str) -> Arguments:
    """The protocol and the recipes of a study's shipped model."""
    return {
        "protocol": shipped.protocol(run.settings, run.corpora, study),
        "recipes": shipped.recipes(run.settings, study),
    }


def record(run: Run, study: str, section: str, *also_read: str) -> Arguments:
    """What `run.json` says of a study's parameters and data.

    The study also uses one further `section` of the parameters, and the corpora `also_read`.
    """
    settings = run.settings
    parameters: dict[str, Any] = {"scale": run.scale, "splits": settings.splits}
    parameters[section] = getattr(settings, section)
    if own := {name: m.file for name, m in settings.own.models.items() if m.study == study}:
        parameters["own_models"] = own
    parameters[study] = getattr(settings, study)
    parameters["beyond"] = settings.beyond.model_dump(include={"encoder", "stacking", study})
    tested = (corpus for dataset in run.corpora.in_paper(study) for corpus in dataset.corpora)
    data = {name: run.data_digest(run.corpora.entries[name]) for name in [*tested, *also_read]}
    return {
        "study": study,
        "parameters": to_jsonable_python(parameters),
        "data": data,
        "run": str(run.folder),
    }


def roles(run: Run, study: str) -> Arguments:
    """The role of each model of a study."""
    return {"study": study, "roles": run.registry.roles(study)}


def all_roles(run: Run) -> Arguments:
    """The role of each model of every study."""
    return {"roles": {study: run.registry.roles(study) for study in STUDIES}}


def package(run: Run) -> Arguments:
    """The address of the source code, from the folder in which the report is read."""
    report = REPORTS if run.rebuilds else run.folder / "report"
    return {"package": os.path.relpath(PACKAGE, report.resolve())}


def _trained_for(model: Model, job: list[Model], dataset: list[Model]) -> list[Model]:
    """Return `model`, or those that it is chosen among: in its `job`, or else on its `dataset`."""
    if model.fit:
        return [model]
    among = [other for other in job if other.experiment == model.among]
    named = [other for other in among if other.name in model.candidates]
    return (
        named or among or [m for m in dataset if (m.experiment, m.role) == ("main", "replicated")]
    )


def paper(run: Run, study: str) -> Arguments:
    """The role, the title and the origins of each model of a study."""
    origins: dict[str, dict[Origin, None]] = defaultdict(dict)
    for part in run.registry.parts_on(*run.corpora.in_paper(study)):
        beside = [m for other in run.registry.parts_on(part.dataset) for m in other.models]
        for model in part.models:
            for trained in _trained_for(model, part.models, beside):
                origins[f"{model.experiment}/{model.name}"] |= dict.fromkeys(trained.origins)
    listed = {name: list(found) for name, found in origins.items()}
    return (
        roles(run, study) | package(run) | {"titles": run.registry.titles(study), "origins": listed}
    )


def own_report(run: Run, corpus: str) -> Arguments:
    """The study of a user's corpus, and the role and the title of each of its models."""
    study = run.corpora.entries[corpus].study
    return roles(run, study) | {"corpus": corpus, "titles": run.registry.titles(study)}
