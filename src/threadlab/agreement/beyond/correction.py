"""Does it help to correct the side rule's labels? Posters' own stated intent is the judge."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

from threadlab.agreement.beyond.problem import learn, make_problem, predicted, read, study_folds
from threadlab.corpora.splits import Rows
from threadlab.learning.predictions import write_predictions
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Trainer

OTHER = {"agree": "disagree", "disagree": "agree"}


def suspects(labels: "pd.Series[str]", logits: Matrix, confidence: float) -> "pd.Series[bool]":
    """The pairs whose other label is at least as likely as `confidence`."""
    agrees = softmax(logits[:, :2], axis=1)[:, 0]
    return pd.Series(np.where(labels == "agree", 1 - agrees, agrees) >= confidence)


def run(
    pairs: Path,
    vectors: Path,
    inputs: list[str],
    confidence: float,
    stacking: StackingSettings,
    seed: int,
    predictions: Path,
    corrections: Path,
) -> None:
    """Job: agree against disagree. Out-of-fold scores correct the labels; `meant` does not."""
    every, blocks = read(pairs, vectors, band=0, softness=1)
    sided = np.flatnonzero(every["label"] != "none")
    rows = every.iloc[sided].reset_index(drop=True)
    blocks, stated = {name: own[sided] for name, own in blocks.items()}, rows["meant"].isin(OTHER)

    def fitted(labels: "pd.Series[str]", train: Rows, tuned: bool = True) -> Matrix:
        hard = {name: (labels == name).astype(float) for name in OTHER}
        trainer = Trainer(
            make_problem(Data(rows.assign(label=labels, **hard), blocks)), train, stacking, seed
        )
        return (learn(trainer, inputs) if tuned else trainer.fit(inputs))[1]

    parts, flips = [], []
    for _, train, test in study_folds(rows):
        suspect = suspects(rows["label"], fitted(rows["label"], train, tuned=False), confidence)
        flips.append(rows.iloc[train][suspect.iloc[train]])
        trained = {
            "side_labels": (rows["label"], train),
            "corrected": (rows["label"].mask(suspect, rows["label"].map(OTHER)), train),
            "pruned": (rows["label"], train[~suspect.iloc[train]]),
            "stated_intent": (rows["meant"].where(stated, rows["label"]), train),
        }
        judged, test = rows.assign(label=rows["meant"]), test[stated.iloc[test]]
        for name, (labels, side) in trained.items():
            own = predicted(judged, fitted(labels, side), test, pairs.parent.name)
            parts.append(own.assign(experiment="correction", model=name))
    write_predictions(parts, "agreement", predictions)
    flipped = pd.concat(flips)
    counts = {
        "flipped": len(flipped),
        "mended": (flipped["meant"] == flipped["label"].map(OTHER)).sum(),
        "spoiled": (flipped["meant"] == flipped["label"]).sum(),
    }
    pd.DataFrame([counts]).to_parquet(corrections, index=False)
