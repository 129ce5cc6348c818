"""The models that learn no weights: the rankers and the trivial baselines."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from threadlab.corpora.splits import Rows
from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.threshold import metric_at
from threadlab.summarization import rankers
from threadlab.summarization.selection import gold_cut
from threadlab.text.tokens import content_words, words


def _ranking(items: pd.DataFrame, rank: Callable[[rankers.Sentences], rankers.Vector]) -> Scorer:
    """A scorer that applies `rank` to the content words of each conversation."""

    def score(rows: Rows) -> pd.Series[float]:
        sentences = items.iloc[rows]
        content = sentences["text"].map(content_words).groupby(sentences["conversation_id"])
        ranked = (pd.Series(rank(list(said)), said.index) for _, said in content)
        return pd.concat(ranked).loc[sentences.index]

    return Scorer(score, ranks=True)


def ranker(items: pd.DataFrame, fold: Fold, seed: int, name: str) -> Scorer:
    """Rank the sentences of each conversation by the function of this `name` in `rankers`."""
    return _ranking(items, getattr(rankers, name))


def lexrank(items: pd.DataFrame, fold: Fold, seed: int, threshold: float) -> Scorer:
    """Rank the sentences by LexRank, which links those whose cosine exceeds `threshold`."""
    return _ranking(items, partial(rankers.lexrank, threshold=threshold))


@reuse
def _lexranks(items: pd.DataFrame, thresholds: list[float]) -> list[pd.Series[float]]:
    every = np.arange(len(items))
    return [_ranking(items, partial(rankers.lexrank, threshold=t)).score(every) for t in thresholds]


def lexrank_tuned(items: pd.DataFrame, fold: Fold, seed: int, thresholds: list[float]) -> Scorer:
    """Rank by LexRank, with that one of `thresholds` which does best on the training side."""
    training = items.iloc[fold.train]

    def reached(scores: pd.Series[float]) -> float:
        chosen = gold_cut(training, scores.iloc[fold.train])
        return float(metric_at(chosen, training["important"], [0.5], weighted_f1)[0])

    best = max(_lexranks(items, thresholds), key=reached)
    return Scorer(lambda rows: best.iloc[rows], ranks=True)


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
