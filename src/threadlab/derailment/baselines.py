"""The baselines without a neural network. Each scores a prefix from that prefix alone."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from threadlab.core.progress import progress
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows
from threadlab.derailment.cues import PromptTypes, politeness
from threadlab.derailment.protocols import Fold, Forecast, folds, raise_alarms, separation
from threadlab.derailment.settings import BaselineSettings
from threadlab.derailment.views import flatten, prefixes
from threadlab.learning.predictions import write_predictions


class Prefixes:
    """Every prefix of some conversations, with the features that need no fitting."""

    def __init__(self, conversations: pd.DataFrame, settings: BaselineSettings) -> None:
        self.settings = settings
        self.derails = conversations["derails"].to_numpy()
        self.sizes = conversations["texts"].map(len).to_numpy()
        self.ends = self.sizes.cumsum()
        self.comments = np.array(flatten(list(conversations["texts"])), dtype=object)
        self.first = np.repeat(self.ends - self.sizes, self.sizes)
        self.seen = np.arange(len(self.comments)) - self.first + 1
        self.titled = np.repeat(conversations["titled"].to_numpy(), self.sizes)
        self.texts = flatten([prefixes(texts) for texts in conversations["texts"]])
        self.counts = CountVectorizer(ngram_range=(1, 2)).fit_transform(self.texts)
        self.cues = np.array([politeness(text) for text in self.comments])

    def whole(self, rows: Rows) -> Rows:
        """The last prefix of each of the conversations at `rows`."""
        return np.asarray(self.ends[rows] - 1)

    def forecast(self, scores: Any) -> Forecast:
        """From one score per prefix."""
        by_conversation = np.split(np.asarray(scores, dtype=float), self.ends[:-1])
        return lambda rows: [by_conversation[row] for row in rows]

    def regress(self, features: Any, fold: Fold) -> Forecast:
        """Logistic regression on whole contexts, with the C that validation data prefers."""
        forecasts = []
        for strength in self.settings.regularisation:
            model = LogisticRegression(C=strength, max_iter=1000)
            model.fit(features[self.whole(fold.fit)], self.derails[fold.fit])
            forecasts.append(self.forecast(model.predict_proba(features)[:, 1]))
        held_out = self.derails[fold.validation]
        return max(forecasts, key=lambda forecast: separation(forecast(fold.validation), held_out))

    def regress_scaled(self, features: Any, fold: Fold) -> Forecast:
        scaler = StandardScaler().fit(features[self.whole(fold.fit)])
        return self.regress(scaler.transform(features), fold)


def length(data: Prefixes, fold: Fold) -> Forecast:
    """Words and comments so far."""
    words = [len(text.split()) for text in data.texts]
    return data.regress_scaled(np.log1p(np.column_stack([words, data.seen])), fold)


def bag_of_words(data: Prefixes, fold: Fold) -> Forecast:
    """TF-IDF of the words and word pairs so far, over the training side's vocabulary."""
    in_training = np.asarray((data.counts[data.whole(fold.fit)] > 0).sum(axis=0)).ravel()
    counts = data.counts[:, in_training >= 2]
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts[data.whole(fold.fit)])
    return data.regress(weighting.transform(counts), fold)


def handcrafted(data: Prefixes, fold: Fold) -> Forecast:
    """Politeness and prompt type of the opening comment and of its first reply, once seen."""
    training = np.isin(data.first, data.first[data.whole(fold.fit)])
    prompts = PromptTypes(data.settings.prompt_types).fit(list(data.comments[training]))
    cues = np.hstack([data.cues, prompts.transform(list(data.comments))])
    exchange = []
    for turn in (0, 1):
        seen = data.seen > data.titled + turn
        comment = np.where(seen, data.first + data.titled + turn, 0)
        exchange.append(np.where(seen[:, None], cues[comment], cues[training].mean(axis=0)))
    return data.regress_scaled(np.hstack(exchange), fold)


MODELS: dict[str, Callable[[Prefixes, Fold], Forecast]] = {
    "length": length,
    "bag_of_words": bag_of_words,
    "handcrafted": handcrafted,
}


def _trivial(predictions: pd.DataFrame, scores: Any) -> pd.DataFrame:
    """`predictions` with one score for all of a conversation's prefixes, and a threshold of ½."""
    sizes = predictions["prefixes"].map(len)
    return predictions.assign(
        prediction=np.where(scores > 0.5, "derails", "civil"),
        score=scores,
        threshold=0.5,
        validation=np.nan,
        prefixes=pd.Series(list(map(np.full, sizes, scores)), predictions.index, object),
    )


def run(
    test: str,
    conversations: Path,
    settings: BaselineSettings,
    splits: SplitSettings,
    predictions: Path,
) -> None:
    """Job: the linear baselines, `majority` and `random` on one test."""
    table = pd.read_parquet(conversations)
    data = Prefixes(table, settings)
    parts = []
    for fold in progress(list(folds(table, splits)), "folds"):
        for name, model in MODELS.items():
            rows, _ = raise_alarms(test, table, fold, model(data, fold), splits)
            parts.append(rows.assign(model=name, seed=0))
        commoner = float(data.derails[fold.fit].mean() >= 0.5)
        parts.append(_trivial(rows, np.full(len(rows), commoner)).assign(model="majority", seed=0))
        for seed in range(settings.random_seeds):
            toss = np.random.default_rng([seed, fold.number]).random(len(rows)).round(2)
            parts.append(_trivial(rows, toss).assign(model="random", seed=seed))
    write_predictions((part.assign(experiment="main") for part in parts), "derailment", predictions)
