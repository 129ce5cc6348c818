"""What int8 does to the scores of one forecaster and one agreement model, in paired tests.

Run it in a checkout, after `./reproduce`. It first makes the same predictions from exact fp32
vectors, in a variation named `fp32`.
"""

import subprocess
import sys
from pathlib import Path

import pandas as pd
from timing import RUN, SETTINGS

from threadlab.corpora.entries import LABELS
from threadlab.evaluation.bootstrap import score_auroc, score_labels
from threadlab.evaluation.comparisons import compare

EXACT = Path("results/fp32")
ENCODERS = ["derailment.hierarchical.encoder", "beyond.encoder"]
MODELS = {
    ("derailment", "wiki_thinned", "hierarchical_multi"): "hierarchical_multi",
    ("agreement", "iac_spans", "portable"): "improved_agreement",
}


def predictions(run: Path, study: str, dataset: str, part: str) -> Path:
    return run / study / dataset / f"predictions/{part}.parquet"


def report(study: str, dataset: str, model: str, part: str) -> None:
    rounded, exact = (
        pd.read_parquet(predictions(run, study, dataset, part), filters=[("model", "==", model)])
        for run in (RUN, EXACT)
    )
    paired = rounded.merge(exact, on=["seed", "item"], validate="1:1")
    same = (paired["prediction_x"] == paired["prediction_y"]).mean()
    print(f"{model} on {dataset}: {same:.1%} of the decisions are the same")
    both = pd.concat([rounded.assign(model="int8"), exact.assign(model="fp32")])
    evaluation, binary = SETTINGS.evaluation, len(LABELS[study]) == 2
    estimates = score_labels(
        both, LABELS[study], ["accuracy" if binary else "macro_f1"], evaluation
    )
    estimates |= score_auroc(both, LABELS[study][0], evaluation) if binary else {}
    for cell, estimate in estimates.items():
        if cell.model == "int8":
            other = estimates[cell._replace(model="fp32")]
            difference = compare(estimate, "above", other).difference
            low, high = difference.interval(evaluation.level)
            print(
                f"  {cell.metric}: int8 {estimate.value:.4f}, fp32 {other.value:.4f}, difference "
                f"{difference.value:+.4f} ({low:+.4f} to {high:+.4f})"
            )


if __name__ == "__main__":
    changes = [word for key in ENCODERS for word in ("--set", f"{key}.precision=fp32")]
    targets = [str(predictions(EXACT, *key[:2], part)) for key, part in MODELS.items()]
    command = [sys.executable, "-m", "threadlab", "reproduce", "--name", EXACT.name, *changes]
    subprocess.run([*command, "--", *targets], check=True)
    for key, part in MODELS.items():
        report(*key, part)
