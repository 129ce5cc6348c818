"""Positive sentiment as a score of importance, as it is and among sentences of like length."""

import numpy as np
import pandas as pd

from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.text.sentiment import sentence_sentiment
from threadlab.text.tokens import words

LENGTH_BANDS = 5


@reuse
def _measure(items: pd.DataFrame) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The positive sentiment of each sentence, and its length in words."""
    positive = items["text"].map(lambda text: sentence_sentiment(text)["positive"])
    return positive, items["text"].map(lambda text: len(words(text)))


def among_like_lengths(
    scores: "pd.Series[float]", lengths: "pd.Series[float]", seed: int
) -> "pd.Series[float]":
    """Return each score's rank among sentences of about the same length, from 0 to 1.

    Ties are broken at random: short sentences tie more often, so shared ranks would tell length.
    """
    shuffled = scores.sample(frac=1, random_state=seed)
    bands = shuffled.groupby((lengths.rank(pct=True) * LENGTH_BANDS).map(np.ceil))
    return ((bands.rank(method="first") - 0.5) / bands.transform("size")).sort_index()


def fit(items: pd.DataFrame, fold: Fold, seed: int, by_length: bool) -> Scorer:
    """Call a sentence important if it has any positive word. Only the ranking is reported."""
    positive, lengths = _measure(items)
    scores = among_like_lengths(positive, lengths, seed) if by_length else positive
    return Scorer(lambda rows: scores.iloc[rows], predict=lambda rows: positive.iloc[rows] > 0)
