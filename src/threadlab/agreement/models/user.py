"""A user's `predict(train, test)` as an agreement model."""

from pathlib import Path

import pandas as pd

from threadlab.agreement.protocol import shown
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.user_model import Predict, ask


def fit(items: pd.DataFrame, fold: Fold, seed: int, predict: Path | Predict) -> Scorer:
    """Call `predict` once, with the whole training side."""
    table = shown(items)
    scores = ask(predict, table.iloc[fold.train], table.iloc[fold.test])
    return Scorer(lambda rows: scores.loc[rows], exact=True)
