"""Tables and figures of the summarization paper."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from threadlab.reporting import beyond, charts, standard_tables
from threadlab.reporting.exhibits import Chart, Entry, Number, Table, count
from threadlab.reporting.results import Results
from threadlab.summarization.settings import VECTOR_KINDS

SOURCE = Path(__file__).parent / "summarization.typ"
# The study's best weighted F for each topic.
PUBLISHED = {"argument_dialogues": 0.71, "gun_control": 0.74, "abortion": 0.67}
LABELLING = "The labels of argument_dialogues are model-labelled; those of bc3 are human."
METRICS = {
    "weighted_f1": "weighted F1",
    "f1_important": "F1 important",
    "balanced_accuracy": "balanced accuracy",
}
CATEGORIES_SHOWN = 8
QUESTIONS = {
    "ease": "More agreement against less: weighted F1",
    "ease_ranking": "More agreement against less: AUROC",
    "neighbours": "With the neighbours' scores against without: weighted F1",
}
QUESTIONS_CAPTION = f"The open questions. The two halves of a corpus are not paired. {LABELLING}"


def _corpora(results: Results) -> list[str]:
    return [*(dataset.name for dataset in results.datasets()), *results.parameters["topics"]]


def _short(corpus: str) -> str:
    return corpus.replace("argument_dialogues", "dialogues")


def _cell(results: Results, experiment: str, corpus: str, model: str, metric: str) -> Entry:
    best = (experiment, model, metric) == ("main", "selected", "weighted_f1")
    return results.score(
        experiment, corpus, model, metric, published=PUBLISHED.get(corpus) if best else None
    )


def _by_corpus(
    results: Results, experiment: str, name: str, caption: str, metrics: dict[str, str]
) -> Table:
    """Tabulate all `metrics` on the catalogue's corpora, and the first alone on a user's topics."""
    columns = [(dataset.name, metric) for dataset in results.datasets() for metric in metrics]
    columns += [(topic, next(iter(metrics))) for topic in results.parameters["topics"]]
    return Table(
        name,
        f"{caption} {LABELLING}",
        ["Model", *(f"{_short(corpus)}: {metrics[metric]}" for corpus, metric in columns)],
        [
            [
                model,
                *(_cell(results, experiment, corpus, model, metric) for corpus, metric in columns),
            ]
            for model in results.models(experiment, ["gold"])
        ],
    )


def statistics(results: Results) -> Table:
    """Tabulate the size of each corpus."""
    keys = ["conversations", "groups", "sentences", "important", "quoted"]
    rows: list[list[Entry]] = [
        [row["test"], *(count(row[key]) for key in keys), Number(row["words"], digits=1)]
        for row in results.table("statistics").to_dict("records")
    ]
    header = ["Corpus", *map(str.capitalize, keys), "Words a sentence"]
    return Table("statistics", f"The corpora. {LABELLING}", header, rows)


def _bars(results: Results) -> Figure:
    by_corpus = results.table("weights").groupby("test")
    figure, axes = charts.grid([str(corpus) for corpus, _ in by_corpus], 1.8)
    for panel, (_, rows) in zip(axes, by_corpus, strict=True):
        panel.bar_label(
            panel.bar(rows["weight"], rows["units"], color=charts.INK[0], width=0.6), size=7
        )
        panel.set(xticks=rows["weight"], xlabel="weight", ylabel="units")
        panel.margins(y=0.15)
    return figure


def weights(results: Results) -> Chart:
    """Draw the number of content units of each weight."""
    caption = (
        "Content units by weight, the number of human summaries that hold them. In bc3 a unit is "
        "an extracted sentence."
    )
    return Chart("weights", caption, _bars(results))


def deviations(results: Results) -> Table:
    """Tabulate where this replication departs from the study."""
    vectors, topics = results.parameters["vectors"], ", ".join(results.parameters["topics"])
    sources = (
        f"{kind} {'from a file' if vectors[kind] else 'fitted on forum text'}"
        for kind in VECTOR_KINDS
    )
    return standard_tables.deviations(
        (
            "People linked content units to sentences",
            "A language model did, in three passes; BC3's human extracts are the check",
            "The study's links are not public",
        ),
        (
            "Important: the units of a sentence average a high weight",
            "Important: it expresses any unit of high weight",
            "Only those units were linked",
        ),
        (
            "Three topics",
            f"Gay marriage, e-mail{f', and {topics}' if topics else ''}",
            "The other topics are not public",
        ),
        (
            "Pretrained word2vec and GloVe",
            "; ".join(sources),
            "The releases are not pinned; a user can name them",
        ),
        standard_tables.lexicon(results),
        (
            "Stanford's coreference resolver",
            "Rules for third-person pronouns, whose accuracy we have not measured",
            "The rules need no Java",
        ),
        (
            "Its readability and sentiment scores",
            "Seven formulas with the sentence's length, and VADER",
            "The talk does not say which",
        ),
        (
            "Its test sets and tuning",
            "Cross-validation by thread, with all tuning inside each training side",
            "Theirs were not available to us",
        ),
    )


def main(results: Results) -> Table:
    """Tabulate every model under the study's protocol."""
    caption = (
        "The study's protocol: classifiers are thresholded, while the rankers, random, lead and "
        "longest are cut at the gold length. The published figure rests on other labels, and is "
        "not comparable."
    )
    return _by_corpus(results, "main", "main", caption, METRICS)


def gold_length(results: Results) -> Table:
    """Tabulate every model when it is cut at the gold length."""
    return _by_corpus(
        results, "gold_length", "gold-length", "Every model cut at the gold length.", METRICS
    )


def comparison(results: Results) -> Chart:
    """Draw every model's weighted F1 under both protocols."""
    models = results.models("main")
    protocols = {"main": "the study's protocol", "gold_length": "at the gold length"}
    panels = {
        corpus: {
            name: [_cell(results, experiment, corpus, model, "weighted_f1") for model in models]
            for experiment, name in protocols.items()
        }
        for corpus in _corpora(results)
    }
    caption = f"Weighted F1 under both protocols, with intervals. {LABELLING}"
    return Chart("comparison", caption, charts.dots(models, panels, "weighted F1"))


def unquoted(results: Results) -> Table:
    """Tabulate the scores on `bc3` without its quoted sentences."""
    rows = [
        [model, *(results.score("unquoted", "bc3", model, metric) for metric in METRICS)]
        for model in results.models("unquoted")
        if not model.endswith("_glove")
    ]
    caption = "The same predictions on bc3, scored without its quoted sentences."
    return Table("unquoted", caption, ["Model", *METRICS.values()], rows)


def ablation(results: Results) -> Table:
    """Tabulate the SVM with each feature group alone, added and removed."""
    groups = results.parameters["features"]
    order = ["all", "sentence_only", "vectors"]
    order += [f"{how}_{group}" for how in ("alone", "added", "removed") for group in groups]
    experiments = {"ablation": "", "ablation_coreference": ", resolved"}
    columns = [(corpus, experiment) for corpus in _corpora(results) for experiment in experiments]
    return Table(
        "ablation",
        "The SVM's weighted F1 with each group alone, added to the word vectors, and removed "
        f"from all the groups; with pronouns as they are, and resolved. {LABELLING}",
        ["Features", *(_short(corpus) + experiments[experiment] for corpus, experiment in columns)],
        [
            [model, *(results.score(e, corpus, model, "weighted_f1") for corpus, e in columns)]
            for model in results.models("ablation", order)
        ],
    )


def categories(results: Results) -> Table:
    """Tabulate the word categories that most mark a sentence as important or unimportant."""
    rows = []
    for corpus, weights in results.table("categories").groupby("corpus", sort=False):
        ranked = weights.sort_values("weight", ascending=False, kind="stable")["category"]
        ends: Sequence[Sequence[str]] = [list(ranked), list(ranked[::-1])]
        rows.append([str(corpus), *(", ".join(end[:CATEGORIES_SHOWN]) for end in ends)])
    caption = f"The heaviest categories of an SVM on categories alone. {LABELLING}"
    return Table("categories", caption, ["Corpus", "Important", "Unimportant"], rows, [0, 1, 1])


def transfer(results: Results) -> Table:
    """Tabulate the SVMs that are trained on one corpus and tested on another."""
    within = {
        "svm_features": "all",
        "svm_embeddings": "vectors",
        "svm_categories": "alone_categories",
    }
    rows = [
        [
            f"{_short(train)} → {_short(test)}",
            model,
            results.score("ablation", test, same, "weighted_f1"),
            *(
                results.score(e, (train, test), model, "weighted_f1")
                for e in ("transfer", "transfer_gold_length")
            ),
            results.score("gold_length", test, "longest", "weighted_f1"),
        ]
        for train in _corpora(results)
        for test in _corpora(results)
        for model, same in within.items()
        if train != test
    ]
    header = [
        "Train → test",
        "Model",
        "Within the test corpus",
        "Across",
        "Across, gold length",
        "longest",
    ]
    return Table(
        "transfer", f"Transfer between the corpora: weighted F1. {LABELLING}", header, rows
    )


def extracts(results: Results) -> Table:
    """Tabulate the pyramid and ROUGE scores of the extracts."""
    metrics = {
        "both_speakers": "both speakers",
        "pyramid": "pyramid",
        "rouge_1": "ROUGE-1",
        "rouge_2": "ROUGE-2",
    }
    caption = (
        "The extracts at the gold length; gold is the labelled extract itself. ROUGE is F1 "
        "against the human summaries, and owes only the length to the labels. The pyramid score "
        "is the share of the linked units' weight that is covered."
    )
    return _by_corpus(results, "extracts", "extracts", caption, metrics)


def linking(results: Results) -> Table:
    """Tabulate how well similarity finds the sentences that people linked to their summaries."""
    rows = [
        [model, *(results.score("linking", "bc3", model, metric) for metric in ("kappa", "f1"))]
        for model in results.models("linking")
    ]
    caption = "Finding by similarity the sentences that a person linked to their summary, on bc3."
    return Table("linking", caption, ["Similarity", "κ", "F1"], rows)


def facts(results: Results) -> dict[str, str]:
    """Return the values that the paper's prose quotes, by name."""
    published = f"{PUBLISHED['argument_dialogues']:.2f}"
    return {"published": published} | beyond.facts(results, list(QUESTIONS))


EXHIBITS = [
    statistics,
    weights,
    deviations,
    main,
    gold_length,
    comparison,
    unquoted,
    ablation,
    categories,
    transfer,
    extracts,
    linking,
    partial(standard_tables.verdicts, note=f" {LABELLING}"),
    partial(beyond.improved, note=f" {LABELLING}"),
    beyond.candidates,
    partial(beyond.questions, caption=QUESTIONS_CAPTION, asked=QUESTIONS),
]
