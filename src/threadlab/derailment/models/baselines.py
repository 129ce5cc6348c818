"""The baselines without a neural network. Each scores a prefix from that prefix alone."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from threadlab.corpora.splits import Rows
from threadlab.derailment.cues import PromptTypes, politeness
from threadlab.derailment.protocol import Scores, separation
from threadlab.derailment.settings import Regression
from threadlab.derailment.views import flatten, prefixes
from threadlab.learning.model import Fold, Scorer, reuse


class Prefixes:
    """Every prefix of some conversations, with the features that need no fitting.

    There is one prefix for each comment, in order. For each, `conversation` is its conversation's
    row, `first` is the position of that conversation's first prefix, and `seen` is the number of
    texts in it.
    """

    def __init__(self, conversations: pd.DataFrame) -> None:
        self.derails = conversations["derails"].to_numpy()
        self.sizes = conversations["texts"].map(len).to_numpy()
        self.ends = self.sizes.cumsum()
        self.comments = np.array(flatten(list(conversations["texts"])), dtype=object)
        self.first = np.repeat(self.ends - self.sizes, self.sizes)
        self.conversation = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.seen = np.arange(len(self.comments)) - self.first + 1
        self.titled = np.repeat(conversations["titled"].to_numpy(), self.sizes)
        self.texts = flatten([prefixes(texts) for texts in conversations["texts"]])

    @cached_property
    def counts(self) -> Any:
        """How often each word and word pair occurs in each prefix."""
        return CountVectorizer(ngram_range=(1, 2)).fit_transform(self.texts)

    @cached_property
    def cues(self) -> Any:
        """The politeness strategies of each comment."""
        return np.array([politeness(text) for text in self.comments])

    def whole(self, rows: Rows) -> Rows:
        """Return the position of the last prefix of each of the conversations at `rows`."""
        return np.asarray(self.ends[rows] - 1)

    def of(self, rows: Rows) -> Rows:
        """Return the position of every prefix of the conversations at `rows`."""
        return np.flatnonzero(np.isin(self.conversation, rows))

    def scorer(self, scores: Any) -> Scorer:
        """Return a scorer that looks up `scores`, an array with one score per prefix."""
        by_conversation = np.split(np.asarray(scores, dtype=float), self.ends[:-1])
        return Scorer(lambda rows: [by_conversation[row] for row in rows])

    def regress(self, features: Any, fold: Fold, how: Regression) -> Scorer:
        """Fit logistic regression, with the C that validates best.

        `features` has a row for each prefix. In training on prefixes, those of one conversation
        share its weight equally, as they do in the hierarchical model's loss.
        """
        rows = self.of(fold.fit) if how.on_prefixes else self.whole(fold.fit)
        conversations = self.conversation[rows]
        weights = 1 / np.bincount(conversations)[conversations]
        scorers = []
        for strength in how.regularisation:
            model = LogisticRegression(alpha=1 / strength, max_iter=1000)
            model.fit(features[rows], self.derails[conversations], weights)
            scorers.append(self.scorer(model.predict_proba(features)[:, 1]))
        held_out = self.derails[fold.validation]
        return max(scorers, key=lambda scorer: separation(scorer.score(fold.validation), held_out))

    def regress_scaled(self, features: Any, fold: Fold, how: Regression) -> Scorer:
        """Standardise the features on the fitted rows, and then call `regress`."""
        scaler = StandardScaler().fit(features[self.whole(fold.fit)])
        return self.regress(scaler.transform(features), fold, how)


shared_prefixes = reuse(Prefixes)


def length(items: pd.DataFrame, fold: Fold, seed: int, how: Regression) -> Scorer:
    """Read only the numbers of words and of comments so far."""
    data = shared_prefixes(items)
    words = [len(text.split()) for text in data.texts]
    return data.regress_scaled(np.log1p(np.column_stack([words, data.seen])), fold, how)


def bag_of_words(items: pd.DataFrame, fold: Fold, seed: int, how: Regression) -> Scorer:
    """Read the TF-IDF of the words and word pairs so far, over the training side's vocabulary."""
    data = shared_prefixes(items)
    in_training = np.asarray((data.counts[data.whole(fold.fit)] > 0).sum(axis=0)).ravel()
    counts = data.counts[:, in_training >= 2]
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts[data.whole(fold.fit)])
    return data.regress(weighting.transform(counts), fold, how)


@reuse
def _cues(data: Prefixes, fold: Fold, prompt_types: int) -> Any:
    prompts = PromptTypes(prompt_types).fit(list(data.comments[data.of(fold.fit)]))
    return np.hstack([data.cues, prompts.transform(list(data.comments))])


def handcrafted(
    items: pd.DataFrame, fold: Fold, seed: int, how: Regression, prompt_types: int
) -> Scorer:
    """Read the politeness and prompt type of the opening comment and its first reply, once seen."""
    data = shared_prefixes(items)
    training, cues = data.of(fold.fit), _cues(data, fold, prompt_types)
    exchange = []
    for turn in (0, 1):
        seen = data.seen > data.titled + turn
        comment = np.where(seen, data.first + data.titled + turn, 0)
        exchange.append(np.where(seen[:, None], cues[comment], cues[training].mean(axis=0)))
    return data.regress_scaled(np.hstack(exchange), fold, how)


def _constant(items: pd.DataFrame, rows: Rows, scores: Any) -> Scores:
    """Each conversation's one score, repeated for all of its prefixes."""
    return list(map(np.full, items["texts"].iloc[rows].map(len), scores, strict=True))


def majority(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Give every conversation the outcome that is commoner in training."""
    derails = float(items["derails"].iloc[fold.fit].mean() >= 0.5)
    return Scorer(lambda rows: _constant(items, rows, [derails] * len(rows)), threshold=0.5)


def random(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Toss a coin for each conversation."""

    def score(rows: Rows) -> Scores:
        tosses = np.random.default_rng([seed, fold.number]).random(len(rows))
        return _constant(items, rows, tosses.round(2))

    return Scorer(score, threshold=0.5)
