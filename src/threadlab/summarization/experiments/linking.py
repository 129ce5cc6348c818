"""Can similarity find the sentences that a person linked to their summary?

An item is a sentence with one person's summary of its conversation. Its score is the cosine of
the sentence with the nearest part of that summary.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import cross_validation
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.metrics import kappa
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.threshold import best_threshold
from threadlab.summarization.protocol import Summarization


class Linking(Summarization):
    """The protocol whose items are pairs of a sentence and a summary of its conversation.

    Quoted sentences are left out, since no similarity can tell them from their originals.
    """

    def __init__(self, dataset: str, items: Path, tables: Path, splits: SplitSettings) -> None:
        super().__init__(dataset, items, splits)
        self.sentences = self.items.query("not quoted").reset_index(drop=True)
        summaries = (
            pd.read_parquet(tables / "summaries.parquet")
            .groupby(["conversation_id", "summary"], as_index=False)
            .agg(parts=("text", list), sources=("sources", " ".join))
        )
        pairs = summaries.merge(self.sentences.reset_index(names="sentence"))
        linked = zip(pairs["item"], pairs["sources"], strict=True)
        self.items = pairs.assign(
            important=[item in sources.split() for item, sources in linked],
            item=pairs["item"] + "/summary-" + pairs["summary"].astype(str),
        )

    def folds(self) -> Iterator[Fold]:
        for number, *sides in cross_validation(self.sentences, self.splits):
            yield self.fold(
                number, *(np.flatnonzero(self.items["sentence"].isin(s)) for s in sides)
            )


def _texts(items: pd.DataFrame) -> list[str]:
    """Every distinct sentence and part of a summary."""
    return list(dict.fromkeys([*items["text"], *items["parts"].explode()]))


def _nearest(items: pd.DataFrame, fold: Fold, vectors: Any) -> Scorer:
    """A scorer from a vector for each of `_texts`. Its threshold maximises κ in training."""
    place = {text: number for number, text in enumerate(_texts(items))}
    cosines = cosine_similarity(vectors)
    scores = np.array(
        [
            cosines[place[text], [place[part] for part in parts]].max()
            for text, parts in zip(items["text"], items["parts"], strict=True)
        ]
    )
    threshold = best_threshold(scores[fold.train], items["important"].iloc[fold.train], kappa)
    return Scorer(lambda rows: scores[rows], threshold=threshold)


def tfidf(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Compare TF-IDF vectors, whose vocabulary comes from the training sentences."""
    known = items.iloc[fold.train].drop_duplicates("sentence")["text"]
    weighting = TfidfVectorizer(sublinear_tf=True).fit(known)
    return _nearest(items, fold, weighting.transform(_texts(items)))


@reuse
def _encoded(items: pd.DataFrame, settings: EncoderSettings) -> Any:
    return FrozenEncoder(settings).vectors(_texts(items))


def encoder(items: pd.DataFrame, fold: Fold, seed: int, settings: EncoderSettings) -> Scorer:
    """Compare the vectors of a frozen encoder."""
    return _nearest(items, fold, _encoded(items, settings))
