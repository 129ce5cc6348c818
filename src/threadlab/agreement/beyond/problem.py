"""What the candidates learn from a data set's pairs."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.agreement.beyond.inputs import CLASSES, combiner_inputs, decide, describe
from threadlab.agreement.pairs import by_rule_none
from threadlab.corpora.splits import Rows, Split, check_split, training_side
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.combiner import cross_entropy
from threadlab.learning.stacking.stack import Problem, Stack, Trainer

MEMBERS = ["words", "opening", "vectors"]
SHIFTS = np.linspace(-1, 1, 9)


def study_folds(pairs: pd.DataFrame) -> Iterator[Split]:
    """The folds on which the replicated models were tested."""
    for fold in sorted(set(pairs["fold"])):
        test = np.flatnonzero(pairs["fold"] == fold)
        train = training_side(pairs, pairs.iloc[test])
        check_split(pairs.iloc[train], pairs.iloc[test])
        yield Split(fold, train, test)


def soft_labels(pairs: pd.DataFrame, band: float, softness: float) -> pd.DataFrame:
    """How far each pair is `agree` and `disagree`: by degrees, if it is rated."""
    signs = {"agree": 1, "disagree": -1}
    if "rating" not in pairs:
        return pd.DataFrame({label: pairs["label"] == label for label in signs}).astype(float)
    beyond_band = pd.DataFrame({label: s * pairs["rating"] - band for label, s in signs.items()})
    return pd.DataFrame(expit(beyond_band / softness))


def read(pairs: Path, vectors: Path, band: float, softness: float) -> Data:
    """A pair that the side rule calls *none* says nothing of its text, so it has no `weight`."""
    table = pd.read_parquet(pairs)
    table = table.join(soft_labels(table, band, softness))
    table["weight"] = 1.0 - by_rule_none(table) if "meant" in table else 1.0
    return describe(table, np.load(vectors / f"{pairs.parent.name}.npy"))


def make_problem(data: Data) -> Problem:
    rows = data.rows
    classes = pd.Index(CLASSES).get_indexer(pd.Index(rows["label"]))
    return Problem(
        data,
        members=MEMBERS,
        targets=rows[["agree", "disagree"]].to_numpy(),
        weights=rows["weight"].to_numpy(),
        combiner_inputs=combiner_inputs,
        outputs=len(CLASSES),
        loss=lambda own: cross_entropy(classes[own], balanced=True),
    )


def learn(trainer: Trainer, inputs: list[str]) -> tuple[Stack, Matrix, float]:
    """A candidate, every pair's logits, and its macro F1 on the inner folds.

    Balanced training calls a rare class too often, so the logits are shifted to the best F1.
    """
    stack, logits = trainer.fit(inputs)
    labels = trainer.problem.data.rows["label"].iloc[trainer.train].to_numpy()
    truth = labels[:, None] == np.array(CLASSES)

    def reached(shift: Matrix) -> float:
        called = np.eye(len(CLASSES))[(logits[trainer.train] + shift).argmax(axis=1)]
        return float(np.mean(2 * (called * truth).sum(0) / (called + truth).sum(0).clip(1)))

    shifts = sorted(product(SHIFTS, SHIFTS, [0.0]), key=lambda own: np.abs(own).sum())
    shift = max(map(np.array, shifts), key=reached)
    combiner = stack.combiner._replace(bias=stack.combiner.bias + shift)
    return stack._replace(combiner=combiner), logits + shift, reached(shift)


def predicted(pairs: pd.DataFrame, logits: Matrix, test: Rows, dataset: str) -> pd.DataFrame:
    decided = decide(logits[test])[["prediction", "score"]]
    rows = pairs.iloc[test][["group", "item", "label", "fold"]].reset_index(drop=True)
    return rows.join(decided).assign(train=dataset, test=dataset, seed=0)
