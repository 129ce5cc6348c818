"""The entries of the agreement study: its items, its protocol and its models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from threadlab.agreement.beyond.settings import QUOTE_PIECES, SoftLabels
from threadlab.core.calls import Call
from threadlab.corpora.catalogue import BY_SIDES
from threadlab.corpora.entries import Dataset
from threadlab.learning import files
from threadlab.learning.entries import (
    Arguments,
    Model,
    Resources,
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

TITLES = {
    "ngram": "N-grams",
    "response": "The response's features",
    "structure": "Thread structure",
    "accommodation": "Accommodation",
    "structure_accommodation": "Structure + accommodation",
    "all": "All seven feature groups",
}
TREATMENTS = {
    "side_labels": "Trained on the side rule's labels",
    "corrected": "Trained with the suspect labels flipped",
    "pruned": "Trained without the suspect pairs",
    "stated_intent": "Trained on what the posters said that they meant",
}
STUDY_TESTS = ("iac", "awtp")  # The study tests on these, and on a model's own corpus.
NGRAMS = ["lexical/ngram", "lexical/opening"]


def items(settings: Settings, dataset: Dataset) -> Call:
    """Return the call that makes a data set's table of quote-response pairs."""
    options = {
        "band": settings.agreement.neutral_band,
        "splits": settings.splits,
        "cut": dataset.cut and Call(dataset.cut),
    }
    return Call("agreement.items:make", options, {"tables": files.tables(dataset.corpus)})


def protocol(
    settings: Settings, dataset: Dataset, tests: list[Dataset] | None = None, two_way: bool = False
) -> Call:
    """Return the call that makes the protocol: cross-validation on `dataset`, and other `tests`.

    With `two_way`, the pairs labelled *none* are left out of both training and testing.
    """
    others = [test for test in tests or [] if test != dataset]
    foreign = [files.items(test) for test in others if test.corpus != dataset.corpus]
    needs = {
        "items": files.items(dataset),
        "related": [files.items(test) for test in others if test.corpus == dataset.corpus],
        "foreign": foreign,
        "shared": files.SHARED_PAIRS if foreign else None,
    }
    options = {"dataset": dataset.name, "splits": settings.splits, "two_way": two_way}
    return Call("agreement.protocol:Agreement", options, needs)


def models(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    """Yield the entry of every model trained on a data set, those of `main` in table order."""
    in_paper = [] if corpora.is_own(dataset) else corpora.in_paper("agreement")
    alike = [test for test in in_paper if test.three_way == dataset.three_way]
    for model in _grid(settings, dataset, alike):
        yield replace(model, part="main", protocol=protocol(settings, dataset, alike))
    if dataset.improved:
        yield from _candidates(settings, corpora, dataset)
    for model in _grid(settings, dataset, in_paper) if in_paper else ():
        without_none = protocol(settings, dataset, in_paper, two_way=True)
        two_way = replace(model, experiment="two_way", part="two_way", protocol=without_none)
        yield replace(two_way, side_table=None)
    if "curve" in dataset.experiments:
        yield from _replication(settings, corpora, dataset)
    if "none_by_rule" in dataset.experiments and dataset.unrated:
        yield from _none_by_rule(settings, dataset, corpora.datasets[dataset.unrated])
    if "correction" in dataset.experiments:
        yield from _correction(settings, corpora, dataset)


def memory_mb(settings: Settings) -> int:
    """Return the memory, in MB, for a job that holds every agreement data set at once."""
    return 16000 if settings.agreement.abcd else 3000


def soft_labels(settings: Settings) -> SoftLabels:
    """Return the settings by which a rating becomes soft labels."""
    return SoftLabels(
        band=settings.agreement.neutral_band, softness=settings.beyond.agreement.softness
    )


def _logistic(
    settings: Settings, function: str, groups: list[str], datasets: list[Dataset], **more: Any
) -> Call:
    options = {"groups": groups, "settings": settings.agreement.classifier, **more}
    features = {dataset.name: files.of(dataset, "features.npz") for dataset in datasets}
    return Call(f"agreement.models.logistic:{function}", options, {"features": features})


def _grid(settings: Settings, dataset: Dataset, tests: list[Dataset]) -> Iterator[Model]:
    """The trivial baselines and the study's models, for a protocol with these `tests`."""
    study, datasets = settings.agreement, [dataset, *tests]
    resources, seeds = Resources(memory_mb(settings), 120), study.random_seeds
    for name, title, count, options in (
        ("majority", "Commonest label", 1, {}),
        ("random", "Random label", seeds, {}),
        ("length", "Length of the response", 1, {"settings": study.classifier}),
        ("none_rule", "Rule for none + coin toss", seeds, {}),
    ):
        fit = Call(f"agreement.models.baselines:{name}", options)
        yield Model(name, title, "trivial", fit, count, resources, rule="grid")
    fit = _logistic(settings, "after_rule", NGRAMS, datasets)
    title = "Rule for none + n-grams"
    yield Model("none_rule_ngram", title, "trivial", fit, 1, resources, rule="grid")
    for name, groups in study.models.items():
        title = TITLES.get(name, f"The feature groups {', '.join(groups)}")
        fit = _logistic(settings, "fit", groups, datasets, structure_optional=name == "all")
        yield Model(name, title, "replicated", fit, 1, resources, rule="grid")
    fit = _logistic(settings, "best", study.selectable, datasets)
    title = "Groups chosen in the folds"
    yield Model("best", title, "replicated", fit, 1, resources, rule="grid", side_table="selected")


def _replication(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    """The study's grid and its learning curves, under the replication's labelling.

    In that labelling, a rated data set also has its unrated replies to the root or to oneself.
    """
    tests = [corpora.datasets[name] for name in STUDY_TESTS]
    merged = {test.unrated: test.name for test in tests if test.unrated}
    tests += [corpora.datasets[name] for name in merged]
    rated = protocol(settings, dataset, tests)
    none_added = replace(rated, options={**rated.options, "merged": merged})
    for model in _grid(settings, dataset, tests):
        yield replace(model, experiment="none_added", part="none_added", protocol=none_added)
    curves = settings.agreement.curves
    for share in curves.shares:
        yield Model(
            f"share_{share:g}",
            f"Trained on {share:.0%} of the pairs",
            "replicated",
            _logistic(settings, "on_share", curves.groups, [dataset, *tests], share=share),
            curves.seeds if share < 1 else 1,
            Resources(memory_mb(settings), 60),
            rule="learning_curves",
            experiment="curve",
            protocol=none_added,
            side_table="sizes",
        )


def _none_by_rule(settings: Settings, dataset: Dataset, unrated: Dataset) -> Iterator[Model]:
    by_rule = Call(
        "agreement.experiments.sensitivity:NoneByRule",
        {"dataset": dataset.name, "splits": settings.splits},
        {"items": files.items(dataset), "unrated": files.items(unrated)},
    )
    for model in _grid(settings, dataset, [unrated]):
        if model.role == "trivial" or model.name in settings.agreement.sensitivity_models:
            yield replace(
                model,
                resources=Resources(2500, 10),
                rule="none_sensitivity",
                experiment="none_by_rule",
                protocol=by_rule,
            )


def _candidates(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    beyond, search = settings.beyond, settings.beyond.agreement
    in_paper = [] if corpora.is_own(dataset) else corpora.in_paper("agreement")
    sources = {s.name: files.items(s) for s in in_paper if s.lends and s != dataset}
    entailed = dataset.name in search.entailment.datasets
    options = {
        "soft": soft_labels(settings),
        "encoder": beyond.encoder,
        "stacking": beyond.stacking,
    }
    needs = {
        "tables": files.tables(dataset.corpus),
        "vectors": corpora.vectors(dataset, "responses"),
        "quotes": corpora.vectors(dataset, "quotes"),
        "sources": sources,
        "shared": files.SHARED_PAIRS if sources else None,
        "entailment": files.of(dataset, "entailment.parquet") if entailed else None,
    }

    def stack(inputs: Sequence[str], **more: Any) -> Call:
        return Call("agreement.beyond.improved:fit", options | {"inputs": inputs} | more, needs)

    rule, resources = "improved_agreement", Resources(3000, 20)
    fits = {
        name: stack(inputs, portable=name == PORTABLE) for name, inputs in search.candidates.items()
    }
    yield from candidate_models(fits, rule, resources)
    alone = [name for name in search.candidates[PORTABLE] if name != ELSEWHERE]
    if dataset.threaded:
        alone.append("thread")
    for experiment, share in (("adaptation", 1.0), ("scarce", search.scarce)) if sources else ():
        for name, title, inputs in (
            ("alone", "A stack of this corpus alone", alone),
            ("adapted", "A stack that also learns from the other corpora", [*alone, ELSEWHERE]),
        ):
            fit = stack(inputs, share=share)
            yield Model(
                name, title, "extension", fit, 1, resources, rule=rule, experiment=experiment
            )


def _correction(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    search = settings.beyond.agreement
    options = {
        "inputs": search.candidates[PORTABLE],
        "confidence": search.correction,
        "stacking": settings.beyond.stacking,
    }
    sided = protocol(settings, dataset, two_way=True)
    for name, title in TREATMENTS.items():
        yield Model(
            name,
            title,
            "extension",
            Call(
                "agreement.experiments.correction:fit",
                options | {"treatment": name},
                {"vectors": corpora.vectors(dataset, "responses")},
            ),
            resources=Resources(1500, 10),
            rule="correction",
            experiment="correction",
            protocol=replace(sided, function="agreement.experiments.correction:StatedIntent"),
            side_table="corrections",
        )


def texts(settings: Settings) -> dict[str, Texts]:
    """Return each kind of text that is encoded for our own models, by name."""
    return {
        "responses": Texts(files.items, settings.beyond.encoder, "response"),
        "quotes": Texts(files.items, settings.beyond.encoder, "quote", most=QUOTE_PIECES),
    }


def shipped(settings: Settings, corpora: Corpora, used: list[Dataset]) -> Shipped:
    """Return the entry of the shipped agreement model, which learns from the data sets `used`."""
    return Shipped(
        {
            "vectors": "beyond/agreement/vectors/responses",
            "quotes": "beyond/agreement/vectors/quotes",
        },
        {"soft": soft_labels(settings), "outright": settings.beyond.agreement.outright},
        {"sided": [d.name for d in used if corpora.entries[d.corpus].labelling == BY_SIDES]},
    )


# The rules in `workflow/rules/` name the functions below after `--entry`.


def corpora_of_pairs(run: Run) -> Arguments:
    """Return the corpus of each data set in the paper, with those of its unrated pairs."""
    names = (n for d in run.corpora.in_paper("agreement") for n in (d.name, d.unrated) if n)
    return {"corpora": {name: run.corpora.datasets[name].corpus for name in names}}


def entailment(run: Run, dataset: str) -> Arguments:
    """Return the protocol and the model of the attention head over the entailment model."""
    settings, module = run.settings, "agreement.beyond.entailment"
    usual = protocol(settings, run.corpora.datasets[dataset])
    options = {
        "settings": settings.beyond.agreement.entailment,
        "soft": soft_labels(settings),
        "stacking": settings.beyond.stacking,
    }
    model = Model("entailment", "", "extension", Call(f"{module}:fit", options))
    return loop_arguments(replace(usual, function=f"{module}:EveryPair"), [model])


def transfer(run: Run, study: str, pool: str) -> Arguments:
    """Return the settings with which the agreement model scores a pool of another study's texts."""
    return {
        "within": run.registry.pools(study)[pool][0].within,
        "inputs": run.settings.beyond.agreement.candidates[PORTABLE],
        "soft": soft_labels(run.settings),
    }
