"""Extracting every feature group once per data set; experiments then select columns."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction import DictVectorizer

from threadlab.agreement.features import GROUPS
from threadlab.core.progress import progress
from threadlab.corpora.overlap import overlaps
from threadlab.encoders.latent import LatentSpace


def fit_space(wiki_trees: Path, tested: list[Path], dimensions: int, space: Path) -> None:
    """Job: fit the latent space on the talk pages in `wiki_trees`, and write it to `space`.

    Conversations that share text with the `tested` corpora are left out.
    """
    comments = pd.read_parquet(wiki_trees / "utterances.parquet")
    known = pd.concat(pd.read_parquet(tables / "utterances.parquet")["text"] for tables in tested)
    shared = comments.loc[overlaps(comments["text"], known), "conversation_id"]
    unseen = comments.loc[~comments["conversation_id"].isin(shared), "text"]
    LatentSpace.fit(unseen, dimensions).save(space)


def extract(
    items: Path, space: Path, threshold: float, features: Path, dictionary: Path | None = None
) -> None:
    """Job: write the raw `features` of the `items` as a sparse matrix with a row per pair.

    Nothing is fitted here, so nothing can leak between folds. `space` and `threshold` are for the
    group `similarity`, and `dictionary` is a user's LIWC file.
    """
    table = pd.read_parquet(items)
    options = {"space": LatentSpace.load(space), "threshold": threshold, "dictionary": dictionary}
    threaded = table["threaded"].all()
    groups = [group() for name, group in GROUPS.items() if threaded or name != "structure"]
    for group in groups:
        group.set_params(**{key: options[key] for key in group.get_params().keys() & options})
    vectorizer = DictVectorizer(dtype=np.float32)
    matrix = vectorizer.fit_transform(
        {name: value for group in groups for name, value in group.named(pair).items()}
        for pair in progress(table.to_dict("records"), "pairs")
    )
    names = np.frombuffer("\n".join(vectorizer.feature_names_).encode(), np.uint8)
    np.savez(features, names=names, data=matrix.data, indices=matrix.indices, indptr=matrix.indptr)
