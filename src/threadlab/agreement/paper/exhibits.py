"""Tables and figures of the agreement paper."""

import textwrap
from functools import partial

import numpy as np
import pandas as pd

from threadlab.agreement.settings import GROUP_NAMES
from threadlab.corpora.catalogue import DATASETS
from threadlab.corpora.entries import LABELS
from threadlab.learning.entries import Origin
from threadlab.reporting import beyond, charts, names, standard_tables
from threadlab.reporting.exhibits import (
    Absent,
    Chart,
    Entry,
    Named,
    Number,
    Table,
    count,
    with_best,
)
from threadlab.reporting.results import Results

CLASSES = LABELS["agreement"]
# The study's figures, from its slides, for these training and test corpora.
STUDY_COLUMNS = [
    ("abcd", "abcd"),
    ("iac", "iac"),
    ("abcd", "iac"),
    ("iac", "awtp"),
    ("abcd", "awtp"),
]
PUBLISHED = {
    "ngram": [0.409, 0.327, 0.303, 0.341, 0.267],
    "response": [0.508, 0.319, 0.292, 0.330, 0.393],
    "structure": [0.692, 0.542, 0.558, 0.314, 0.373],
    "accommodation": [0.594, 0.331, 0.336, 0.318, 0.361],
    "structure_accommodation": [0.752, 0.543, 0.569, 0.357, 0.439],
    "all": [0.769, 0.542, 0.518, 0.387, 0.437],
    "best": [0.776, 0.578, 0.567, 0.361, 0.444],
}
MARKS = (
    "Without threads on either side, a model that needs structure is not run, and † marks one that "
    "goes without that group."
)
TITLES: dict[str, str] = {}
# The makers of the experiments that have no entries.
SIDE_TABLES: dict[str, list[Origin]] = {
    "statistics": [("describe_pairs", "agreement.descriptions")],
    "weights": [("heaviest_features", "agreement.descriptions")],
    "mistakes": [("mistakes", "agreement.mistakes")],
    "mistake_kinds": [("mistakes", "agreement.mistakes")],
    "selected": [("grid", "agreement.models.logistic")],
    "sizes": [("learning_curves", "agreement.models.logistic")],
    "corrections": [("correction", "agreement.experiments.correction")],
}
ORIGINS: dict[str, list[Origin]] = {
    "curve": [("learning_curves", "agreement.models.logistic")],
    "label_noise": [("describe_pairs", "agreement.descriptions")],
}
EXCERPT = 240
REPLICATION = "none_added"  # The experiment whose labelling of IAC we take to be the study's.
QUESTIONS = {
    "adaptation": "With the other corpora against without",
    "scarce": "The same, with few labels of its own",
    "corrected": "Suspect labels flipped, against the side labels",
    "pruned": "Suspect labels dropped, against the side labels",
    "stated_intent": "Posters' stated intent against the side labels",
}
QUESTIONS_CAPTION = (
    "The open questions, by mean F1. The last three are of agree against disagree, scored against "
    "what the posters said that they meant."
)


def with_abcd(results: Results) -> bool:
    """Return whether the run had the full ABCD corpus."""
    return results.parameters["abcd"] is not None


def _three_way(results: Results) -> list[str]:
    """The data sets with all three labels on which models were trained."""
    return [
        names.corpus(dataset.name) for dataset in results.datasets("train") if dataset.three_way
    ]


def _labelled(name: str, rated: bool) -> Named:
    """Return a data set's name. One with two labellings says if it is its `rated` pairs alone."""
    title = names.corpus(name).title_text
    return Named(name, f"Rated {title}" if rated and DATASETS[name].unrated else title)


def _cell(results: Results, experiment: str, train: str, test: str, model: str) -> Entry:
    column = train.replace("createdebate", "abcd"), test.replace("createdebate", "abcd")
    figures = (
        PUBLISHED.get(model) if experiment == REPLICATION and column in STUDY_COLUMNS else None
    )
    threads = DATASETS[train].threaded and DATASETS[test].threaded
    return results.score(
        experiment,
        (train, test),
        model,
        "macro_f1",
        published=figures and figures[STUDY_COLUMNS.index(column)],
        mark="†" if model in ("all", "best") and not threads else "",
    )


def study_columns(results: Results) -> list[tuple[str, str]]:
    """Return the training and the test data set that stand for each of the study's columns."""
    abcd = "abcd" if with_abcd(results) else "createdebate"
    return [
        (train.replace("abcd", abcd), test.replace("abcd", abcd)) for train, test in STUDY_COLUMNS
    ]


def statistics(results: Results) -> Table:
    """Tabulate the size and the labels of each data set."""
    rows: list[list[Entry]] = [
        [
            _labelled(row["dataset"], rated=True),
            *(count(row[key]) for key in ("pairs", "groups", *CLASSES, "words")),
            "no threads" if pd.isna(row["rule_none"]) else Number(row["rule_none"]),
            count(row["shared"]),
        ]
        for row in results.table("statistics").to_dict("records")
    ]
    return Table(
        "statistics",
        "The data sets. Words is the response's median length; Rule is the share of pairs whose "
        "quote is the root or the responder's own; Shared pairs have text in common with another "
        "corpus, and are left out of training for the other corpora. The replication's labelling "
        "of IAC posts is the rated ones together with the unrated replies.",
        ["Data set", "Pairs", "Groups", "Agree", "Disagree", "None", "Words", "Rule", "Shared"],
        rows,
    )


def deviations(results: Results) -> Table:
    """Tabulate where this replication departs from the study."""
    abcd = "The full corpus, and the CreateDebate debates of IAC v2" if with_abcd(results) else None
    return standard_tables.deviations(
        (
            "ABCD",
            abcd or "The CreateDebate debates of IAC v2, labelled by ABCD's rule",
            "ABCD was not available to us",
        ),
        (
            "IAC's table from ratings to posts",
            "A reconstruction by text matching, unchecked against the original",
            "The table was not available to us",
        ),
        (
            "Its labelling of IAC",
            "The rated pairs, with the unrated replies to the root or to oneself as none",
            "The slides do not say; we inferred it, after seeing the scores under both",
        ),
        (
            "AWTP posts in threads",
            "AWTP sentence pairs without threads",
            "Only this form was available to us",
        ),
        (
            "One split by discussion",
            "Cross-validation by discussion",
            "Every pair is tested, which narrows the intervals",
        ),
        (
            "Balanced training classes",
            "Class weights, with a fixed penalty",
            "No pair is thrown away",
        ),
        standard_tables.lexicon(results),
        (
            "Its lists of cue terms",
            "Model-written lists of the same lengths",
            "The lists were not available to us",
        ),
        (
            "Its opinion system",
            "Tag-pattern phrases, scored by the VADER and TextBlob lexicons",
            "The system was not available to us",
        ),
        (
            "Guo and Diab's sentence model",
            "Latent semantic analysis of Wikipedia talk pages",
            "It needs no download and sees no test text",
        ),
        (
            "N-grams",
            "Words and word pairs, and the response's opening words",
            "The slides do not say which",
        ),
        (
            "Groups chosen on development data",
            "One backward pass over the groups, inside each training side",
            "The slides do not give the search",
        ),
    )


def main(results: Results) -> Table:
    """Tabulate every model on the study's pairs of corpora, beside the published figures."""
    columns = study_columns(results)
    table = Table(
        "main",
        "Mean F1 over the three classes under the replication's labelling, by training → test "
        "corpus, with the figures of the study's slides below ours. They are not comparable, since "
        f"we lack ABCD and AWTP's threads, and inferred IAC's labelling. {MARKS}",
        ["Model", *(names.pairing(*column) for column in columns)],
        [
            [model, *(_cell(results, REPLICATION, *column, model) for column in columns)]
            for model in results.models(REPLICATION)
        ],
    )
    return with_best(table)


def comparison(results: Results) -> Chart:
    """Draw every model's macro F1 within each corpus."""
    models = results.models("main")
    within = {_title(*pair): pair for pair in _within(results)}
    panels = {
        title: {"score": [results.score(*pair, model, "macro_f1") for model in models]}
        for title, pair in within.items()
    }
    chance = {title: results.chance(*pair, "macro_f1") for title, pair in within.items()}
    caption = (
        "Mean F1 within each corpus, with intervals. Chance is the random label. IAC's posts "
        "appear under two labellings. A corpus without threads cannot run the models that need "
        "them."
    )
    return Chart("comparison", caption, charts.dots(models, panels, "mean F1", chance))


def threshold_free(results: Results) -> Table:
    """Tabulate the AUROC of every model on the study's pairs of corpora."""
    columns = study_columns(results)
    table = Table(
        "auroc",
        "The main grid by AUROC, as the mean over the three classes of each against the rest.",
        ["Model", *(names.pairing(*column) for column in columns)],
        [
            [model, *(results.score(REPLICATION, column, model, "auroc") for column in columns)]
            for model in results.models(REPLICATION)
        ],
    )
    return with_best(table)


def _grid(results: Results, experiment: str, name: str, caption: str) -> Table:
    tests, trains = (
        [
            _labelled(d.name, rated=True)
            for d in results.datasets(side)
            if experiment == "two_way" or d.three_way
        ]
        for side in ("test", "train")
    )
    rows = [
        [train, model, *(_cell(results, experiment, train, test, model) for test in tests)]
        for train in trains
        for model in results.models(experiment)
    ]
    table = Table(name, f"{caption} {MARKS}", ["Trained on", "Model", *tests], rows)
    return with_best(table, blocks=True)


def three_way(results: Results) -> Table:
    """Tabulate every model for each training and test corpus that has all three labels."""
    return _grid(
        results, "main", "three-way", "Three classes, with IAC's rated pairs alone: mean F1."
    )


def two_way(results: Results) -> Table:
    """Tabulate every model for each training and test corpus, without the *none* pairs."""
    caption = "Agree against disagree, trained and tested without the none pairs: mean F1."
    return _grid(results, "two_way", "two-way", caption)


def learning_curves(results: Results) -> Chart:
    """Draw macro F1 against the number of training pairs."""
    panels: dict[str, dict[str, list[tuple[float, Entry]]]] = {}
    chance = {}
    sizes = results.table("sizes").groupby(["train", "test", "model"], as_index=False)[["pairs"]]
    for row in sizes.mean().sort_values("pairs").to_dict("records"):
        score = results.score("curve", (row["train"], row["test"]), row["model"], "macro_f1")
        train, test = (names.corpus(row[side]).title_text for side in ("train", "test"))
        series = panels.setdefault(f"Tested on {test}", {})
        series.setdefault(f"trained on {train}", []).append((row["pairs"], score))
        chance[f"Tested on {test}"] = results.chance(
            REPLICATION, (row["train"], row["test"]), "macro_f1"
        )
    caption = (
        "Learning curves under the replication's labelling, with intervals. On AWTP the models go "
        "without thread structure."
    )
    return Chart(
        "curves", caption, charts.curves(panels, "training pairs", "mean F1", True, chance)
    )


def _within(results: Results) -> list[tuple[str, str]]:
    """The experiment and the name of each three-way data set that is trained and tested on.

    IAC comes under both labellings, and the replication's comes first.
    """
    corpora = _three_way(results)
    replicated = [name for name in corpora if "curve" in DATASETS[name].experiments]
    others = [name for name in corpora if name not in replicated or DATASETS[name].unrated]
    return [*((REPLICATION, name) for name in replicated), *(("main", name) for name in others)]


def _title(experiment: str, corpus: str) -> str:
    rated = experiment == "main" and bool(DATASETS[corpus].unrated)
    return Named(f"{corpus}, rated only" if rated else corpus, _labelled(corpus, rated).title_text)


def per_class(results: Results) -> Table:
    """Tabulate the scores of the model `best` for each class."""
    metrics = ("precision", "recall", "f1", "kappa", "auroc")
    rows = [
        [
            _title(experiment, corpus),
            label,
            *(results.score(experiment, corpus, "best", f"{m}_{label}") for m in metrics),
        ]
        for experiment, corpus in _within(results)
        for label in CLASSES
    ]
    caption = (
        "The scores of the groups chosen in the folds, class by class. F1 follows how common a "
        "class is; κ and AUROC, each of the class against the rest, do so less."
    )
    header = ["Corpus", "Class", "Precision", "Recall", "F1", "κ", "AUROC"]
    return Table("classes", caption, header, rows)


def confusion(results: Results) -> Chart:
    """Draw the confusion matrices of the model `best`."""
    rows = results.rows(model=["best"], experiment=["main", REPLICATION])
    rows = rows[rows["train"] == rows["test"]]
    panels = {
        _title(experiment, corpus): pd.crosstab(tested["label"], tested["prediction"])
        .reindex(index=CLASSES, columns=CLASSES, fill_value=0)
        .to_numpy()
        for experiment, corpus in _within(results)
        for tested in [rows[(rows["experiment"] == experiment) & (rows["test"] == corpus)]]
    }
    counts = pd.DataFrame(
        [
            (str(title), CLASSES[y], CLASSES[x], pairs)
            for title, matrix in panels.items()
            for (y, x), pairs in np.ndenumerate(matrix)
        ],
        columns=["corpus", "label", "prediction", "pairs"],
    )
    caption = "Confusion matrices of the groups chosen in the folds: each row's shares and counts."
    return Chart("confusion", caption, charts.confusions(panels, CLASSES), counts)


def selection(results: Results) -> Table:
    """Tabulate how many folds kept each feature group for the model `best`."""
    chosen = results.table("selected").query("train == test")
    rows: list[list[Entry]] = [
        [_title(*corpus), *(count((kept["group"] == group).sum()) for group in GROUP_NAMES)]
        for corpus in _within(results)
        for kept in [chosen[(chosen["experiment"] == corpus[0]) & (chosen["test"] == corpus[1])]]
    ]
    caption = "The number of folds in which development data kept each feature group."
    return Table(
        "selection",
        caption,
        [
            "Corpus",
            *(
                Named(group, group.capitalize().replace("Accommodation", "Accomm."))
                for group in GROUP_NAMES
            ),
        ],
        rows,
    )


def sensitivity(results: Results) -> Table:
    """Tabulate the scores on IAC under three definitions of *none*."""
    labellings = {
        REPLICATION: "With unrated none",
        "main": "Rated pairs alone",
        "none_by_rule": "None by rule only",
    }
    rows = [
        [model, *(results.score(experiment, "iac", model, "macro_f1") for experiment in labellings)]
        for model in results.models("none_by_rule")
    ]
    caption = "Mean F1 on IAC's post pairs under three labellings of none."
    return with_best(Table("sensitivity", caption, ["Model", *labellings.values()], rows))


def label_noise(results: Results) -> Table:
    """Tabulate the side rule's labels against what the posters said that they meant."""
    rows = results.rows(experiment=["label_noise"])
    meant = {"supported": "agree", "disputed": "disagree", "clarified": "none"}
    return Table(
        "noise",
        "The side rule's label against what the poster said the reply was for, on CreateDebate. "
        "Matched is the share to which the rule gives the corresponding label.",
        ["The poster", *(f"Rule: {label}" for label in CLASSES), "Matched"],
        [
            [
                intent,
                *(
                    count(((rows["label"] == label) & (rows["prediction"] == predicted)).sum())
                    for predicted in CLASSES
                ),
                results.score("label_noise", "createdebate", "side_rule", f"recall_{label}"),
            ]
            for intent, label in meant.items()
        ],
    )


def heaviest(results: Results) -> Table:
    """Tabulate the features with the highest weights for each class."""

    def named(weights: pd.DataFrame) -> str:
        features = weights["feature"].str.replace(r"^lexical/|count/|shared/", "", regex=True)
        return "; ".join(
            f"{name} ({w:.2f})" for name, w in zip(features, weights["weight"], strict=True)
        )

    groups = results.table("weights").groupby(["dataset", "label"], sort=False)
    return Table(
        "heaviest",
        "The heaviest features of each class, in a model of all the groups and all the pairs. User "
        "names and words outside the dictionary are filtered out.",
        ["Corpus", "Class", "Features and weights"],
        [
            [names.corpus(str(dataset)), str(label), named(weights)]
            for (dataset, label), weights in groups
        ],
        [0, 0, 1],
    )


def mistakes(results: Results) -> Table:
    """Tabulate the most confident mistakes of `best`, with their text if the results have it."""
    found, header = results.table("mistakes"), ["Corpus", "Pair", "Label", "Predicted", "Score"]
    rows: list[list[Entry]] = [
        [
            names.corpus(row["test"]),
            row["item"],
            row["label"],
            row["prediction"],
            Number(row["score"], digits=2),
        ]
        for row in found.to_dict("records")
    ]
    caption = "For each label and prediction, the surest mistake of the groups chosen in the folds."
    if results.texts is None:
        caption += " A run of your own shows the text if you set quotations to true."
        return Table("mistakes", caption, header, rows)
    texts = found.merge(pd.read_parquet(results.texts))[["quote", "response"]]
    for row, both in zip(rows, texts.to_numpy(), strict=True):
        row += [textwrap.shorten(text, EXCERPT, placeholder="…") for text in both]
    caption += " This table holds corpus text: do not publish it."
    return Table("mistakes", caption, [*header, "Quote", "Response"], rows, [0, 0, 0, 0, 0, 1, 1])


def mistake_kinds(results: Results) -> Table:
    """Tabulate how many pairs there are of each kind, and how many `best` gets wrong."""
    caption = (
        "The errors of the groups chosen in the folds, by kind of pair. Rules on the response's "
        "words assign the kinds, and a pair may be of several."
    )
    if not results.has_table("mistake_kinds"):  # Stored predictions need not have this table.
        return Table("errors", caption, ["Kind of pair", "Pairs"], [["All pairs", Absent()]])
    # Reading the predictions names their model among the table's sources.
    results.rows(model=["best"], experiment=["main"], test=["iac_spans"])
    table = results.table("mistake_kinds")
    header, columns = ["Kind of pair"], list[list[Entry]]()
    for test, rows in table.groupby("test", sort=False):
        title = names.corpus(str(test)).title_text
        header += [Named(f"{test} {what}", f"{title}: {what}") for what in ("pairs", "wrong")]
        shares = rows["wrong"] / rows["pairs"].clip(lower=1)
        wrong = zip(rows["wrong"], shares, strict=True)
        columns.append(list(map(count, rows["pairs"])))
        columns.append([Number(n, digits=0, mark=f" ({share:.0%})") for n, share in wrong])
    return Table(
        "errors", caption, header, list(zip(table["kind"].unique(), *columns, strict=True))
    )


def exhibits(results: Results) -> Table:
    """Tabulate where each of the study's exhibits has its counterpart."""
    return standard_tables.exhibits(
        ("Corpus statistics", ["statistics"]),
        ("The grid of models and corpora", ["main"]),
        ("Three learning curves", ["curves"]),
        ("Scores by class, and confusion matrices", ["classes", "confusion"]),
        ("The heaviest features", ["heaviest"]),
        ("Misclassified examples", ["errors", "mistakes"]),
    )


EXHIBITS = [
    statistics,
    deviations,
    main,
    comparison,
    threshold_free,
    three_way,
    two_way,
    learning_curves,
    per_class,
    confusion,
    selection,
    sensitivity,
    label_noise,
    heaviest,
    mistakes,
    mistake_kinds,
    exhibits,
    beyond.improved,
    beyond.candidates,
    partial(beyond.questions, caption=QUESTIONS_CAPTION, asked=QUESTIONS),
]
