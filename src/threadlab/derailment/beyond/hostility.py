"""A forecaster that has seen no derailment label: it scores each comment's hostility alone."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.derailment.beyond.tone import Comments
from threadlab.derailment.views import flatten, regroup
from threadlab.encoders.pieces import Pieces, cut
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.stacking.stored import restore_members


@reuse
def _hostility(items: pd.DataFrame, vectors: Path, members: Path, source: str) -> list[list[float]]:
    texts = list(items["texts"])
    comments = Comments(
        list(map(cut, flatten(texts))), Pieces.load(vectors, items["dataset"].iloc[0])
    )
    return regroup(list(comments.rate(restore_members(members), source)[:, 0]), texts)


def fit(
    items: pd.DataFrame, fold: Fold, seed: int, vectors: Path, members: Path, source: str
) -> Scorer:
    """Score a comment by the first tone, hostility, that the `members` of `source` rate.

    Nothing is fitted here, so the whole training side can choose the threshold.
    """
    scores = _hostility(items, vectors, members, source)
    return Scorer(lambda rows: [np.array(scores[row]) for row in rows], out_of_fold=True)
