"""Choosing and weighting feature columns on the training side.

A feature is named `group/family/detail`. Every family carries the same weight, whatever its size:
one with an open vocabulary becomes TF-IDF of unit length, and a fixed one gets a total variance of
one.
"""

from typing import Self

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array

OPEN_FAMILIES = (
    "lexical/ngram",
    "lexical/opening",
    "lexical/tag",
    "opinion/ngram",
    "similarity/only",
    "accommodation/tags",
)


def families(names: npt.ArrayLike) -> pd.Categorical[str]:
    """Return the family of each feature, which is the first two parts of its name."""
    return pd.Categorical(["/".join(name.split("/", 2)[:2]) for name in np.asarray(names)])


class Scaling:
    """Keeps the features that occur in at least `min_pairs` training pairs, and weights them."""

    def __init__(self, min_pairs: int) -> None:
        self.min_pairs = min_pairs

    def fit(self, counts: csr_array, family: pd.Categorical[str]) -> Self:
        """Learn the columns and weights from `counts` of shape (pairs, features)."""
        rows, columns = counts.shape
        pairs = np.bincount(counts.indices, minlength=columns)
        self.columns = np.flatnonzero(pairs >= self.min_pairs)
        self.family = family[self.columns]
        self.open = np.asarray(self.family.isin(OPEN_FAMILIES))
        logged = counts[:, self.columns].log1p()
        variance = logged.power(2).mean(axis=0) - logged.mean(axis=0) ** 2
        size = np.bincount(self.family.codes)[self.family.codes]
        rarity = 1 + np.log((1 + rows) / (1 + pairs[self.columns]))
        # The floor keeps a rare or constant column from being blown up.
        self.weights = np.where(self.open, rarity, (np.maximum(variance, 0.01) * size) ** -0.5)
        return self

    def transform(self, counts: csr_array) -> csr_array:
        """Return the kept columns of `counts`, as weighted logarithms."""
        scaled = counts[:, self.columns].astype(float).log1p()
        scaled.data *= self.weights[scaled.indices]
        row = np.repeat(np.arange(scaled.shape[0]), np.diff(scaled.indptr))
        block = row * len(self.family.categories) + self.family.codes[scaled.indices]
        length = np.sqrt(np.bincount(block, scaled.data**2))[block]
        scaled.data /= np.where(self.open[scaled.indices], length, 1)
        return scaled
