"""How far does bf16 move a score, beside the tolerance that a rerun is allowed?

Encoding a whole corpus in bf16 takes hours on a CPU that only emulates it. So this encodes a few
comments in both precisions, adds their differences at random to a finished run's vectors, trains
`hierarchical_multi` again and scores it. Run it in a checkout, after `./reproduce -- derailment`.
"""

import tempfile
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import load_file, save_file
from threadlab.derailment.plan import conditions

from threadlab.derailment import experiments
from threadlab.evaluation.bootstrap import Cell, score_auroc, score_labels
from threadlab.evaluation.scoring.derailment import METRICS
from threadlab.evaluation.study import score_table
from threadlab.learning.labels import LABELS
from threadlab.registry.settings import load_settings
from threadlab.text.encoder import Encoder

RUN = Path("results/cpu/derailment")
TESTS = ["wiki_validation", "wiki_thinned"]
MODEL = "hierarchical_multi"
COMMENTS = 64
SETTINGS = load_settings(Path("params.yaml"), "cpu")


def scores(file: Path) -> pd.DataFrame:
    rows, evaluation = pd.read_parquet(file), SETTINGS.evaluation
    estimates = score_labels(rows, LABELS["derailment"], METRICS, evaluation)
    table = score_table(estimates | score_auroc(rows, "derails", evaluation), evaluation)
    return table.set_index(list(Cell._fields)).droplevel(["experiment", "train", "model"])


def compare(test: str, folder: Path) -> pd.DataFrame:
    recipe, own = conditions(SETTINGS.derailment, test)[MODEL].recipe, RUN / test
    comments = pd.read_parquet(own / "conversations.parquet")["texts"].explode()
    texts = list(comments.sample(COMMENTS, random_state=0))
    coarse, fine = (
        Encoder.vectors(recipe.encoder.model_copy(update={"precision": precision}), texts)
        for precision in ("bf16", "fp32")
    )
    errors, vectors = coarse - fine, load_file(own / "comments.safetensors")["vectors"]
    print(f"{test}: the error is {(errors.std(0) / vectors.std(0)).mean():.1%} of the spread")
    torch.manual_seed(0)
    save_file(
        {"vectors": vectors + errors[torch.randint(COMMENTS, (len(vectors),))]}, folder / "in"
    )
    outputs = folder / "scratch", folder / "predictions", folder / "models"
    experiments.run(
        test, own / "conversations.parquet", recipe, SETTINGS.splits, *outputs, folder / "in"
    )
    before, after = scores(own / f"predictions/{MODEL}.parquet"), scores(folder / "predictions")
    moved = after["value"] - before["value"]
    return before[["value", "seed_deviation", "tolerance"]].assign(moved=moved)


if __name__ == "__main__":
    for name in TESTS:
        with tempfile.TemporaryDirectory() as scratch:
            print(compare(name, Path(scratch)).round(4))
