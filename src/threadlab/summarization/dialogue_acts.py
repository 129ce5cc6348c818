"""A dialogue-act tagger, trained on NPS Chat."""

from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

from threadlab.corpora.overlap import normalise
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import assign_folds
from threadlab.text.tokens import TOKEN, ngrams, straighten


def _cues(text: str) -> list[str]:
    tokens = ["<start>", *TOKEN.findall(straighten(text).lower()), "<end>"]
    return tokens + ngrams(tokens, 2)


def read_posts(tables: Path) -> pd.DataFrame:
    """Read the chat posts in the folder `tables`, each with its dialogue `act`."""
    utterances = pd.read_parquet(tables / "utterances.parquet")
    return utterances.merge(pd.read_parquet(tables / "acts.parquet"))


def _tagger() -> Any:
    steps = TfidfVectorizer(analyzer=_cues, min_df=2), LogisticRegression(alpha=0.1, max_iter=500)
    return make_pipeline(*steps)


def train_tagger(posts: pd.DataFrame) -> Any:
    """Fit logistic regression on tokens and token pairs. The result's `predict` takes texts."""
    return _tagger().fit(posts["text"], posts["act"])


def evaluate(tables: Path, splits: SplitSettings, measures: Path) -> None:
    """Job: write to `measures` the held-out accuracy of the tagger and of the commonest act.

    Short posts recur across logs, so the posts that training never saw are also scored alone.
    """
    posts = read_posts(tables)
    folds = assign_folds(posts["conversation_id"], splits.folds, splits.seed)
    content = posts["text"].map(normalise)
    unseen = pd.Series(folds).groupby(content).transform("nunique") == 1
    parts = []
    for model, estimator in (("tagger", _tagger()), ("majority", DummyClassifier())):
        acts = cross_val_predict(estimator, posts["text"], posts["act"], cv=PredefinedSplit(folds))
        right = (posts["act"] == acts).astype(float)
        rows = pd.DataFrame({"model": model, "group": posts["conversation_id"], "value": right})
        parts += [rows.assign(metric="accuracy"), rows[unseen].assign(metric="accuracy_unseen")]
    table = pd.concat(parts).assign(experiment="dialogue_acts", train="nps_chat", test="nps_chat")
    table.assign(seed=0).to_parquet(measures, index=False)
