"""A model's entry: all that the workflow, the papers and the tests need to know about it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from threadlab.core.calls import Call
from threadlab.corpora.entries import Dataset
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.stacking.settings import PORTABLE

Role = Literal["trivial", "replicated", "extension", "user"]
ROLES: tuple[Role, ...] = ("trivial", "replicated", "extension", "user")
Arguments = dict[str, Any]
"""Keyword arguments for the function of a job."""
SEEDS_AT_ONCE = 10  # With more small networks in a group, each is no quicker on a CPU.
Origin = tuple[str, str]
"""The name of a rule, and that of the module that it runs, for a paper's links."""


@dataclass(frozen=True)
class Resources:
    """What a job asks of a cluster."""

    memory_mb: int = 1000
    minutes: int = 5
    """The time limit of the job."""
    gpu: bool = False
    """Whether the job asks for a GPU where the run has one. Every job that imports torch does."""
    threads: int | None = 1
    """The number of cores. None, for a job that runs an encoder, is half of them, up to eight."""


@dataclass(frozen=True)
class Model:
    """One model on one data set. Its rule, its place in tables and its tests follow from this."""

    name: str
    title: str
    """A few words that tell a reader what it is. Tables and figures show them for its name."""
    role: Role
    """`trivial` baselines and `replicated` models are the study's; an `extension` is ours."""
    fit: Call | None
    """Its function `fit(items, fold, seed)`, with its options and the files that it needs.

    None is for a model that is, in each fold, one chosen among others.
    """
    seeds: int = 1
    """The number of seeds with which it is trained in each fold."""
    resources: Resources = Resources()
    encoders: tuple[EncoderSettings, ...] = ()
    """The pretrained encoders that it loads, which are fetched first."""

    together: int = 1
    """The most seeds that are trained at once, if `fit` takes `seeds`."""
    pretraining: Origin | None = None
    """The rule and the module that make the weights from which it starts."""

    rule: str = "model"
    """The Snakemake rule that trains it. The rule `model` suits any entry."""
    part: str = ""
    """The name of its job within its rule.

    Models with the same rule and part share one job, and so share the work that they have in
    common. By default it is the rule's name or, under the rule `model`, the model's.
    """
    experiment: str = "main"
    """The experiment that its predictions belong to. `main` is the study's main comparison."""
    protocol: Call | None = None
    """The protocol of an experiment that does not follow the study's own."""
    among: str | None = None
    """For a model without `fit`, the experiment of its job among whose models it is chosen."""
    candidates: tuple[str, ...] = ()
    """The names of those models, if it is chosen among only some of the experiment's."""
    keeps: Literal["folds", "final"] | None = None
    """Which fitted models are stored, if any.

    `folds` stores that of each seed and fold, and `final` stores one more, trained on the whole
    data set.
    """
    stored_seeds: int | None = None
    """If `keeps` is `folds`, the number of seeds whose models are stored. None is all of them."""
    side_table: str | None = None
    """The name of the side table that its scorer's notes go to."""

    @property
    def origins(self) -> list[Origin]:
        """The rules and the modules that train it."""
        own = [(self.rule, self.fit.module)] if self.fit else []
        return [self.pretraining, *own] if self.pretraining else own


class Texts(NamedTuple):
    """One kind of text whose frozen vectors our own models read, such as a study's sentences."""

    table: Callable[[Dataset], str]
    """A function that gives the file or the folder with a data set's texts."""
    encoder: EncoderSettings
    column: str = "text"
    within: str = ""
    """The file in `table`, where that is a folder."""
    most: int | None = None
    """The number of each text's first pieces that are encoded, if not all."""


class Shipped(NamedTuple):
    """What is particular to a study's shipped model, in `STUDY/beyond/shipped.py`."""

    needs: Arguments
    """The files that its function `fit` reads."""
    options: Arguments
    """The options of that function."""
    protocol_options: Arguments
    """The options of its protocol `Families`."""


def loop_arguments(protocol: Call, models: Sequence[Model]) -> Arguments:
    """Return the arguments with which `learning.loop.run` fits and tests `models`."""
    arguments: Arguments = {"protocol": protocol, "trials": [], "choices": []}
    for model in models:
        if model.fit:
            fields = ("name", "fit", "experiment", "seeds", "together")
            arguments["trials"].append({field: getattr(model, field) for field in fields})
        if model.among:
            choice = {"name": model.name, "among": model.among, "candidates": model.candidates}
            arguments["choices"].append(choice)
        if model.keeps == "folds":
            arguments["stored_seeds"] = (
                model.seeds if model.stored_seeds is None else model.stored_seeds
            )
        if model.keeps == "final":
            arguments["export"] = model.name
    return arguments


def candidate_models(
    candidates: dict[str, Call], rule: str, resources: Resources
) -> Iterator[Model]:
    """Yield an entry for each of a study's `candidates`, and one for `improved`, their best."""
    for name, fit in candidates.items():
        keeps: Literal["final"] | None = "final" if name == PORTABLE else None
        title = f"A stack of {', '.join(fit.options['inputs'])}"
        yield Model(
            name, title, "extension", fit, 1, resources, rule=rule, experiment="beyond", keeps=keeps
        )
    title = "Our stacked model"
    yield Model("improved", title, "extension", None, 1, resources, rule=rule, among="beyond")
