"""Which scores the summarization study reports."""

from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.evaluation.bootstrap import Estimates, score_auroc, score_labels, score_means
from threadlab.learning.labels import LABELS
from threadlab.registry.evaluation_settings import EvaluationSettings

CLAIMS = Path(__file__).parent / "../../summarization/claims.yaml"
HEADLINE = "weighted_f1"
CLASSES = LABELS["summarization"]
METRICS = ["weighted_f1", "f1_important", "balanced_accuracy"]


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
    return (
        score_labels(pd.concat([classified, halves]), CLASSES, METRICS, settings)
        | score_labels(predictions[experiment == "linking"], CLASSES, ["kappa", "f1"], settings)
        | score_auroc(predictions[experiment == "sentiment"], "important", settings)
        | score_auroc(halves, "important", settings)
        | score_means(pd.read_parquet(side_tables / "measures.parquet"), settings)
    )
