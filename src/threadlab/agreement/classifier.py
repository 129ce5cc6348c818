"""Logistic regression on balanced classes, over any choice of feature groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from threadlab.agreement.examples import Examples
from threadlab.agreement.scaling import Scaling
from threadlab.agreement.settings import ClassifierSettings
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import hold_out


def regress(features: Any, labels: "pd.Series[str]", settings: ClassifierSettings) -> Any:
    """Every class weighs the same in training, however rare it is."""
    if labels.nunique() < 2 or not features.shape[1]:
        return DummyClassifier().fit(features, labels)
    # On these wide, sparse matrices, Newton's method converges in a fraction of L-BFGS's time.
    model = LogisticRegression(
        C=settings.regularisation, class_weight="balanced", solver="newton-cg"
    )
    return model.set_params(tol=5e-4).fit(features, labels)


def decide(model: Any, features: Any) -> dict[str, Any]:
    """The predicted labels, and their probabilities as scores."""
    chances = model.predict_proba(features)
    return {"prediction": model.classes_[chances.argmax(1)], "score": chances.max(1).round(2)}


class Trainer:
    """One training side, scaled once, from which models over different groups are fitted."""

    def __init__(self, train: Examples, settings: ClassifierSettings) -> None:
        self.train, self.settings = train, settings
        self.scaling = Scaling(settings.min_pairs).fit(train.counts, train.family)
        self.scaled = self.scale(train)
        self._models: dict[tuple[str, ...], Any] = {}

    def scale(self, examples: Examples) -> csr_array:
        return self.scaling.transform(examples.counts)

    def columns(self, groups: Sequence[str]) -> npt.NDArray[np.intp]:
        family = self.scaling.family
        wanted = [own for own in family.categories if own in groups or own.split("/")[0] in groups]
        return np.flatnonzero(family.isin(wanted))

    def model(self, groups: Sequence[str]) -> Any:
        key = tuple(sorted(groups))
        if key not in self._models:
            features = self.scaled[:, self.columns(groups)]
            self._models[key] = regress(features, self.train.pairs["label"], self.settings)
        return self._models[key]

    def predict(self, groups: Sequence[str], scaled: csr_array) -> dict[str, Any]:
        return decide(self.model(groups), scaled[:, self.columns(groups)])


def select_groups(
    train: Examples, candidates: Sequence[str], settings: ClassifierSettings, splits: SplitSettings
) -> list[str]:
    """`best`: going from the last group to the first, drop each that development data can spare."""
    fit, development = hold_out(train.pairs, np.arange(len(train)), splits)
    trainer = Trainer(train[fit], settings)
    scaled, labels = trainer.scale(train[development]), train.pairs["label"].iloc[development]

    def score(groups: list[str]) -> float:
        return float(
            f1_score(labels, trainer.predict(groups, scaled)["prediction"], average="macro")
        )

    kept = list(candidates)
    for group in reversed(candidates):
        fewer = [own for own in kept if own != group]
        if fewer and score(fewer) >= score(kept):
            kept = fewer
    return kept
