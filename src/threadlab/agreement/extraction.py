"""Extracting every feature group once per data set; experiments then select columns."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction import DictVectorizer

from threadlab.agreement.features import GROUPS
from threadlab.core.progress import progress
from threadlab.corpora.overlap import overlaps
from threadlab.text.latent import LatentSpace


def fit_space(wiki_trees: Path, awtp: Path, dimensions: int, space: Path) -> None:
    """Job: the latent space, from talk pages that share no text with the AWTP test pairs."""
    comments, tested = (pd.read_parquet(path / "utterances.parquet") for path in (wiki_trees, awtp))
    shared = comments.loc[overlaps(comments["text"], tested["text"]), "conversation_id"]
    unseen = comments.loc[~comments["conversation_id"].isin(shared), "text"]
    LatentSpace.fit(unseen, dimensions).save(space)


def extract(
    pairs: Path, space: Path, threshold: float, features: Path, dictionary: Path | None = None
) -> None:
    """Job: raw feature values, a row per pair. Nothing is fitted, so no fold can leak."""
    table = pd.read_parquet(pairs)
    options = {"space": LatentSpace.load(space), "threshold": threshold, "dictionary": dictionary}
    groups = [group() for name, group in GROUPS.items() if name != "structure" or "depth" in table]
    for group in groups:
        group.set_params(**{key: options[key] for key in group.get_params().keys() & options})
    vectorizer = DictVectorizer(dtype=np.float32)
    matrix = vectorizer.fit_transform(
        {name: value for group in groups for name, value in group.named(pair).items()}
        for pair in progress(table.to_dict("records"), "pairs")
    )
    names = np.frombuffer("\n".join(vectorizer.feature_names_).encode(), np.uint8)
    np.savez(features, names=names, data=matrix.data, indices=matrix.indices, indptr=matrix.indptr)
