"""The linear SVM, with C and the threshold chosen by inner cross-validation."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, hold_out, inner_folds
from threadlab.learning.threshold import best_threshold, objective_at, weighted_f1
from threadlab.summarization.inputs import Matrix, scale
from threadlab.summarization.settings import SvmSettings


class Fitted(NamedTuple):
    scores: Matrix
    """For every row; above zero is important."""
    validation: float
    """Weighted F1 on the validation part that the networks use too."""
    weights: "pd.Series[float]"


class Tuner:
    """The inner folds of one training side, which every choice of features shares."""

    def __init__(
        self, sentences: pd.DataFrame, train: Rows, settings: SvmSettings, splits: SplitSettings
    ) -> None:
        self.labels = sentences["important"].to_numpy()
        self.train, self.strengths = train, settings.regularisation
        self.inner = inner_folds(sentences, train, settings.inner_folds, splits.seed)
        self.validation = hold_out(sentences, train, splits)[1]

    def fit(self, features: pd.DataFrame) -> Fitted:
        matrix = csr_matrix(scale(features, self.train))

        def svm(strength: float, rows: Rows) -> LinearSVC:
            model = LinearSVC(C=strength, dual=False, tol=1e-3, intercept_scaling=3)
            return model.fit(matrix[rows], self.labels[rows])

        def reached(scores: Matrix, rows: Rows) -> float:
            return float(objective_at(scores[rows], self.labels[rows], [0], weighted_f1)[0])

        trials = []
        for strength in self.strengths:
            scores = np.zeros(len(self.labels))
            for fit, held_out in self.inner:
                scores[held_out] = svm(strength, fit).decision_function(matrix[held_out])
            threshold = best_threshold(scores[self.train], self.labels[self.train], weighted_f1)
            trials.append((strength, threshold, scores - threshold))
        strength, threshold, scores = max(trials, key=lambda trial: reached(trial[2], self.train))
        model = svm(strength, self.train)
        return Fitted(
            model.decision_function(matrix) - threshold,
            reached(scores, self.validation),
            pd.Series(model.coef_[0], features.columns),
        )
