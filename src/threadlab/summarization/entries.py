"""The entries of the summarization study: its items, its protocol and its models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from threadlab.core.calls import Call
from threadlab.corpora.entries import Dataset
from threadlab.learning import files
from threadlab.learning.entries import (
    SEEDS_AT_ONCE,
    Model,
    Resources,
    Role,
    Shipped,
    Texts,
    candidate_models,
)
from threadlab.summarization.settings import CONTEXT, VECTOR_KINDS

if TYPE_CHECKING:
    from threadlab.registry.corpora import Corpora
    from threadlab.registry.settings import Settings

NETWORKS = {  # Name: its title, whether it has a convolution, and the features that it reads.
    "bilstm": ("BiLSTM", False, None),
    "cnn_bilstm": ("CNN-BiLSTM", True, None),
    "bilstm_features": ("BiLSTM + features", False, "features"),
    "cnn_bilstm_features": ("CNN-BiLSTM + features", True, "features"),
}
# The talk's best model. It runs on word2vec alone.
RESOLVED = {"bilstm_features_coreference": ("BiLSTM + features + coreference", False, "resolved")}
GROUPS = {
    "categories": "word categories",
    "previous_categories": "the previous sentence's categories",
    "dialogue_acts": "dialogue acts",
}


def items(settings: Settings, dataset: Dataset) -> Call:
    """Return the call that makes a data set's table of sentences."""
    return Call("summarization.items:make", needs={"tables": files.tables(dataset.corpus)})


def protocol(settings: Settings, dataset: Dataset) -> Call:
    """Return the call that makes the study's protocol for a data set."""
    options = {"dataset": dataset.name, "splits": settings.splits}
    return Call("summarization.protocol:Summarization", options, {"items": files.items(dataset)})


def models(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    """Yield the entry of every model on a data set, those of `main` in the order of the tables."""
    study = settings.summarization
    threshold = study.rankers.lexrank_threshold
    yield _untrained("majority", "Commoner label", "trivial")
    yield replace(_untrained("random", "Random order", "trivial"), seeds=study.rankers.random_seeds)
    yield _untrained("lead", "First sentences", "trivial")
    yield _untrained("longest", "Longest sentences", "trivial")
    yield _ranker("word_frequency", "Commonest words", "trivial")
    yield _ranker("sumbasic", "SumBasic, as in sumy", "replicated")
    yield _ranker("sumbasic_published", "SumBasic, as published", "replicated")
    yield _ranker("klsum", "KL-Sum, as in sumy", "replicated")
    yield _ranker("klsum_published", "KL-Sum, as published", "replicated")
    # It has a job to itself, so that a change of its threshold reruns no other ranker.
    lexrank = _untrained("lexrank", "LexRank", "replicated", threshold=threshold)
    yield replace(lexrank, part="lexrank")
    title, thresholds = "LexRank, tuned", study.rankers.tuned_thresholds
    yield _untrained("lexrank_tuned", title, "replicated", thresholds=thresholds)
    features = _svm(settings, study.features, [dataset])
    yield Model("svm_features", "SVM on the features", "replicated", features, rule="svm")
    for kind in VECTOR_KINDS:
        yield from _on_word_vectors(settings, dataset, kind)
    title = "Trained model chosen in the folds"
    yield Model("selected", title, "replicated", None, rule="extracts")
    yield from _candidates(settings, corpora, dataset)
    fit = Call("summarization.experiments.sentiment:fit")
    title = "Positive sentiment"
    yield Model(
        "positive_sentiment", title, "replicated", fit, 1, experiment="sentiment", rule="rankers"
    )
    if not corpora.is_own(dataset):
        yield from _ablation(settings, dataset)
        yield from _transfer(settings, corpora, dataset)
    if "linking" in dataset.experiments:
        yield from _linking(settings, dataset)


def word_vectors(settings: Settings, kind: str) -> str:
    """The file of word2vec or GloVe vectors: cut from the user's file, or else fitted."""
    how = "pretrained" if getattr(settings.summarization.vectors, kind) else "fitted"
    return f"summarization/{how}/{kind}.npz"


def _untrained(name: str, title: str, role: Role, **options: Any) -> Model:
    fit = Call(f"summarization.models.untrained:{name}", options)
    return Model(name, title, role, fit, rule="rankers")


def _ranker(name: str, title: str, role: Role) -> Model:
    fit = Call("summarization.models.untrained:ranker", {"name": name})
    return Model(name, title, role, fit, rule="rankers")


def _svm(
    settings: Settings,
    groups: Sequence[str],
    datasets: list[Dataset],
    kind: str | None = None,
    features: str = "features",
) -> Call:
    needs = {
        "features": [files.of(dataset, f"{features}.parquet") for dataset in datasets],
        "vectors": kind and word_vectors(settings, kind),
    }
    options = {"groups": list(groups), "settings": settings.summarization.svm}
    return Call("summarization.models.svm:fit", options, needs)


def _on_word_vectors(settings: Settings, dataset: Dataset, kind: str) -> Iterator[Model]:
    study = settings.summarization
    suffix, on = "" if kind == "word2vec" else f"_{kind}", VECTOR_KINDS[kind]
    svm = _svm(settings, ["vectors"], [dataset], kind)
    yield Model(f"svm_embeddings{suffix}", f"SVM on {on} vectors", "replicated", svm, rule="svm")
    networks = NETWORKS | RESOLVED if kind == "word2vec" else NETWORKS
    for name, (title, convolution, features) in networks.items() if dataset.networks else ():
        needs = {
            "features": files.of(dataset, f"{features or 'features'}.parquet"),
            "vectors": word_vectors(settings, kind),
        }
        groups = study.features if features else []
        options = {"convolution": convolution, "groups": groups, "settings": study.networks}
        yield Model(
            name + suffix,
            f"{title}, {on}",
            "replicated",
            Call("summarization.models.neural:fit", options, needs),
            study.networks.seeds,
            Resources(1500, 20, gpu=True),
            together=SEEDS_AT_ONCE,
            rule="networks",
            part=kind,
        )


def _candidates(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    beyond = settings.beyond
    options = {
        "forest": beyond.summarization.forest,
        "encoder": beyond.encoder,
        "stacking": beyond.stacking,
    }
    needs = {
        "features": files.of(dataset, "features.parquet"),
        "folders": {
            "vectors": corpora.vectors(dataset, "sentences"),
            **{name: corpora.vectors(dataset, name) for name in ("semantic", "deep")},
        },
        "sources": {
            other.name: files.items(other)
            for other in ([] if corpora.is_own(dataset) else corpora.in_paper("summarization"))
            if other.improved and other != dataset
        },
    }
    fits = {
        name: Call("summarization.beyond.improved:fit", options | {"inputs": inputs}, needs)
        for name, inputs in beyond.summarization.candidates.items()
    }
    if dataset.improved:
        yield from candidate_models(fits, "improved_summarizer", Resources(1500, 10))


def ablations(groups: Sequence[str]) -> dict[str, list[str]]:
    """Return the feature groups of each ablation, by its name.

    Each of `groups` is used alone, added to the word vectors, and removed from all the groups. The
    baselines are `vectors`, `all`, and `sentence_only`, which has no group that reads the context.
    """
    found = {"vectors": ["vectors"], "all": list(groups)}
    if sentence_only := [group for group in groups if group not in CONTEXT]:
        found["sentence_only"] = sentence_only
    for group in groups:
        found[f"alone_{group}"] = [group]
        found[f"added_{group}"] = ["vectors", group]
        found[f"removed_{group}"] = [other for other in groups if other != group]
    return found


def _ablation_title(name: str) -> str:
    how, _, group = name.partition("_")
    words = GROUPS.get(group, group)
    return {
        "vectors": "Word vectors alone",
        "all": "All the features",
        "sentence": "All but the context",
        "alone": f"Only {words}",
        "added": f"Vectors + {words}",
        "removed": f"All but {words}",
    }[how]


def _ablation(settings: Settings, dataset: Dataset) -> Iterator[Model]:
    for experiment, features in (("ablation", "features"), ("ablation_coreference", "resolved")):
        for name, groups in ablations(settings.summarization.features).items():
            yield Model(
                name,
                _ablation_title(name),
                "replicated",
                _svm(settings, groups, [dataset], "word2vec", features),
                resources=Resources(1000, 10),
                rule="ablation",
                part=experiment,
                experiment=experiment,
            )


def _transfer(settings: Settings, corpora: Corpora, dataset: Dataset) -> Iterator[Model]:
    datasets = corpora.in_paper("summarization")
    across = Call(
        "summarization.experiments.transfer:Transfer",
        {"dataset": dataset.name, "splits": settings.splits},
        {"items": {other.name: files.items(other) for other in datasets}},
    )
    for name, title, groups in (
        ("svm_features", "SVM on the features", settings.summarization.features),
        ("svm_embeddings", "SVM on word2vec vectors", ["vectors"]),
        ("svm_categories", "SVM on word categories", ["categories"]),
    ):
        yield Model(
            name,
            title,
            "replicated",
            _svm(settings, groups, datasets, "word2vec"),
            rule="transfer",
            experiment="transfer",
            protocol=across,
        )


def _linking(settings: Settings, dataset: Dataset) -> Iterator[Model]:
    encoder = settings.summarization.linking_encoder
    against_summaries = Call(
        "summarization.experiments.linking:Linking",
        {"dataset": dataset.name, "splits": settings.splits},
        {"items": files.items(dataset), "tables": files.tables(dataset.corpus)},
    )
    for name, title, options in (
        ("tfidf", "Similarity of words", {}),
        ("encoder", "Similarity of an encoder's vectors", {"settings": encoder}),
    ):
        yield Model(
            name,
            title,
            "replicated",
            Call(f"summarization.experiments.linking:{name}", options),
            resources=Resources(1500, 5, gpu=True),
            encoders=(encoder,),
            rule="linking",
            experiment="linking",
            protocol=against_summaries,
        )


def texts(settings: Settings) -> dict[str, Texts]:
    """Return each kind of text that is encoded for our own models, by name."""
    encoder, search = settings.beyond.encoder, settings.beyond.summarization
    return {
        "sentences": Texts(files.items, encoder),
        "semantic": Texts(files.items, search.semantic_encoder),
        "deep": Texts(files.items, search.deep_encoder),
        "turns": Texts(lambda d: files.tables(d.corpus), encoder, within="utterances.parquet"),
    }


def shipped(settings: Settings, corpora: Corpora, used: list[Dataset]) -> Shipped:
    """Return the entry of the shipped summarizer, which learns from the data sets `used`."""
    return Shipped({"vectors": "beyond/summarization/vectors/sentences"}, {}, {})
