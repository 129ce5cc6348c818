"""Can similarity find the sentences that a person linked to their summary? Tested on BC3."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import cross_validation
from threadlab.learning.predictions import write_predictions
from threadlab.learning.threshold import best_threshold, kappa
from threadlab.summarization.sentences import predicted, read_sentences
from threadlab.text.encoder import Encoder
from threadlab.text.settings import EncoderSettings


def run(tables: Path, encoder: EncoderSettings, splits: SplitSettings, predictions: Path) -> None:
    """Job: an item is a sentence and one person's summary; its score, the nearest summary part.

    Quoted copies are left out: no similarity can tell them from their originals. The vocabulary
    and the threshold come from the other folds.
    """
    sentences = read_sentences(tables).query("not quoted").reset_index(drop=True)
    parts = pd.read_parquet(tables / "summaries.parquet")
    texts = [*sentences["text"], *parts["text"]]
    encoded = Encoder.vectors(encoder, texts).numpy()
    found = []
    for fold, train, test in cross_validation(sentences, splits):
        weighting = TfidfVectorizer(sublinear_tf=True).fit(sentences["text"].iloc[train])
        for model, vectors in (("tfidf", weighting.transform(texts)), ("encoder", encoded)):
            cosines = cosine_similarity(vectors[: len(sentences)], vectors[len(sentences) :])
            items = pd.concat(
                _against(sentences, summary, cosines)
                for _, summary in parts.groupby(["conversation_id", "summary"])
            )
            known, asked = items[items.index.isin(train)], items[items.index.isin(test)]
            threshold = best_threshold(known["cosine"], known["important"], kappa)
            named = {"experiment": "linking", "model": model, "fold": fold}
            found.append(predicted(asked, asked["cosine"], asked["cosine"] > threshold, **named))
    write_predictions(found, "summarization", predictions)


def _against(sentences: pd.DataFrame, summary: pd.DataFrame, cosines: np.ndarray) -> pd.DataFrame:
    own: pd.DataFrame = sentences[
        sentences["conversation_id"] == summary["conversation_id"].iloc[0]
    ]
    return own.assign(
        important=own["item"].isin(" ".join(summary["sources"]).split()),
        cosine=cosines[own.index][:, summary.index].max(axis=1),
        item=own["item"] + f"/summary-{summary['summary'].iloc[0]}",
    )
