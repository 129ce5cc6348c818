"""Tables and figures of the summarization paper."""

import math
from collections.abc import Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from threadlab.corpora.catalogue import DATASETS
from threadlab.learning.entries import Origin
from threadlab.reporting import beyond, charts, names, standard_tables, verdict_exhibits
from threadlab.reporting.error_counts import errors_by_band
from threadlab.reporting.exhibits import Chart, Entry, Named, Number, Table, count, with_best
from threadlab.reporting.results import Results
from threadlab.summarization.scoring import METRICS, SHORT
from threadlab.summarization.settings import VECTOR_KINDS

# The study's best weighted F for each topic.
PUBLISHED = {"argument_dialogues": 0.71, "gun_control": 0.74, "abortion": 0.67}
LABELLING = "The dialogues are model-labelled; BC3's labels are human."
TOPICS = ["argument_dialogues", "gun_control", "abortion"]
LENGTHS = {  # The bands of the analysis of errors, in words.
    f"1 to {SHORT}": (0, SHORT),
    f"{SHORT + 1} to 12": (SHORT + 1, 12),
    "13 to 20": (13, 20),
    "21 or more": (21, math.inf),
}
TITLES = {"extracts/gold": "The labelled extract"}
# The makers of the experiments that have no entries.
SIDE_TABLES: dict[str, list[Origin]] = {
    "categories": [("category_weights", "summarization.experiments.categories")],
    "measures": [
        ("extracts", "summarization.experiments.extracts"),
        ("dialogue_acts", "summarization.dialogue_acts"),
        ("pronouns", "summarization.experiments.pronouns"),
    ],
    "threads": [("thread_agreement", "summarization.experiments.thread_agreement")],
    "statistics": [("describe_dialogues", "summarization.descriptions")],
    "weights": [("describe_dialogues", "summarization.descriptions")],
    "quoted": [("describe_dialogues", "summarization.descriptions")],
}
ORIGINS: dict[str, list[Origin]] = {"pronouns": [("pronouns", "summarization.coreference")]}
CATEGORIES_SHOWN = 8
SUMMARIZED = ("argument_dialogues", "bc3")  # These have human summaries and pyramids.
QUESTIONS = {
    "ease": "More agreement against less: weighted F1",
    "ease_ranking": "More agreement against less: AUROC",
    "neighbours": "With the neighbours' scores against without: weighted F1",
}
QUESTIONS_CAPTION = f"The open questions. The two halves of a corpus are not paired. {LABELLING}"


def _corpora(results: Results) -> list[str]:
    listed = [*(dataset.name for dataset in results.datasets()), *results.parameters["topics"]]
    return list(map(names.corpus, dict.fromkeys(listed)))


def _by_corpus(results: Results, experiment: str, metric: str, name: str, caption: str) -> Table:
    """Tabulate one metric with a row for each model and a column for each corpus."""

    def cell(corpus: str, model: str) -> Entry:
        best = (experiment, model, metric) == ("main", "selected", "weighted_f1")
        published = PUBLISHED.get(corpus) if best else None
        return results.score(experiment, corpus, model, metric, published=published)

    corpora = _corpora(results)
    rows = [[m, *(cell(corpus, m) for corpus in corpora)] for m in results.models(experiment)]
    return with_best(Table(name, f"{caption} {LABELLING}", ["Model", *corpora], rows))


def _by_metric(
    results: Results, experiment: str, metrics: dict[str, str], corpora: Sequence[str]
) -> list[list[Entry]]:
    """Return a row for each corpus and model that was run, with a cell for each of `metrics`."""
    return [
        [corpus, model, *cells]
        for corpus in corpora
        for model in results.models(experiment, ["gold"])
        for cells in [[results.score(experiment, corpus, model, metric) for metric in metrics]]
        if isinstance(cells[0], Number)
    ]


def statistics(results: Results) -> Table:
    """Tabulate the size of each corpus."""
    keys = ["conversations", "groups", "sentences", "important", "quoted"]
    rows: list[list[Entry]] = [
        [
            names.corpus(row["test"]),
            *(count(row[key]) for key in keys),
            Number(row["words"], digits=1),
        ]
        for row in results.table("statistics").to_dict("records")
    ]
    header = ["Corpus", *map(str.capitalize, keys), "Words a sentence"]
    return Table(
        "statistics",
        "The corpora. A group is a forum thread or an e-mail thread, and stays within one fold. "
        + LABELLING,
        header,
        rows,
    )


def _bars(units: pd.DataFrame) -> Figure:
    by_corpus = units.groupby("test")
    figure, axes = charts.grid(
        [names.corpus(str(corpus)) for corpus, _ in by_corpus], 1.5, sharey=True
    )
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
        "Content units by weight, the number of human summaries that hold them. In BC3 a unit is "
        "an extracted sentence."
    )
    units = results.table("weights").query("test in @SUMMARIZED")
    return Chart("weights", caption, _bars(units), units)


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
            "Its gay-marriage dialogues; and on gun control and abortion, dialogues that we drew "
            "from its forum, wholly model-labelled"
            + (f". The user supplied {topics}" if topics else ""),
            "The other topics are not public",
        ),
        (
            "Pretrained word2vec and GloVe",
            "; ".join(sources),
            "They were not available to us; a user can supply them",
        ),
        (
            "SumBasic and KL-Sum",
            "Each both as published and as the package sumy has it",
            "The two differ, and the talk does not say which it used",
        ),
        standard_tables.lexicon(results),
        (
            "Stanford's coreference resolver",
            "Rules of salience for third-person pronouns",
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
        "Weighted F1 under the study's protocol: classifiers are thresholded, while the rankers "
        "and the trivial orders are cut at the gold length. The published figures rest on other "
        "labels, and are not comparable. No network is trained on the relabelled dialogues."
    )
    return _by_corpus(results, "main", "weighted_f1", "main", caption)


def gold_length(results: Results) -> Table:
    """Tabulate every model when it is cut at the gold length."""
    caption = "Weighted F1 with every model cut at the gold length."
    return _by_corpus(results, "gold_length", "weighted_f1", "gold-length", caption)


def ranking(results: Results) -> Table:
    """Tabulate how well every model orders the sentences of a conversation."""
    caption = "AUROC within a conversation, as a mean over conversations. One half is chance."
    return _by_corpus(results, "gold_length", "auroc_within", "ranking", caption)


def other_metric(results: Results, metric: str) -> Table:
    """Tabulate a metric other than weighted F1."""
    caption = f"{names.metric(metric).title_text} under the study's protocol, over all sentences."
    return _by_corpus(results, "main", metric, metric.replace("_", "-"), caption)


def comparison(results: Results) -> Chart:
    """Draw every model's weighted F1 under both protocols."""
    models = results.models("main")
    protocols = {"main": "the study's protocol", "gold_length": "at the gold length"}
    panels = {
        corpus: {
            name: [results.score(experiment, corpus, model, "weighted_f1") for model in models]
            for experiment, name in protocols.items()
        }
        for corpus in _corpora(results)
        if corpus not in DATASETS or DATASETS[corpus].networks
    }
    chance = {corpus: results.chance("gold_length", corpus, "weighted_f1") for corpus in panels}
    caption = (
        "Weighted F1 under both protocols, with intervals. Chance is a random order that is cut at "
        f"the gold length. {LABELLING}"
    )
    return Chart("comparison", caption, charts.dots(models, panels, "weighted F1", chance))


def unquoted(results: Results) -> Table:
    """Tabulate the scores on `bc3` without its quoted sentences."""
    rows = [
        [model, *(results.score("unquoted", "bc3", model, metric) for metric in METRICS)]
        for model in results.models("unquoted")
        if not model.endswith("_glove")
    ]
    caption = "The same predictions on BC3, scored without its quoted sentences."
    return with_best(Table("unquoted", caption, ["Model", *map(names.metric, METRICS)], rows))


def ablation(results: Results, resolved: bool) -> Table:
    """Tabulate the SVM with each feature group alone, added and removed."""
    groups = results.parameters["features"]
    order = ["all", "sentence_only", "vectors"]
    order += [f"{how}_{group}" for how in ("alone", "added", "removed") for group in groups]
    experiment, corpora = "ablation_coreference" if resolved else "ablation", _corpora(results)
    table = Table(
        experiment.replace("_", "-"),
        "The SVM's weighted F1 with each group alone, added to the word vectors, and removed from "
        f"all the groups, with pronouns {'resolved' if resolved else 'as they are'}. {LABELLING}",
        ["Features", *corpora],
        [
            [model, *(results.score(experiment, c, model, "weighted_f1") for c in corpora)]
            for model in results.models(experiment, order)
        ],
    )
    return with_best(table)


def sentiment(results: Results) -> Table:
    """Tabulate what positive sentiment says of importance, and how it goes with length."""
    columns = {
        "positive_short": "Positive: short",
        "positive_long": "Positive: longer",
        "auroc": "AUROC",
        "weight": "Weight alone",
        "weight_given_length": "Weight beside length",
    }
    return Table(
        "sentiment",
        f"The mean share of positive words in sentences of at most {SHORT} words and in longer "
        "ones; and that share as a sign of importance. A weight is the change in the log-odds for "
        f"one standard deviation, in a logistic regression. {LABELLING}",
        ["Corpus", *columns.values()],
        [
            [c, *(results.score("sentiment", c, "positive_sentiment", m) for m in columns)]
            for c in _corpora(results)
        ],
    )


def categories(results: Results) -> Table:
    """Tabulate the word categories that most mark a sentence as important or unimportant."""
    rows = []
    for corpus, weights in results.table("categories").groupby("corpus", sort=False):
        ranked = weights.sort_values("weight", ascending=False, kind="stable")["category"]
        ends: Sequence[Sequence[str]] = [list(ranked), list(ranked[::-1])]
        rows.append(
            [
                names.corpus(str(corpus)),
                *(
                    Named(listed, listed.replace("_", " "))
                    for end in ends
                    for listed in [", ".join(end[:CATEGORIES_SHOWN])]
                ),
            ]
        )
    caption = f"The heaviest categories of an SVM on categories alone. {LABELLING}"
    return Table("categories", caption, ["Corpus", "Important", "Unimportant"], rows, [0, 1, 1])


def transfer(results: Results) -> Table:
    """Tabulate the SVMs that are trained on one corpus and tested on another."""
    within = {
        "svm_features": "all",
        "svm_embeddings": "vectors",
        "svm_categories": "alone_categories",
    }
    corpora = _corpora(results)

    def cell(model: str, train: str, test: str) -> Entry:
        if train == test:
            return results.score("ablation", test, within[model], "weighted_f1", mark="*")
        return results.score("transfer", (train, test), model, "weighted_f1")

    table = Table(
        "transfer",
        "Transfer: weighted F1 by test corpus. A star marks cross-validation within a corpus. The "
        "two labellings of gay marriage share their sentences, so neither is tested on the other. "
        + LABELLING,
        ["Model", "Trained on", *corpora],
        [
            [
                results.model(model, "transfer"),
                train,
                *(cell(model, train, test) for test in corpora),
            ]
            for model in within
            for train in corpora
        ],
    )
    return with_best(table, blocks=True)


def extracts(results: Results) -> Table:
    """Tabulate the pyramid and ROUGE scores of the extracts."""
    metrics = {
        "both_speakers": "both speakers",
        "pyramid": "pyramid",
        "rouge_1": "ROUGE-1",
        "rouge_2": "ROUGE-2",
    }
    caption = (
        "The extracts at the gold length. ROUGE is F1 against the human summaries, and owes only "
        "the length to the labels. The pyramid score is the share of the linked units' weight that "
        "is covered."
    )
    summarized = [corpus for corpus in _corpora(results) if corpus in SUMMARIZED]
    rows = _by_metric(results, "extracts", metrics, summarized)
    header = ["Corpus", "Model", *metrics.values()]
    table = Table("extracts", f"{caption} {LABELLING}", header, rows)
    return with_best(table, blocks=True, skip=["both speakers"])


def linking(results: Results) -> Table:
    """Tabulate how well similarity finds the sentences that people linked to their summaries."""
    rows = [
        [
            model,
            *(
                results.score("linking", "bc3", model, metric)
                for metric in ("kappa", "f1", "auroc")
            ),
        ]
        for model in results.models("linking")
    ]
    caption = "Finding by similarity the sentences that a person linked to their summary, on BC3."
    return with_best(Table("linking", caption, ["Similarity", "κ", "F1", "AUROC"], rows))


def mistakes(results: Results) -> Table:
    """Count the two kinds of error of the model chosen in the folds, by the sentence's length."""
    rows = results.rows(experiment=["main"], test=TOPICS, model=["selected", "longest"])
    lengths = rows[rows["model"] == "longest"][["test", "item"]].assign(words=rows["score"])
    rows = rows.query("model == 'selected' and seed == 0").merge(lengths)
    bands = {name: rows["words"].between(*ends) for name, ends in LENGTHS.items()}
    body = errors_by_band(rows, "important", bands)
    caption = (
        "The errors of the model chosen in the folds, on the three topics and with its first seed, "
        f"by the number of words in the sentence. {LABELLING}"
    )
    header = ["Words", "Important", "Of those, missed", "Unimportant", "Of those, picked"]
    return Table("mistakes", caption, header, body)


def exhibits(results: Results) -> Table:
    """Tabulate where each of the study's exhibits has its counterpart."""
    return standard_tables.exhibits(
        ("Corpus statistics", ["statistics"]),
        ("The distribution of the content units' weights", ["weights"]),
        ("The comparison of the models", ["comparison", "main", "gold-length"]),
        ("The ablation, without and with coreference", ["ablation", "ablation-coreference"]),
        ("The most predictive categories in each corpus", ["categories"]),
        ("Transfer between the corpora", ["transfer"]),
        ("The extracts: pyramid score, ROUGE and both speakers", ["extracts"]),
    )


EXHIBITS = [
    statistics,
    weights,
    deviations,
    main,
    gold_length,
    comparison,
    unquoted,
    ranking,
    *(partial(other_metric, metric=name) for name in [*METRICS[1:], "auroc"]),
    mistakes,
    exhibits,
    partial(ablation, resolved=False),
    partial(ablation, resolved=True),
    sentiment,
    categories,
    transfer,
    extracts,
    linking,
    verdict_exhibits.preconditions,
    partial(beyond.improved, note=f" {LABELLING}"),
    beyond.candidates,
    partial(beyond.questions, caption=QUESTIONS_CAPTION, asked=QUESTIONS),
]
