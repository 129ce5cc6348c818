"""What the feature groups have in common."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.utils.validation import check_is_fitted

from threadlab.agreement.scaling import Scaling, families

Pair = Mapping[Any, Any]
Features = Mapping[str, float]


class FeatureGroup(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The base class of the feature groups, each of which implements `describe` for one pair.

    Fitting learns the vocabulary and the scaling, and keeps the features that occur in at least
    `min_pairs` pairs.
    """

    name: ClassVar[str]

    def __init__(self, min_pairs: int = 1) -> None:
        self.min_pairs = min_pairs

    def describe(self, pair: Pair) -> Features:
        """Return the raw, non-negative feature values of one pair, named `family/detail`."""
        raise NotImplementedError

    def named(self, pair: Pair) -> Features:
        """Return the non-zero values of `describe`, with the group's name before each name."""
        return {f"{self.name}/{key}": float(n) for key, n in self.describe(pair).items() if n}

    def fit(self, pairs: pd.DataFrame, labels: object = None) -> Self:
        """Learn the vocabulary and the scaling from `pairs`. The `labels` are not used."""
        self.vectorizer_ = DictVectorizer().fit(map(self.named, pairs.to_dict("records")))
        names = self.vectorizer_.feature_names_
        self.scaling_ = Scaling(self.min_pairs).fit(self._counts(pairs), families(names))
        return self

    def transform(self, pairs: pd.DataFrame) -> csr_array:
        """Return the scaled features, as a sparse matrix of shape (pairs, features)."""
        check_is_fitted(self)
        return self.scaling_.transform(self._counts(pairs))

    def get_feature_names_out(self, input_features: object = None) -> npt.NDArray[np.object_]:
        """Return the name of each column of the matrix that `transform` gives."""
        return np.array(self.vectorizer_.feature_names_, dtype=object)[self.scaling_.columns]

    def _counts(self, pairs: pd.DataFrame) -> csr_array:
        return csr_array(self.vectorizer_.transform(map(self.named, pairs.to_dict("records"))))
