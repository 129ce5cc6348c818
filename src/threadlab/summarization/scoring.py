"""Which scores the summarization study reports."""

from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.evaluation.bootstrap import Estimates, score_auroc, score_labels, score_means
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.predictions import LABELS

CLAIMS = Path(__file__).parent / "claims.yaml"
CLASSES = LABELS["summarization"]
METRICS = ["weighted_f1", "f1_important", "balanced_accuracy"]


def estimate(
    predictions: pd.DataFrame, beside: Path, parameters: Any, settings: EvaluationSettings
) -> Estimates:
    experiment = predictions["experiment"]
    quoted = pd.read_parquet(beside / "quoted.parquet")
    main = predictions[(experiment == "main") & predictions["test"].isin(quoted["test"])]
    marked = main.merge(quoted, "left", indicator=True)
    unquoted = marked[marked["_merge"] == "left_only"].assign(experiment="unquoted")
    classified = pd.concat([predictions[~experiment.isin(["linking", "sentiment"])], unquoted])
    return (
        score_labels(classified, CLASSES, METRICS, settings)
        | score_labels(predictions[experiment == "linking"], CLASSES, ["kappa", "f1"], settings)
        | score_auroc(predictions[experiment == "sentiment"], "important", settings)
        | score_means(pd.read_parquet(beside / "measures.parquet"), settings)
    )
