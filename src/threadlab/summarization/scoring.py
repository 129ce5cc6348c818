"""Which scores the summarization study reports."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.corpora.entries import LABELS
from threadlab.evaluation.bootstrap import Cell, Estimates, score_auroc, score_labels, score_means
from threadlab.evaluation.claim_files import read_claims
from threadlab.evaluation.estimate import derive, pool
from threadlab.evaluation.regression import first_weight
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.metrics import ratio

CLAIMS = Path(__file__).parent / "claims.yaml"
HEADLINE = "weighted_f1"
CLASSES = LABELS["summarization"]
METRICS = ["weighted_f1", "f1_important", "balanced_accuracy"]
DROPS = {"weighted_f1": "relative_drop", "auroc": "relative_drop_auroc"}
SHORT = 6  # A short sentence has at most this many words.
RESCORED = dict.fromkeys(["unquoted", "more_agreement", "less_agreement"])


def lists(parameters: Any) -> dict[str, list[str]]:
    """Return the lists that `claims.yaml` needs from the run, which are none."""
    return {}


def _sentiment(predictions: pd.DataFrame, settings: EvaluationSettings) -> Estimates:
    """Return positive sentiment's weight, alone and beside length, and its mean by length.

    A sentence's length in words is the score of the model `longest`.
    """
    words = predictions.query("experiment == 'main' and model == 'longest'")
    rows = predictions.query("experiment == 'sentiment' and model == 'positive_sentiment'").merge(
        words[["test", "item"]].assign(words=words["score"], length=np.log1p(words["score"]))
    )
    estimates = {
        Cell("sentiment", str(test), str(test), "positive_sentiment", metric): first_weight(
            sentences, features, sentences["label"] == "important", settings
        )
        for test, sentences in rows.groupby("test")
        for metric, features in (
            ("weight", ["score"]),
            ("weight_given_length", ["score", "length"]),
        )
    }
    metric = np.where(rows["words"] <= SHORT, "positive_short", "positive_long")
    return estimates | score_means(rows.assign(metric=metric, value=rows["score"]), settings)


def _drops(estimates: Estimates) -> Estimates:
    """Return the share of its score that the SVM loses on a topic when it trains on the others."""
    topics, drops = read_claims(CLAIMS).lists["labelled_alike"], {}
    for test, (metric, name) in product(topics, DROPS.items()):
        within = Cell("main", test, test, "svm_features", metric)
        across = [within._replace(experiment="transfer", train=t) for t in topics if t != test]
        if all(cell in estimates for cell in (within, *across)):
            mean = pool([estimates[cell] for cell in across])
            drop = derive(lambda other, own: 1 - ratio(other, own), mean, estimates[within])
            drops[Cell("transfer", "other_topics", test, "svm_features", name)] = drop
    return drops


def _relabelling(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the second labelling of gay marriage as a prediction of the first."""
    labels = predictions.query("experiment == 'main' and model == 'majority'")
    second = labels.loc[labels["test"] == "gay_marriage"].set_index("item")["label"]
    first = labels[(labels["test"] == "argument_dialogues") & labels["item"].isin(second.index)]
    return first.assign(
        experiment="labellings", model="gay_marriage", prediction=first["item"].map(second)
    )


def estimate(
    predictions: pd.DataFrame, side_tables: Path, parameters: Any, settings: EvaluationSettings
) -> Estimates:
    """Return every score that the study reports, from its predictions and side tables."""
    experiment = predictions["experiment"]
    quoted = pd.read_parquet(side_tables / "quoted.parquet")
    main = predictions[(experiment == "main") & predictions["test"].isin(quoted["test"])]
    marked = main.merge(quoted, "left", indicator=True)
    unquoted = marked[marked["_merge"] == "left_only"].assign(experiment="unquoted")
    classified = pd.concat([predictions[~experiment.isin(["linking", "sentiment"])], unquoted])
    chosen = predictions[(experiment == "main") & (predictions["model"] == "improved")]
    halves = chosen.merge(pd.read_parquet(side_tables / "threads.parquet"))
    halves["experiment"] = halves["more"].map({True: "more_agreement", False: "less_agreement"})
    linking = predictions[experiment == "linking"]
    # A cut at the gold length changes no score, and so no AUROC.
    ranked = classified[~classified["experiment"].str.endswith("gold_length")]
    ranked = pd.concat([ranked, linking, halves, predictions[experiment == "sentiment"]])
    estimates = (
        score_labels(pd.concat([classified, halves]), CLASSES, METRICS, settings)
        | score_labels(linking, CLASSES, ["kappa", "f1"], settings)
        | score_labels(_relabelling(predictions), CLASSES, ["kappa", "weighted_f1"], settings)
        | score_auroc(ranked, "important", settings)
        | score_means(pd.read_parquet(side_tables / "measures.parquet"), settings)
        | _sentiment(predictions, settings)
    )
    return estimates | _drops(estimates)
