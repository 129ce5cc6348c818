"""Every model of a run, gathered from the three studies and from the user's own entries."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from threadlab.agreement import entries as agreement
from threadlab.core.calls import Call
from threadlab.corpora.entries import STUDIES, Dataset
from threadlab.derailment import entries as derailment
from threadlab.errors import ThreadlabError
from threadlab.learning.entries import (
    ROLES,
    Arguments,
    Model,
    Resources,
    Role,
    Texts,
    loop_arguments,
)
from threadlab.registry.corpora import Corpora
from threadlab.registry.settings import Settings
from threadlab.summarization import entries as summarization

ENTRIES = {"summarization": summarization, "derailment": derailment, "agreement": agreement}


@dataclass(frozen=True)
class Part:
    """The models that one job trains on one data set."""

    dataset: Dataset
    name: str
    rule: str
    protocol: Call
    models: list[Model]

    @property
    def arguments(self) -> Arguments:
        """The arguments of `learning.loop.run` for this job."""
        return loop_arguments(self.protocol, self.models)

    @property
    def resources(self) -> Resources:
        """The most that any of its models asks for."""
        asked = [model.resources for model in self.models]
        return Resources(
            max(resources.memory_mb for resources in asked),
            max(resources.minutes for resources in asked),
            any(resources.gpu for resources in asked),
            max((resources.threads for resources in asked), key=lambda threads: threads or 99),
        )


def _clash(part: Part, model: Model) -> bool:
    """Whether `model` would write to a file that another model of `part` writes to."""
    return any(
        (model.keeps and model.keeps == other.keeps)
        or (model.side_table and other.side_table not in (None, model.side_table))
        for other in part.models
    )


def users_fit(study: str) -> str:
    """The import string of the function that makes a model of a user's `predict`."""
    return f"{study}.models.user:fit"


class Registry:
    """The corpora and the models of a run with some settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.corpora = settings, Corpora(settings)

    def items(self, dataset: Dataset) -> Call:
        """The call that makes a data set's table of items from validated tables."""
        make: Call = ENTRIES[dataset.study].items(self.settings, dataset)
        return make

    def protocol(self, dataset: Dataset) -> Call:
        """The call that makes the study's protocol for a data set."""
        make: Call = ENTRIES[dataset.study].protocol(self.settings, dataset)
        return make

    def _users_models(self, dataset: Dataset) -> Iterator[Model]:
        for name, entry in self.settings.own.models.items():
            if entry.study == dataset.study and dataset.three_way:
                yield Model(
                    name,
                    f"{name}, from {Path(entry.file).name}",
                    "user",
                    Call(users_fit(entry.study), needs={"predict": Path(entry.file)}),
                    resources=Resources(4000, 60, gpu=True),
                    part=f"own_{name}",
                )

    def models(self, dataset: Dataset) -> list[Model]:
        """The entry of each model that is trained on a data set, with its part named."""
        built_in = ENTRIES[dataset.study].models(self.settings, self.corpora, dataset)
        models = [*built_in, *self._users_models(dataset)] if dataset.trains else []
        for (_, name), count in Counter((m.experiment, m.name) for m in models).items():
            if count > 1:
                raise ThreadlabError(
                    f"Two {dataset.study} models are named {name}: a built-in model has this "
                    "name, or one in agreement.models. Choose another."
                )
        return [
            replace(m, part=m.part or (m.name if m.rule == "model" else m.rule)) for m in models
        ]

    @cached_property
    def parts(self) -> list[Part]:
        """Every job that makes predictions."""
        found: dict[tuple[str, str], Part] = {}
        for dataset in (d for study in STUDIES for d in self.corpora.in_run(study)):
            for model in self.models(dataset):
                protocol = model.protocol or self.protocol(dataset)
                new = Part(dataset, model.part, model.rule, protocol, [])
                part = found.setdefault((dataset.name, model.part), new)
                if (part.rule, part.protocol) != (model.rule, protocol) or _clash(part, model):
                    raise ThreadlabError(
                        f"{model.name} cannot share the job {part.name}, which has another rule "
                        "or protocol, or already stores a model or a side table: give its "
                        "entry a rule or a part of its own."
                    )
                part.models.append(model)
        return list(found.values())

    def part(self, dataset: str, name: str) -> Part:
        """Return the job of this `name` on a data set."""
        return {(part.dataset.name, part.name): part for part in self.parts}[dataset, name]

    def pools(self, study: str) -> dict[str, tuple[Texts, list[Dataset]]]:
        """Return, for each job that encodes a study's texts, their kind and their data sets."""
        found: dict[str, tuple[Texts, list[Dataset]]] = {}
        for kind, texts in ENTRIES[study].texts(self.settings).items():
            for dataset in (d for d in self.corpora.in_run(study) if d.teaches):
                found.setdefault(self.corpora.pool(dataset, kind), (texts, []))[1].append(dataset)
        return found

    def parts_on(self, *datasets: Dataset) -> list[Part]:
        """Return the parts, one for each job, whose models are trained on any of `datasets`."""
        return [part for dataset in datasets for part in self.parts if part.dataset == dataset]

    def main_models(self, study: str) -> list[Model]:
        """One entry for each model of a study's main comparison, in the order of its tables."""
        found: dict[str, Model] = {}
        for dataset in self.corpora.in_run(study):
            for model in self.models(dataset):
                if model.experiment == "main":
                    found.setdefault(model.name, model)
        return sorted(found.values(), key=lambda model: ROLES.index(model.role))

    def roles(self, study: str) -> dict[str, Role]:
        """The role of each of `main_models`, by name."""
        return {model.name: model.role for model in self.main_models(study)}

    def titles(self, study: str) -> dict[str, str]:
        """The title of every model of a study, by `experiment/name`."""
        models = (m for part in self.parts if part.dataset.study == study for m in part.models)
        return {f"{model.experiment}/{model.name}": model.title for model in models}
