"""A user's `predict(train, test)` as a summarizer."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.learning.model import Fold, Scorer
from threadlab.learning.user_model import Predict, ask
from threadlab.summarization.protocol import shown


def fit(items: pd.DataFrame, fold: Fold, seed: int, predict: Path | Predict) -> Scorer:
    """Call `predict` once, for the validation and the test sentences together."""
    table = shown(items)
    asked = table.iloc[np.union1d(fold.validation, fold.test)]
    scores = ask(predict, table.iloc[fold.fit], asked)["important"]
    return Scorer(lambda rows: scores[rows], exact=True)
