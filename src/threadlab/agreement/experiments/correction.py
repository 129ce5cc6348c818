"""The experiment `correction`: does it help to correct the labels that the side rule gives?

The models are scored against what the posters said that they meant.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from threadlab.agreement.beyond.inputs import CLASSES, decide
from threadlab.agreement.beyond.problem import describe_labelled, learn, make_problem
from threadlab.agreement.beyond.settings import SoftLabels
from threadlab.agreement.protocol import Agreement
from threadlab.corpora.splits import Rows
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.protocol import Decisions
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Trainer

OTHER = {"agree": "disagree", "disagree": "agree"}
HARD = SoftLabels(band=0, softness=1)  # Labels from sides have no rating to soften.
Treatment = Literal["side_labels", "corrected", "pruned", "stated_intent"]


class StatedIntent(Agreement):
    """Test only the pairs whose poster said that they agree or disagree, against what was said."""

    def folds(self) -> Iterator[Fold]:
        stated = self.items["meant"].isin(OTHER).to_numpy()
        for fold in super().folds():
            yield self.fold(fold.number, fold.train, fold.test[stated[fold.test]])

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions | None:
        decided = super().decide(fold, scorer, rows)
        return decided and Decisions(decided.rows.assign(label=self.items["meant"]))


def suspects(
    pairs: pd.DataFrame, logits: Matrix, train: Rows, confidence: float
) -> pd.Series[bool]:
    """Return whether each pair's side label is wrong with a probability of at least `confidence`.

    The `logits` of a text model cannot say that alone: they ignore the label, which is usually
    right. So a logistic regression weighs the two against each other. It learns from the pairs in
    `train` whose poster stated an intent.
    """
    agrees = (pairs["label"] == "agree").to_numpy()
    evidence = np.column_stack([logits[:, 0] - logits[:, 1], agrees])
    stated = train[pairs["meant"].iloc[train].isin(OTHER)]
    meant = pairs["meant"].iloc[stated] == "agree"
    if meant.nunique() < 2:
        return pd.Series(False, pairs.index)
    chances = LogisticRegression().fit(evidence[stated], meant).predict_proba(evidence)
    return pd.Series(np.where(agrees, chances[:, 0], chances[:, 1]) >= confidence, pairs.index)


_describe = reuse(describe_labelled)


def _trainer(
    data: Data, labels: pd.Series[str], train: Rows, stacking: StackingSettings, seed: int
) -> Trainer:
    hard = {name: (labels == name).astype(float) for name in OTHER}
    problem = make_problem(Data(data.rows.assign(label=labels, **hard), data.blocks))
    return Trainer(problem, train, stacking, seed)


@reuse
def _logits(data: Data, fold: Fold, inputs: list[str], stacking: StackingSettings) -> Matrix:
    """Every pair's logits from a model of the side labels, out of fold on the training side."""
    return _trainer(data, data.rows["label"], fold.train, stacking, fold.splits.seed).fit(inputs)[1]


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    treatment: Treatment,
    inputs: list[str],
    confidence: float,
    stacking: StackingSettings,
    vectors: Path,
) -> Scorer:
    """A stack that learns from the side labels after a `treatment` of the suspect ones.

    They are kept, flipped or dropped; or each label is replaced by the stated intent. The notes
    of `corrected` count the flips, and how many of them mend or spoil a label.
    """
    data, labels, train = _describe(items, vectors, HARD, None, inputs), items["label"], fold.train
    suspect = suspects(items, _logits(data, fold, inputs, stacking), train, confidence)
    flipped = items.iloc[train][suspect.iloc[train]]
    counts = {
        "flipped": len(flipped),
        "mended": int((flipped["meant"] == flipped["label"].map(OTHER)).sum()),
        "spoiled": int((flipped["meant"] == flipped["label"]).sum()),
    }
    if treatment == "corrected":
        labels = labels.mask(suspect, labels.map(OTHER))
    elif treatment == "pruned":
        train = train[~suspect.iloc[train]]
    elif treatment == "stated_intent":
        labels = items["meant"].where(items["meant"].isin(OTHER), labels)
    logits = learn(_trainer(data, labels, train, stacking, fold.splits.seed), inputs)[1]
    return Scorer(
        lambda rows: decide(logits[rows])[CLASSES],
        notes=lambda rows: [counts] if treatment == "corrected" else [],
    )
