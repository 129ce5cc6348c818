"""Logistic regression on balanced classes, over any choice of feature groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from threadlab.agreement.models.examples import Examples
from threadlab.agreement.scaling import Scaling
from threadlab.agreement.settings import ClassifierSettings
from threadlab.corpora.splits import Rows


def regress(features: Any, labels: pd.Series[str], settings: ClassifierSettings) -> Any:
    """Fit a logistic regression in which every class weighs the same, however rare it is.

    With a single class or no feature, the model predicts the class frequencies instead.
    """
    if labels.nunique() < 2 or not features.shape[1]:
        return DummyClassifier().fit(features, labels)
    # On these wide, sparse matrices, Newton's method converges in a fraction of L-BFGS's time.
    model = LogisticRegression(
        alpha=1 / settings.regularisation, class_weight="balanced", solver="newton-cg"
    )
    return model.set_params(tol=5e-4).fit(features, labels)


def chances(model: Any, features: Any) -> pd.DataFrame:
    """Return a table with a row for each row of `features`, and each label's probability."""
    return pd.DataFrame(model.predict_proba(features), columns=model.classes_)


class Trainer:
    """Fits models over different feature groups to the rows `train`, which it scales once."""

    def __init__(self, examples: Examples, train: Rows, settings: ClassifierSettings) -> None:
        self.examples, self.train, self.settings = examples, train, settings
        self.scaling = Scaling(settings.min_pairs).fit(examples.counts[train], examples.family)
        self._scaled: dict[bytes, csr_array] = {}
        self._models: dict[tuple[str, ...], Any] = {}

    def columns(self, groups: Sequence[str]) -> npt.NDArray[np.intp]:
        """Return the column numbers of `groups` among the features that the scaling kept."""
        family = self.scaling.family
        wanted = [name for name in family.categories if {name, name.split("/")[0]} & set(groups)]
        return np.flatnonzero(family.isin(wanted))

    def features(self, groups: Sequence[str], rows: Rows) -> csr_array:
        """The scaled features of `groups`, for the pairs at `rows`."""
        if (key := rows.tobytes()) not in self._scaled:
            self._scaled[key] = self.scaling.transform(self.examples.counts[rows])
        return self._scaled[key][:, self.columns(groups)]

    def model(self, groups: Sequence[str]) -> Any:
        """The classifier of `groups`, which is fitted when it is first asked for."""
        if (key := tuple(sorted(groups))) not in self._models:
            labels = self.examples.pairs["label"].iloc[self.train]
            self._models[key] = regress(self.features(groups, self.train), labels, self.settings)
        return self._models[key]

    def chances(self, groups: Sequence[str], rows: Rows) -> pd.DataFrame:
        """The probability of each label for the pairs at `rows`, by the model of `groups`."""
        return chances(self.model(groups), self.features(groups, rows))
