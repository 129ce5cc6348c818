"""Which scores the agreement study reports."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.corpora.entries import LABELS
from threadlab.evaluation.bootstrap import Estimates, score_class_auroc, score_labels
from threadlab.evaluation.estimate import weighted_sum
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.predictions import CONDITION, probability_columns

CLAIMS = Path(__file__).parent / "claims.yaml"
HEADLINE = "macro_f1"
CLASSES = LABELS["agreement"]
METRICS = ["macro_f1", "accuracy", *(f"f1_{label}" for label in CLASSES)]
SLOPES = {"macro_f1": "slope", "auroc": "slope_auroc"}
BRIEF = ["two_way", "curve", "adaptation", "scarce", "correction"]
RESCORED: dict[str, str | None] = {}


def lists(parameters: Any) -> dict[str, list[str]]:
    """Return the lists that `claims.yaml` needs from the run."""
    return {"abcd": ["abcd" if parameters["abcd"] else "createdebate"]}


def _slopes(estimates: Estimates, shares: list[float]) -> Estimates:
    """Return each learning curve's least-squares slope over the base-10 log of its size."""
    shares, slopes = sorted(set(shares)), {}
    centred = np.log10(shares) - np.log10(shares).mean()
    models = [f"share_{share:g}" for share in shares]
    for cell in estimates:
        points = [cell._replace(model=model) for model in models]
        if cell == points[0] and len(points) > 1 and cell.metric in SLOPES:
            slope = weighted_sum(
                [estimates[point] for point in points], centred / (centred @ centred)
            )
            slopes[cell._replace(model="all", metric=SLOPES[cell.metric])] = slope
    return slopes


def estimate(
    predictions: pd.DataFrame, side_tables: Path, parameters: Any, settings: EvaluationSettings
) -> Estimates:
    """Return every score that the study reports, from its predictions."""
    # Millions of rows are filtered several times, which takes far longer with text than with codes.
    named = dict.fromkeys([*CONDITION, "group", "label", "prediction"], "category")
    predictions = predictions.drop(columns="item").astype(named)
    per_class = [f"{metric}_{label}" for metric in ("precision", "recall") for label in CLASSES]
    noise = predictions[predictions["experiment"] == "label_noise"]
    # Where both the rule and the poster take a side, they can be held against each other.
    sided = noise[(noise["label"] != "none") & (noise["prediction"] != "none")]
    noise = pd.concat([noise, sided.assign(experiment="label_noise_sided")])
    brief = predictions["experiment"].isin(BRIEF)
    full = predictions[~brief & (predictions["experiment"] != "label_noise")]
    best = full[full["model"] == "best"]
    ranked = predictions[predictions["experiment"] != "label_noise"]
    areas = score_class_auroc(ranked, probability_columns("agreement"), settings)
    estimates = (
        score_labels(predictions[brief], CLASSES, ["macro_f1"], settings)
        | score_labels(full, CLASSES, METRICS, settings)
        | score_labels(best, CLASSES, [*per_class, *(f"kappa_{c}" for c in CLASSES)], settings)
        | score_labels(noise, CLASSES, ["accuracy", "kappa", *per_class], settings)
        | {c: area for c, area in areas.items() if c.metric == "auroc" or c.model == "best"}
    )
    return estimates | _slopes(estimates, parameters["curves"]["shares"])
