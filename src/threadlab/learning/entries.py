"""A model's entry: all that the workflow, the papers and the tests need to know about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from threadlab.core.calls import Call
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.stacking.settings import PORTABLE

Role = Literal["trivial", "replicated", "extension", "user"]
ROLES: tuple[Role, ...] = ("trivial", "replicated", "extension", "user")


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

    rule: str = ""
    """The name of its Snakemake rule; by default, the study's name and the model's."""
    part: str = ""
    """The name of its job within its rule.

    Models with the same rule and part share one job, and so share the work that they have in
    common. By default it is the rule's name.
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
