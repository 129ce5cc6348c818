"""The models that need no training: the three rankers and the trivial baselines."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from threadlab.corpora.splits import Rows
from threadlab.learning.model import Fold, Scorer
from threadlab.summarization import rankers
from threadlab.text.tokens import content_words, words


def _ranking(items: pd.DataFrame, rank: Callable[[rankers.Sentences], rankers.Vector]) -> Scorer:
    """A scorer that applies `rank` to the content words of each conversation."""

    def score(rows: Rows) -> "pd.Series[float]":
        sentences = items.iloc[rows]
        content = sentences["text"].map(content_words).groupby(sentences["conversation_id"])
        ranked = (pd.Series(rank(list(said)), said.index) for _, said in content)
        return pd.concat(ranked).loc[sentences.index]

    return Scorer(score, ranks=True)


def sumbasic(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Rank the sentences of each conversation by SumBasic."""
    return _ranking(items, rankers.sumbasic)


def klsum(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Rank the sentences of each conversation by KL-Sum."""
    return _ranking(items, rankers.klsum)


def lexrank(items: pd.DataFrame, fold: Fold, seed: int, threshold: float) -> Scorer:
    """Rank the sentences by LexRank, which links those whose cosine exceeds `threshold`."""
    return _ranking(items, partial(rankers.lexrank, threshold=threshold))


def lead(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Prefer the sentences that come first."""
    return _ranking(items, lambda sentences: 1 / (1.0 + np.arange(len(sentences))))


def longest(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Prefer the sentences with the most words."""
    return Scorer(lambda rows: [len(words(text)) for text in items["text"].iloc[rows]], ranks=True)


def random(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Rank the sentences by chance."""
    scores = np.random.default_rng(seed).random(len(items))
    return Scorer(lambda rows: scores[rows], ranks=True)


def majority(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Give every sentence the label that is commoner in training."""
    important = items["important"].iloc[fold.train].mean() > 0.5
    return Scorer(lambda rows: np.full(len(rows), important), threshold=0.5)
