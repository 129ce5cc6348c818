"""What the registry says about a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from threadlab.core.calls import Call
from threadlab.learning.stacking.settings import PORTABLE
from threadlab.text.settings import EncoderSettings

Role = Literal["trivial", "replicated", "extension", "user"]
ROLES: tuple[Role, ...] = ("trivial", "replicated", "extension", "user")


@dataclass(frozen=True)
class Resources:
    """What a job asks of a cluster."""

    memory_mb: int = 1000
    minutes: int = 5
    gpu: bool = False
    """True for every job that imports torch."""
    threads: int | None = 1
    """None is for a job that runs an encoder: it gets half of the cores, and at most eight."""


@dataclass(frozen=True)
class Model:
    """One model on one data set. Its rule, its place in tables and its tests follow from this."""

    name: str
    title: str
    """A few words that tell a reader what it is."""
    role: Role
    """`trivial` baselines and `replicated` models are the study's; an `extension` is ours."""
    fit: Call | None
    """Its function `fit(items, fold, seed)`, with its options and the files that it needs.

    None is for a model that is, in each fold, one chosen among others.
    """
    seeds: int = 1
    resources: Resources = Resources()
    encoders: tuple[EncoderSettings, ...] = ()
    """The pretrained encoders that it loads, which are fetched first."""

    rule: str = ""
    """The name of its Snakemake rule; by default, the study's name and the model's."""
    part: str = ""
    """Models of one rule share a job, and the work that they have in common, unless they name
    different parts."""
    experiment: str = "main"
    protocol: Call | None = None
    """The protocol of an experiment that does not follow the study's own."""
    among: str | None = None
    """For a model without `fit`: the experiment of its job whose best-validated model it is."""
    keeps: Literal["folds", "final"] | None = None
    """Store the model of each seed and fold; or store one more, trained on the whole data set."""
    side_table: str | None = None
    """The name of the side table that its scorer's notes go to."""


def candidate_models(
    candidates: dict[str, Call], rule: str, resources: Resources
) -> Iterator[Model]:
    """The entries for a study's candidates, by name, and for `improved`, the best of them."""
    for name, fit in candidates.items():
        keeps: Literal["final"] | None = "final" if name == PORTABLE else None
        title = f"A stack of {', '.join(fit.options['inputs'])}"
        yield Model(
            name, title, "extension", fit, 1, resources, rule=rule, experiment="beyond", keeps=keeps
        )
    title = "The stack that does best on the inner folds"
    yield Model("improved", title, "extension", None, 1, resources, rule=rule, among="beyond")
