"""What the candidates learn from a data set's pairs."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.agreement.beyond.inputs import CLASSES, combiner_inputs, describe
from threadlab.agreement.beyond.settings import SoftLabels
from threadlab.agreement.items import by_rule_none
from threadlab.encoders.pieces import Pieces
from threadlab.learning.metrics import macro_f1
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.combiner import balancing, cross_entropy
from threadlab.learning.stacking.stack import Problem, Stack, Trainer

MEMBERS = ["words", "scoped", "opening", "vectors", "first", "pair"]
SHIFTS = np.linspace(-1, 1, 9)


def soft_labels(pairs: pd.DataFrame, band: float, softness: float) -> pd.DataFrame:
    """Return the degree, from 0 to 1, to which each pair is `agree` and `disagree`.

    A rated pair's degree is a logistic function of its rating, which is one half at `band` from
    zero and has the scale `softness`. An unrated pair's degree is 0 or 1, from its label.
    """
    signs = {"agree": 1, "disagree": -1}
    if "rating" not in pairs:
        return pd.DataFrame({label: pairs["label"] == label for label in signs}).astype(float)
    beyond_band = pd.DataFrame({label: s * pairs["rating"] - band for label, s in signs.items()})
    return pd.DataFrame(expit(beyond_band / softness))


def describe_labelled(
    pairs: pd.DataFrame,
    vectors: Path,
    soft: SoftLabels,
    quotes: Path | None = None,
    inputs: list[str] | None = None,
) -> Data:
    """Return the pairs of one data set with their blocks, soft labels and training `weight`.

    `vectors` and `quotes` are the folders with the vectors of its responses and of its quotes, and
    `inputs` is as in `describe`. A pair that the side rule calls *none* says nothing about its
    text, so its weight is zero.
    """
    table = pairs.join(soft_labels(pairs, soft.band, soft.softness))
    table["weight"] = 1.0 - by_rule_none(table) if "meant" in table else 1.0
    name, rows = pairs["dataset"].iloc[0], pairs.get("row", pairs.index)
    quoted = Pieces.load(quotes, name).take(rows) if quotes else None
    return describe(table, Pieces.load(vectors, name).take(rows), quoted, inputs)


def make_problem(data: Data) -> Problem:
    """Return the problem in which members learn the soft labels, and the combiner three classes."""
    rows = data.rows
    classes = pd.Index(CLASSES).get_indexer(pd.Index(rows["label"]))
    return Problem(
        data,
        members=[name for name in MEMBERS if name in data.blocks],
        targets=rows[["agree", "disagree"]].to_numpy(),
        weights=rows["weight"].to_numpy(),
        combiner_inputs=combiner_inputs,
        outputs=len(CLASSES),
        loss=lambda positions: cross_entropy(classes[positions], balancing(classes[positions])),
    )


def learn(trainer: Trainer, inputs: list[str]) -> tuple[Stack, Matrix, float]:
    """Fit a stack, and return it with every pair's logits and its macro F1 on the inner folds.

    Balanced training calls a rare class too often, so the logits are shifted to the best F1.
    """
    stack, logits = trainer.fit(inputs)
    labels = trainer.problem.data.rows["label"].iloc[trainer.train].to_numpy()
    truth = labels[:, None] == np.array(CLASSES)

    def reached(shift: Matrix) -> float:
        predicted = np.eye(len(CLASSES))[(logits[trainer.train] + shift).argmax(axis=1)]
        return float(macro_f1(truth.T @ predicted))

    shifts = sorted(product(SHIFTS, SHIFTS, [0.0]), key=lambda offsets: np.abs(offsets).sum())
    shift = max(map(np.array, shifts), key=reached)
    combiner = stack.combiner._replace(bias=stack.combiner.bias + shift)
    return stack._replace(combiner=combiner), logits + shift, reached(shift)
