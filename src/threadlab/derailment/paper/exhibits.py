"""Tables and figures of the derailment paper."""

import math
from functools import partial
from typing import Any

import pandas as pd

from threadlab.corpora.catalogue import DATASETS, training_dataset
from threadlab.derailment.early_warning import FARTHEST
from threadlab.derailment.scoring import lists
from threadlab.learning.entries import Origin
from threadlab.learning.files import UNLABELLED
from threadlab.reporting import beyond, charts, names, standard_tables, verdict_exhibits
from threadlab.reporting.error_counts import errors_by_band
from threadlab.reporting.exhibits import (
    Absent,
    Chart,
    Entry,
    Named,
    Number,
    Table,
    count,
    title_of,
    with_best,
)
from threadlab.reporting.hierarchy_diagram import diagram
from threadlab.reporting.results import Results
from threadlab.reporting.wording import listing

# ConvoKit's leaderboard: accuracy and F1 on the official test splits.
LEADERBOARD = [
    ("Wikipedia", "CRAFT", 0.648, 0.665),
    ("Wikipedia", "RoBERTa-base, fine-tuned", 0.676, 0.695),
    ("Wikipedia", "Gemma 2 9B", 0.692, 0.709),
    ("CGA-CMV-large", "CRAFT", 0.628, 0.685),
    ("CGA-CMV-large", "RoBERTa-base, fine-tuned", 0.681, 0.688),
    ("CGA-CMV-large", "Gemma 2 9B", 0.710, 0.723),
]
LENGTHS = {"At most 1": (0, 1), "2 or 3": (2, 3), "4 to 6": (4, 6), "7 or more": (7, math.inf)}
TITLES: dict[str, str] = {}
# The makers of the experiments that have no entries.
SIDE_TABLES: dict[str, list[Origin]] = {
    "measures": [("pretrain_structure", "derailment.models.structure")],
    "items": [("describe_conversations", "derailment.descriptions")],
    "statistics": [("describe_conversations", "derailment.descriptions")],
}
ORIGINS: dict[str, list[Origin]] = {
    "pretraining": [("pretrain_structure", "derailment.models.structure")]
}
ONE_CHOICE = " Wikipedia validation has one training side, so its folds repeat one choice."
QUESTIONS = {
    "recurrent": "A GRU against the multi-task model",
    "speakers": "With the speaker's earlier turns against without",
    "replies": "Along reply links against time order",
    "elsewhere": "With the other corpora against without",
    "agreement": "With agreement scores against without",
}
QUESTIONS_CAPTION = (
    "The open questions, by accuracy. All but the first change one input of the candidate "
    "ensemble. Speakers are run where the corpus names them, and reply links where a conversation "
    "branches: in a chain they repeat the time order."
)


def tests_of(results: Results) -> list[str]:
    """Return the data sets that the run tested on."""
    return list(map(names.corpus, dict.fromkeys(results.parameters["tests"])))


def is_official(results: Results) -> bool:
    """Return whether the run tested on the official corpora alone."""
    return all(DATASETS[test].pretrains for test in tests_of(results))


def _score(
    results: Results, experiment: str, test: str, model: str, metric: str, digits: int = 3
) -> Entry:
    return results.score(experiment, (training_dataset(test), test), model, metric, digits=digits)


def _ran(results: Results, experiment: str, test: str) -> list[str]:
    scores = results.scores.query("experiment == @experiment and test == @test")
    return [model for model in results.models(experiment) if model in set(scores["model"])]


def _source(name: str) -> Named:
    return Named(name, "Unlabelled threads") if name == UNLABELLED else names.corpus(name)


def statistics(results: Results) -> Table:
    """Tabulate the size of each part of each data set."""
    rows: list[list[Entry]] = [
        [
            _source(row["test"]),
            Named(row["part"], row["part"].replace("folds", "cross-validated")),
            *(count(row[key]) for key in ("conversations", "groups")),
            "unlabelled" if pd.isna(row["derailing"]) else Number(row["derailing"]),
            Number(row["comments"], digits=1),
            count(row["words"]),
        ]
        for row in results.table("statistics").to_dict("records")
    ]
    caption = (
        "The conversations, with the share that derail and their mean numbers of comments and "
        "words. A group stays within one fold. Titles are not comments."
    )
    header = ["Test", "Part", "Conversations", "Groups", "Derailing", "Comments", "Words"]
    return Table("statistics", caption, header, rows)


def encoder_words(results: Results, settings: dict[str, Any]) -> str:
    """Describe the encoder of a model's `settings`, and how much of it is trained."""
    encoder, trained = settings["encoder"], settings["trainable_layers"]
    part = f"The lowest {encoder['layers']} layers of " if encoder["layers"] else ""
    int8 = standard_tables.uses_int8(results.record, encoder)
    frozen = "frozen and in 8-bit integers" if int8 else "frozen"
    state = f"with {trained} layers trained" if trained else frozen
    name = standard_tables.encoder_name(encoder)
    return f"{part}{name}, {state}, over {encoder['max_tokens']} tokens"


def deviations(results: Results) -> Table:
    """Tabulate where this replication departs from the study."""
    parameters, corpora = results.parameters, listing(list(map(title_of, tests_of(results))))
    official = is_official(results)
    return standard_tables.deviations(
        (
            "The two official CGA corpora",
            corpora,
            "No deviation"
            if official
            else "They were not available to us; a user can switch them on",
        ),
        (
            "RoBERTa-base, fine-tuned",
            encoder_words(results, parameters["hierarchical"]),
            "The run's compute budget",
        ),
        (
            "The encoder's vector for an utterance",
            "The mean of its token vectors",
            "The first token's vector says little in an encoder that is frozen",
        ),
        (
            "Its losses and hyperparameters",
            "Ours, as this paper states them",
            "They were not available to us",
        ),
        (
            "Pretraining on reply trees",
            "On the training split"
            if official
            else "On other threads, from Wikipedia and a debate forum",
            "No deviation" if official else "Our labelled conversations have no trees",
        ),
        (
            "CRAFT, pretrained on a very large corpus",
            "A small CRAFT over frozen word2vec vectors, pretrained on the same threads",
            "Far less text is at hand",
        ),
        (
            "A fine-tuned encoder over the joined context",
            encoder_words(results, parameters["concatenation"]),
            "Every prefix is a text of its own, which is costly",
        ),
        (
            "Baselines as their authors trained them",
            "Each is trained on whole contexts and on prefixes, and validation data chooses",
            "The full model learns from prefixes, and all are judged on them",
        ),
        (
            "Politeness and prompt features from parses",
            "Patterns of our own, and clusters of sentence openings",
            "They need no parser",
        ),
    )


def main(results: Results) -> Table:
    """Tabulate every model's accuracy on each data set."""
    tests = tests_of(results)
    table = Table(
        "main",
        "Accuracy per conversation. Training encoder layers is costly, so the tuned model is run "
        "only on the tests that the parameters name.",
        ["Model", *tests],
        [
            [model, *(_score(results, "main", test, model, "accuracy") for test in tests)]
            for model in results.models("main")
        ],
    )
    return with_best(table)


def comparison(results: Results) -> Chart:
    """Draw every model's accuracy and AUROC on each data set."""
    models = results.models("main")
    panels = {
        test: {
            name: [_score(results, "main", test, model, name.lower()) for model in models]
            for name in ("Accuracy", "AUROC")
        }
        for test in tests_of(results)
    }
    caption = "Accuracy and AUROC per conversation, with intervals."
    return Chart(
        "comparison", caption, charts.dots(models, panels, "score", dict.fromkeys(panels, 0.5))
    )


def metrics(results: Results) -> Table:
    """Tabulate the metrics other than accuracy."""
    columns = {
        "precision": "Precision",
        "recall": "Recall",
        "f1": "F1",
        "auroc": "AUROC",
        "false_positive_rate": "False positives",
    }
    rows = [
        [test, model, *(_score(results, "main", test, model, metric) for metric in columns)]
        for test in tests_of(results)
        for model in _ran(results, "main", test)
    ]
    caption = (
        "The other metrics, per conversation. With no alarm, precision counts as zero. "
        "Alarming always would win on recall and F1, so those are not marked."
    )
    table = Table("metrics", caption, ["Test", "Model", *columns.values()], rows)
    return with_best(table, blocks=True, skip=["Recall", "F1", "False positives"])


def whole_context(results: Results) -> Table:
    """Tabulate the AUROC of the score after the last comment."""
    tests = tests_of(results)
    rows = [
        [model, *(_score(results, "whole_context", test, model, "auroc") for test in tests)]
        for model in results.models("whole_context")
    ]
    caption = (
        "AUROC of the score after the last comment alone, instead of the highest of any prefix."
    )
    return with_best(Table("whole", caption, ["Model", *tests], rows))


def rivals(results: Results) -> Table:
    """Tabulate each baseline's validation AUROC and test accuracy, under both kinds of training."""
    columns = ["test", "model", "seed", "fold", "validation"]
    trained = results.rows(experiment=["training"])[columns]
    areas = trained.drop_duplicates().groupby(["test", "model"])["validation"].mean()
    ways = ("contexts", "prefixes")
    rows: list[list[Entry]] = [
        [
            test,
            model,
            *(Number(areas[test, f"{model}_{way}"]) for way in ways),
            *(_score(results, "training", test, f"{model}_{way}", "accuracy") for way in ways),
        ]
        for test in tests_of(results)
        for model in results.models("main")
        if (test, f"{model}_contexts") in areas.index
    ]
    return Table(
        "rivals",
        "The baselines, trained on whole contexts and on prefixes. The AUROC is on the training "
        "side's validation data, as a mean over folds and seeds; it chooses between the two in "
        "each fold. It is optimistic, since the same data chose each model's penalty or last "
        "epoch. The accuracy is on the test folds.",
        ["Test", "Model", *(f"{m}: {way}" for m in ("AUROC", "Accuracy") for way in ways)],
        rows or [["every test", "every baseline", *[Absent()] * 4]],
    )


def distances(results: Results) -> Table:
    """Tabulate how many comments before the attack the correct alarms first come."""
    steps = range(1, FARTHEST + 1)
    return Table(
        "distances",
        "The distance from a correct first alarm to the attack, in comments, as shares of those "
        "alarms. At a distance of one, the very next comment is the attack.",
        [
            "Test",
            "Model",
            *(f"{step} or more" if step == FARTHEST else str(step) for step in steps),
        ],
        [
            [
                test,
                results.model(model),
                *(_score(results, "main", test, model, f"distance_{n}", 2) for n in steps),
            ]
            for test in tests_of(results)
            for model in ("craft", "hierarchical_base", "hierarchical_multi", "hierarchical_full")
        ],
    )


def leaderboard(results: Results) -> Table:
    """Tabulate the figures that ConvoKit publishes for the official test splits."""
    return Table(
        "leaderboard",
        "Published on ConvoKit's leaderboard for the official test splits, and so not comparable "
        "with any other cut. CGA-CMV-large is a later and larger corpus than the study's. These "
        "are not the study's figures.",
        ["Corpus", "Model", "Accuracy", "F1"],
        [
            [corpus, model, Number(accuracy), Number(f1)]
            for corpus, model, accuracy, f1 in LEADERBOARD
        ],
    )


def subsets(results: Results) -> Table:
    """Tabulate accuracy without the conversations that are only a title, or mention a delta."""
    columns = {
        Named("wiki_thinned, with a comment", "Wikipedia thinned, with a comment"): (
            "with_comments",
            "wiki_thinned",
        ),
        Named("cmv_ad_hominem, no delta mentioned", "Ad hominem chains, no delta mentioned"): (
            "no_delta",
            "cmv_ad_hominem",
        ),
    }
    rows = [
        [model, *(_score(results, *subset, model, "accuracy") for subset in columns.values())]
        for model in [*results.models("main"), results.model("improved")]
        if model != "hierarchical_full_tuned"
    ]
    caption = (
        "Accuracy without the conversations that are a title alone, or that mention a delta, "
        "ChangeMyView's award for changing a view."
    )
    return with_best(Table("subsets", caption, ["Model", *columns], rows))


def prefix_training(results: Results) -> Table:
    """Tabulate the hierarchical model as prefixes, distance and pretraining are added in turn."""
    steps = {
        "Whole contexts": ("main", "hierarchical_base"),
        "Prefixes (α = 0)": ("alpha", "alpha_0"),
        "With distance": ("main", "hierarchical_multi"),
        "With pretraining": ("main", "hierarchical_full"),
    }
    rows = [
        [
            test,
            names.metric(metric),
            *(_score(results, e, test, model, metric) for e, model in steps.values()),
        ]
        for test in tests_of(results)
        for metric in ("accuracy", "auroc")
    ]
    caption = "The hierarchical model, one addition at a time."
    return Table("steps", caption, ["Test", "Metric", *steps], rows)


def alpha(results: Results) -> Chart:
    """Draw the multi-task model's scores against the weight of the distance loss."""
    sweep = results.parameters["sweep"]
    panels = {
        test: {
            name: [
                (a, _score(results, "alpha", test, f"alpha_{a:g}", name.lower()))
                for a in sorted(sweep["alphas"])
            ]
            for name in ("Accuracy", "AUROC")
        }
        for test in tests_of(results)
        if test in sweep["tests"]
    }
    caption = "The multi-task model against α, the weight of the distance loss, with intervals."
    return Chart(
        "alpha", caption, charts.curves(panels, "α", "score", chance=dict.fromkeys(panels, 0.5))
    )


def comments_seen(results: Results) -> Chart:
    """Draw AUROC against the number of comments seen."""
    counts = results.scores["experiment"].str.extract(r"^seen_(\d+)$")[0].dropna()
    seen = sorted(set(map(int, counts)))
    panels: charts.Curves = {
        test: {
            model: [(n, _score(results, f"seen_{n}", test, model, "auroc")) for n in seen]
            for model in results.models("seen_1")
        }
        for test in tests_of(results)
    }
    caption = (
        "AUROC of the score after each comment, with intervals. Each panel follows one fixed set "
        "of conversations: those that reach its last point."
    )
    return Chart(
        "seen",
        caption,
        charts.curves(panels, "comments seen", "AUROC", chance=dict.fromkeys(panels, 0.5)),
    )


def early_warning(results: Results) -> Table:
    """Tabulate how early the correct alarms come, and how often alarms are taken back."""
    columns = {
        "comments_seen": ("Seen", 2),
        "comments_left": ("Left", 2),
        "early_warnings": ("Before the fifth", 3),
        "short_anyway": ("Under five in all", 3),
        "recall_earlier": ("Recall a comment earlier", 3),
        "recovery": ("Recovery", 3),
    }

    def cell(test: str, model: str, metric: str) -> Entry:
        score = _score(results, "main", test, model, metric, columns[metric][1])
        return score if isinstance(score, Number) else "no correct alarm"

    return Table(
        "warnings",
        "Correct alarms: the comments seen and left at the first one, and the share that come "
        "before a fifth comment is seen, beside the share of derailing contexts that never have "
        "five. The recall counts only alarms before the last comment of the context. "
        "Recovery is the civil less the derailing conversations whose alarm has ended by "
        "the last comment, as a share of all.",
        ["Test", "Model", *(name for name, _ in columns.values())],
        [
            [test, model, *(cell(test, model, metric) for metric in columns)]
            for test in tests_of(results)
            for model in [*_ran(results, "main", test), results.model("improved")]
            if model in ("bag_of_words", "craft", "improved") or model.startswith("hierarchical_")
        ],
    )


def truncation(results: Results) -> Table:
    """Tabulate the multi-task model with comments cut at two lengths."""
    parameters = results.parameters
    limits = {
        "main": parameters["hierarchical"]["encoder"]["max_tokens"],
        "truncation": parameters["truncation"]["max_tokens"],
    }
    tests = tests_of(results)
    shortened = [test for test in tests if test in parameters["truncation"]["tests"]]
    rows = [
        [
            test,
            count(limit),
            *(_score(results, e, test, "hierarchical_multi", m) for m in ("accuracy", "auroc")),
        ]
        for test in shortened or tests[:1]
        for e, limit in limits.items()
    ]
    caption = "The multi-task model, trained and tested with utterances cut at two lengths."
    return Table("truncation", caption, ["Test", "Tokens", "Accuracy", "AUROC"], rows)


def pretraining(results: Results) -> Table:
    """Tabulate how often the pretrained model finds an utterance's parent."""
    sources = results.scores.loc[results.scores["experiment"] == "pretraining", "test"].unique()
    models = ("structure", "places", "previous_comment")
    rows = [
        [
            _source(source),
            *(results.score("pretraining", source, model, "parent_accuracy") for model in models),
        ]
        for source in sources
    ]
    caption = "Finding an utterance's parent in held-out threads, where there is a choice."
    return Table(
        "pretraining",
        caption,
        ["Threads", "Pretrained model", "Without the text", "The previous comment"],
        rows,
    )


def mistakes(results: Results) -> Table:
    """Count the two kinds of error of the full model, by the length of the conversation."""
    pooled = lists(results.parameters)["cga"] or tests_of(results)
    rows = results.rows(experiment=["main"], test=pooled, model=["hierarchical_full"])
    rows = rows.merge(results.table("items"), on=["test", "item"])
    bands = {name: rows["comments"].between(*ends) for name, ends in LENGTHS.items()}
    body = errors_by_band(rows, "derails", bands)
    caption = (
        "The errors of the full model on the corpora that decide the claims, as a mean over its "
        "seeds, by the number of comments in the conversation."
    )
    header = ["Comments", "Derailing", "Of those, missed", "Civil", "Of those, false alarms"]
    return Table("mistakes", caption, header, body)


def exhibits(results: Results) -> Table:
    """Tabulate where each of the study's exhibits has its counterpart."""
    return standard_tables.exhibits(
        ("Corpus statistics", ["statistics"]),
        ("The comparison of the models on each corpus", ["comparison", "main", "metrics"]),
        ("The score against α", ["alpha"]),
        ("The score against the number of comments seen", ["seen"]),
        ("The distance from the warning to the attack", ["distances", "warnings"]),
        ("The effect of cutting utterances short", ["truncation"]),
    )


EXHIBITS = [
    diagram,
    mistakes,
    exhibits,
    statistics,
    deviations,
    main,
    comparison,
    metrics,
    whole_context,
    rivals,
    leaderboard,
    subsets,
    prefix_training,
    alpha,
    comments_seen,
    early_warning,
    distances,
    truncation,
    pretraining,
    verdict_exhibits.preconditions,
    beyond.improved,
    partial(beyond.candidates, note=ONE_CHOICE),
    partial(beyond.questions, caption=QUESTIONS_CAPTION, asked=QUESTIONS),
]
