"""A user's `predict(train, test)` as a forecaster."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.derailment.protocol import shown
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.user_model import Predict, ask


def fit(items: pd.DataFrame, fold: Fold, seed: int, predict: Path | Predict) -> Scorer:
    """Train on whole conversations, and ask about every prefix of the others.

    Each prefix is a row of its own, and the rows are shuffled, so that no later comment shows.
    """
    whole = shown(items)
    asked = whole.iloc[np.union1d(fold.validation, fold.test)]
    starts = asked["texts"].map(lambda texts: [texts[: n + 1] for n in range(len(texts))])
    prefixes = asked.assign(texts=starts).explode("texts").reset_index(names="row")
    prefixes["text"] = prefixes["texts"].map("\n".join)
    shuffled = prefixes.sample(frac=1, random_state=fold.splits.seed).drop(columns="row")
    scores = ask(predict, whole.iloc[fold.fit], shuffled)["derails"].sort_index()
    by_row = {
        row: prefix_scores.to_numpy() for row, prefix_scores in scores.groupby(prefixes["row"])
    }
    return Scorer(lambda rows: [by_row[row] for row in rows], exact=True)
