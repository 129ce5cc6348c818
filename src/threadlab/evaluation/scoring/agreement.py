"""Which scores the agreement study reports."""

from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.evaluation.bootstrap import Estimates, score_labels
from threadlab.learning.labels import LABELS
from threadlab.registry.evaluation_settings import EvaluationSettings

CLAIMS = Path(__file__).parent / "../../agreement/claims.yaml"
HEADLINE = "macro_f1"
CLASSES = LABELS["agreement"]
METRICS = ["macro_f1", "accuracy", *(f"f1_{label}" for label in CLASSES)]
BRIEF = ["two_way", "curve", "adaptation", "scarce", "correction"]


def estimate(
    predictions: pd.DataFrame, side_tables: Path, parameters: Any, settings: EvaluationSettings
) -> Estimates:
    """Return every score that the study reports, from its predictions."""
    per_class = [f"{metric}_{label}" for metric in ("precision", "recall") for label in CLASSES]
    noise = predictions[predictions["experiment"] == "label_noise"]
    # Where both the rule and the poster take a side, they can be held against each other.
    sided = noise[(noise["label"] != "none") & (noise["prediction"] != "none")]
    noise = pd.concat([noise, sided.assign(experiment="label_noise_sided")])
    brief = predictions["experiment"].isin(BRIEF)
    full = predictions[~brief & (predictions["experiment"] != "label_noise")]
    return (
        score_labels(predictions[brief], CLASSES, ["macro_f1"], settings)
        | score_labels(full, CLASSES, METRICS, settings)
        | score_labels(full[full["model"] == "best"], CLASSES, per_class, settings)
        | score_labels(noise, CLASSES, ["accuracy", "kappa", *per_class], settings)
    )
