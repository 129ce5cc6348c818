"""What the trained models read: word vectors, and feature columns scaled on the training side."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.text.tokens import words

Matrix = npt.NDArray[np.float64]


class WordVectors:
    """Word vectors from a file, centred and scaled to a variance of one.

    Row 0 of `matrix` stands for an unknown word.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.ids = {word: number for number, word in enumerate(stored["words"].tolist(), 1)}
            centred = stored["vectors"] - stored["vectors"].mean(axis=0)
        self.matrix = np.vstack([np.zeros_like(centred[0]), centred / (centred.std() or 1)])

    def lookup(self, text: str) -> list[int]:
        """Return the row in `matrix` of each word of `text`, or `[0]` if it has no word."""
        return [self.ids.get(word, 0) for word in words(text)] or [0]

    def means(self, texts: Iterable[str]) -> pd.DataFrame:
        """Return each text's mean vector over its known words, as the feature group `vectors`."""
        known = ([number for number in self.lookup(text) if number] or [0] for text in texts)
        return pd.DataFrame([self.matrix[ids].mean(axis=0) for ids in known]).add_prefix("vectors/")


def columns_of(features: pd.DataFrame, groups: Sequence[str]) -> pd.DataFrame:
    """Return the columns of `features` that belong to any of `groups`."""
    return features[[name for name in features.columns if name.partition("/")[0] in groups]]


def scale(features: pd.DataFrame, train: npt.ArrayLike) -> Matrix:
    """Scale all rows so that each feature group has a total variance of about one in `train`.

    Columns that are mostly zero are not centred, which keeps the matrix sparse.
    """
    values = features.to_numpy(float)
    known = values[np.asarray(train)]
    groups = features.columns.str.split("/").str[0]
    sizes = groups.value_counts()[groups].to_numpy()
    centre = np.where((known != 0).mean(axis=0) > 0.5, known.mean(axis=0), 0)
    # The floor keeps a rare or constant column from being blown up.
    return np.asarray((values - centre) / np.sqrt(np.maximum(known.var(axis=0), 0.01) * sizes))
