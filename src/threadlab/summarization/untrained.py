"""The untrained models: the rankers, the trivial baselines, and sentiment as a score."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import assign_folds, cross_validation
from threadlab.learning.predictions import write_predictions
from threadlab.summarization.plan import RANKERS
from threadlab.summarization.rankers import Sentences, Vector, klsum, lexrank, sumbasic
from threadlab.summarization.selection import gold_cut
from threadlab.summarization.sentences import predicted, read_sentences
from threadlab.summarization.settings import RankerSettings
from threadlab.text.sentiment import sentence_sentiment
from threadlab.text.tokens import content_words, words

LENGTH_BANDS = 5


def run(tables: Path, settings: RankerSettings, splits: SplitSettings, predictions: Path) -> None:
    """Job: the untrained models on one corpus, and positive sentiment as a score of its own."""
    table = read_sentences(tables)
    folds = assign_folds(table["group"], splits.folds, splits.seed)
    content = table["text"].map(content_words).groupby(table["conversation_id"])
    rankers: dict[str, Callable[[Sentences], Vector]] = {
        "sumbasic": sumbasic,
        "klsum": klsum,
        "lexrank": partial(lexrank, threshold=settings.lexrank_threshold),
    }
    scores = {
        (name, 0): pd.concat(
            pd.Series(rankers[name](list(own)), own.index) for _, own in content
        ).sort_index()
        for name in RANKERS
    }
    scores["lead", 0] = 1 / (1 + content.cumcount())
    scores["longest", 0] = table["text"].map(lambda text: len(words(text)))
    for seed in range(settings.random_seeds):
        scores["random", seed] = pd.Series(np.random.default_rng(seed).random(len(table)))
    parts = [
        predicted(table, own, gold_cut(table, own), model=name, seed=seed, fold=folds)
        for (name, seed), own in scores.items()
    ]
    for fold, train, test in cross_validation(table, splits):
        commoner = np.full(len(test), table["important"].iloc[train].mean() > 0.5)
        parts.append(predicted(table.iloc[test], commoner, commoner, model="majority", fold=fold))
    positive = table["text"].map(lambda text: sentence_sentiment(text)["positive"])
    flagged, named = positive > 0, {"experiment": "sentiment", "fold": folds}
    parts.append(predicted(table, positive, flagged, model="positive_sentiment", **named))
    for seed in range(settings.random_seeds):
        adjusted = among_like_lengths(positive, scores["longest", 0], seed)
        parts.append(
            predicted(
                table, adjusted, flagged, model="positive_sentiment_by_length", seed=seed, **named
            )
        )
    write_predictions(parts, "summarization", predictions)


def among_like_lengths(
    scores: "pd.Series[float]", lengths: "pd.Series[float]", seed: int
) -> "pd.Series[float]":
    """Each score's rank among sentences of about the same length, from 0 to 1.

    Ties are broken at random: short sentences tie more often, so shared ranks would tell length.
    """
    shuffled = scores.sample(frac=1, random_state=seed)
    bands = shuffled.groupby((lengths.rank(pct=True) * LENGTH_BANDS).map(np.ceil))
    return ((bands.rank(method="first") - 0.5) / bands.transform("size")).sort_index()
