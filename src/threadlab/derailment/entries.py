"""The entries of the derailment study: its items, its protocol and its models."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from threadlab.core.calls import Call
from threadlab.corpora.entries import Dataset
from threadlab.derailment.settings import Architecture, Recipe, Regression
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning import files
from threadlab.learning.entries import (
    SEEDS_AT_ONCE,
    Arguments,
    Model,
    Resources,
    Role,
    Shipped,
    Texts,
    candidate_models,
    loop_arguments,
)
from threadlab.learning.stacking.settings import ELSEWHERE, PORTABLE

if TYPE_CHECKING:
    from threadlab.registry.corpora import Corpora
    from threadlab.registry.settings import Settings
    from threadlab.running.run import Run

UNLABELLED = Dataset(files.UNLABELLED, study="derailment")
THREAD_CORPORA = ("wiki_trees", "iac")  # The unlabelled threads are drawn from these.
HOSTILITY = "iac_tone"  # The one source of tone that the paper's models read.


def items(settings: Settings, dataset: Dataset) -> Call:
    """Return the call that makes a data set's table of conversations."""
    needs = {"tables": [files.tables(corpus) for corpus in dataset.corpora]}
    return Call("derailment.items:make", {"cut": dataset.cut and Call(dataset.cut)}, needs)


def protocol(settings: Settings, dataset: Dataset) -> Call:
    """Return the call that makes the study's protocol for a data set."""
    options = {
        "dataset": dataset.name,
        "splits": settings.splits,
        "trained_on": dataset.trained_on,
        "cross_fits_threshold": dataset.cross_fits_threshold,
    }
    return Call("derailment.protocol:Derailment", options, {"items": files.items(dataset)})


def models(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    """Yield the entry of every model on a data set, those of `main` in the order of the tables."""
    study = settings.derailment
    yield _baseline("majority", "Commoner outcome", "trivial")
    yield _baseline("random", "Coin toss", "trivial", study.baselines.random_seeds)

    def linear(name: str, title: str, role: Role, **options: Any) -> Iterator[Model]:
        def variant(on_prefixes: bool) -> Model:
            how = Regression(regularisation=study.baselines.regularisation, on_prefixes=on_prefixes)
            return _baseline(name, title, role, options={"how": how, **options})

        return _trained_both_ways(variant)

    yield from linear("length", "Length", "trivial")
    yield from linear("bag_of_words", "Bag of words", "replicated")
    types = study.baselines.prompt_types
    yield from linear("handcrafted", "Hand-crafted features", "replicated", prompt_types=types)
    yield from _trained_both_ways(partial(_craft, settings, dataset))
    yield from _hierarchical(settings, dataset)
    yield from _candidates(settings, corpora, dataset)


def _trained_both_ways(variant: Callable[[bool], Model]) -> Iterator[Model]:
    """Yield a baseline trained on whole contexts and on prefixes, and the choice between the two.

    `variant` makes the entry, given whether it trains on prefixes. Validation data chooses.
    """
    plain = variant(False)
    names = f"{plain.name}_contexts", f"{plain.name}_prefixes"
    for name, model in zip(names, (plain, variant(True)), strict=True):
        yield replace(model, name=name, experiment="training", keeps=None)
    yield replace(plain, fit=None, among="training", candidates=names)


def _seeds(settings: Settings, dataset: Dataset, seeds: int) -> int:
    """Return `seeds`, or fewer on a data set that is only a check on the claims."""
    checks = settings.derailment.checks
    return min(seeds, checks.seeds) if dataset.name in checks.tests else seeds


def _craft(settings: Settings, dataset: Dataset, on_prefixes: bool) -> Model:
    craft = settings.derailment.craft
    return Model(
        "craft",
        "CRAFT",
        "replicated",
        Call(
            "derailment.models.craft:fit",
            {"settings": craft, "on_prefixes": on_prefixes},
            {"pretrained": files.of(pretraining_source(dataset), "craft/pretrained.safetensors")},
        ),
        _seeds(settings, dataset, craft.seeds),
        Resources(1500, 120, gpu=True),
        pretraining=("pretrain_craft", "derailment.models.craft"),
        rule="craft",
        keeps="folds",
    )


def pretraining_source(dataset: Dataset) -> Dataset:
    """Return the data set on which the models for `dataset` are pretrained."""
    return dataset if dataset.pretrains else UNLABELLED


def views(settings: Settings) -> dict[str, tuple[EncoderSettings, bool]]:
    """Return each way to encode a conversation, by name, as a pair `(encoder, joined)`.

    If `joined`, each prefix is encoded as one text. Otherwise each comment is encoded alone.
    """
    study = settings.derailment
    encoder = study.hierarchical.encoder
    return {
        "comments": (encoder, False),
        "cut": (encoder.model_copy(update={"max_tokens": study.truncation.max_tokens}), False),
        "matched": (study.matched.encoder, False),
        "joined": (study.concatenation.encoder, True),
    }


def frozen_vectors(architecture: Architecture, dataset: Dataset, view: str) -> str | None:
    """The file of frozen vectors that a model reads; None if it trains some of its encoder."""
    return None if architecture.trainable_layers else files.of(dataset, f"{view}.safetensors")


def _baseline(
    name: str, title: str, role: Role, seeds: int = 1, options: dict[str, Any] | None = None
) -> Model:
    fit = Call(f"derailment.models.baselines:{name}", options or {})
    return Model(name, title, role, fit, seeds, Resources(2000, 5), rule="forecast_baselines")


def _hierarchical(settings: Settings, dataset: Dataset) -> Iterator[Model]:
    study = settings.derailment
    factors = {str(name): factor for name, factor in settings.seed_factors.items()}

    def condition(
        name: str,
        title: str,
        view: str = "comments",
        start: dict[str, str] | None = None,
        pretraining: str | None = None,
        recurrent: bool = False,
        **changes: Any,
    ) -> Model:
        """An entry whose recipe is `derailment.hierarchical` with some `changes`.

        It reads the vectors of one of the `views`. `start` names the folder with its first weights,
        and `pretraining` is the rule that makes that folder.
        """
        named = {"experiment": "main", "model": name, "alpha": study.alpha, "joined": False}
        recipe = Recipe.model_validate(dict(study.hierarchical) | named | changes)
        needs = {"vectors": frozen_vectors(recipe, dataset, view), **(start or {})}
        module, tunes = "recurrent" if recurrent else "hierarchical", bool(recipe.trainable_layers)
        # A trained encoder takes half a gigabyte. So only one seed's is kept, of the models of the
        # main comparison, unless the tuned model starts from them.
        large = tunes and dataset.name not in study.tuned.tests
        return Model(
            recipe.model,
            title,
            "extension" if recurrent else "replicated",
            Call(f"derailment.models.{module}:fit", {"recipe": recipe}, needs),
            _seeds(settings, dataset, recipe.seeds * factors.get(name, 1)),
            Resources(16000, 1440, gpu=True, threads=2) if tunes else Resources(1500, 30, gpu=True),
            encoders=(recipe.encoder,) if tunes else (),
            together=1 if tunes else SEEDS_AT_ONCE,
            pretraining=(pretraining, "derailment.models.structure") if pretraining else None,
            rule="recurrent" if recurrent else "forecaster",
            part=name,
            experiment=recipe.experiment,
            keeps="folds",
            stored_seeds=int(recipe.experiment == "main") if large else None,
        )

    def concatenation(on_prefixes: bool) -> Model:
        changes: dict[str, Any] = {"alpha": 0.0 if on_prefixes else None, "joined": True} | dict(
            study.concatenation
        )
        return condition("concatenation", "Joined context", "joined", **changes)

    source = pretraining_source(dataset)
    structure = {"pretrained": files.of(source, "structure")}
    yield from _trained_both_ways(concatenation)
    # With no α, a model learns from whole contexts alone. With α = 0 it learns from every prefix.
    yield condition("hierarchical_base", "Hierarchical: base", alpha=None)
    yield condition("hierarchical_multi", "Hierarchical: multi-task")
    yield condition(
        "hierarchical_full", "Hierarchical: full", start=structure, pretraining="pretrain_structure"
    )
    if study.matched != study.hierarchical:
        yield condition(
            "hierarchical_full_matched",
            "Full, on the joined context's encoder",
            "matched",
            {"pretrained": files.of(source, "matched_structure")},
            "pretrain_matched",
            **dict(study.matched),
        )
    if dataset.name in study.tuned.tests:
        yield condition(
            "hierarchical_full_tuned",
            "Full, with its encoder's top tuned",
            start={"trained": files.of(dataset, "models/hierarchical_full")},
            trainable_layers=study.tuned.layers,
            seeds=min(study.tuned.seeds, study.hierarchical.seeds),
            training=study.tuned.training,
        )
    swept = study.sweep.alphas if dataset.name in study.sweep.tests else []
    # α = 0 runs everywhere, since it separates prefix training from the distance task.
    for alpha in sorted({0.0, *swept} - {study.alpha}):
        title = f"The multi-task model at α = {alpha:g}"
        yield condition(f"alpha_{alpha:g}", title, experiment="alpha", alpha=alpha)
    if dataset.name in study.truncation.tests:
        shorter: dict[str, Any] = {
            "model": "hierarchical_multi",
            "encoder": views(settings)["cut"][0],
        }
        title = "The multi-task model on shortened comments"
        yield condition("cut", title, "cut", experiment="truncation", **shorter)
    title = "The multi-task model with a GRU over the comments"
    yield condition("gru", title, recurrent=True, experiment="recurrent")


def _candidates(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    beyond, candidates = settings.beyond, settings.beyond.derailment.candidates
    # The sources are the tested data set and one data set for each other training side. A user's
    # own data set learns from no other.
    sources: dict[str, Dataset] = {}
    for other in [dataset, *([] if corpora.is_own(dataset) else corpora.in_paper("derailment"))]:
        if other.improved:
            sources.setdefault(other.trained_on or other.name, other)
    read = {name for inputs in candidates.values() for name in inputs}
    frozen = sorted(read & {"comments", "joined"})
    options = {
        "borrowed": sorted(
            {n for inputs in candidates.values() if ELSEWHERE in inputs for n in inputs}
        ),
        "encoder": beyond.encoder,
        "stacking": beyond.stacking,
    }
    needs = {
        "comments": {s.name: files.of(s, "by_comment.parquet") for s in sources.values()},
        "vectors": corpora.vectors(dataset, "comments"),
        "frozen": {
            source.name: {view: files.of(source, f"{view}.safetensors") for view in frozen}
            for source in sources.values()
        },
        "agreement": f"beyond/derailment/agreement/{corpora.pool(dataset, 'comments')}.parquet",
        "tone": files.tone(HOSTILITY),
    }
    fits = {
        name: Call(
            "derailment.beyond.improved:fit",
            options | {"inputs": inputs, "portable": name == PORTABLE},
            needs,
        )
        for name, inputs in candidates.items()
    }
    if dataset.improved:
        reads = {"vectors": needs["vectors"], "members": needs["tone"]}
        title = "Hostility alone (ours)"
        hostility = Call("derailment.beyond.hostility:fit", {"source": HOSTILITY}, reads)
        yield Model("hostility", title, "extension", hostility, rule="hostility")
        yield from candidate_models(fits, "improved_forecaster", Resources(3000, 20))


def texts(settings: Settings) -> dict[str, Texts]:
    """Return each kind of text that is encoded for our own models, by name."""
    return {"comments": Texts(lambda d: files.of(d, "by_comment.parquet"), settings.beyond.encoder)}


def shipped(settings: Settings, corpora: Corpora, used: list[Dataset]) -> Shipped:
    """Return the entry of the shipped forecaster, which learns from the data sets `used`."""
    rated = (corpus for corpus in corpora.entries.values() if corpus.rates_tone)
    tones = {corpus.site: files.tone(corpus.name) for corpus in rated}
    copies = [dataset.name for dataset in used if dataset.trained_on]
    return Shipped(
        {"vectors": "beyond/derailment/vectors/comments", "tones": tones},
        {"false_alarms": settings.beyond.derailment.false_alarms},
        {"copies": copies, "checks": settings.derailment.checks.tests},
    )


# The rules in `workflow/rules/derailment.smk` name the functions below after `--entry`.


def unlabelled(run: Run) -> Arguments:
    """Return the function that gathers the threads to pretrain on."""
    needs = {
        **{corpus: files.tables(corpus) for corpus in THREAD_CORPORA},
        "labelled": list(map(files.tables, run.corpora.guarded("derailment"))),
    }
    options = {"settings": run.settings.derailment.threads, "seed": run.settings.splits.seed}
    return {"dataset": UNLABELLED.name, "make": Call("derailment.unlabelled:make", options, needs)}


def encoding(run: Run, dataset: str, view: str) -> Arguments:
    """Return how a data set is encoded in one of the `views`."""
    tuned, (encoder, joined) = run.settings.derailment.tuned, views(run.settings)[view]
    known = run.corpora.datasets
    tuned_on = {*tuned.tests, *(known[name].trained_on for name in tuned.tests if name in known)}
    tune = tuned.layers if view == "comments" and dataset in tuned_on else 0
    return {"encoder": encoder, "joined": joined, "tune": tune}


def pretraining(run: Run, dataset: str, view: str) -> Arguments:
    """Return the protocol and the model that pretrain on a data set's reply trees.

    The `view` is `comments` for the usual encoder, or `matched` for that of the joined context.
    """
    settings, study = run.settings, run.settings.derailment
    source = Dataset(dataset, study="derailment")
    hierarchical, experiment = study.matched, "pretraining_matched"
    seeds = hierarchical.seeds
    if view == "comments":
        hierarchical, experiment = study.hierarchical, "pretraining"
        seeds = hierarchical.seeds * settings.seed_factors.get("hierarchical_full", 1)
    parent_finding = Call(
        "derailment.models.structure:ParentFinding",
        {"dataset": dataset, "splits": settings.splits},
        {"items": files.items(source)},
    )
    architecture = hierarchical.model_dump(exclude={"seeds", "training"})
    fit = Call(
        "derailment.models.structure:fit",
        {"architecture": architecture, "training": study.pretraining},
        {"vectors": frozen_vectors(hierarchical, source, view)},
    )
    model = Model("structure", "", "replicated", fit, seeds, experiment=experiment, keeps="folds")
    together = 1 if hierarchical.trainable_layers else SEEDS_AT_ONCE
    return loop_arguments(parent_finding, [replace(model, together=together)])
