"""The linear SVM, with C and the threshold chosen by inner cross-validation."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from threadlab.corpora.splits import Rows, inner_folds
from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.out_of_fold import out_of_fold
from threadlab.learning.threshold import best_threshold, metric_at
from threadlab.summarization.models.inputs import Matrix, WordVectors, columns_of, scale
from threadlab.summarization.selection import best_weighted_f1
from threadlab.summarization.settings import SvmSettings


class Fitted(NamedTuple):
    """What `tune` returns."""

    scores: Matrix
    """A score for every row; above zero is important."""
    validation: float
    """The best weighted F1 on the fold's validation rows, which the networks use too."""
    weights: pd.Series[float]
    """The weight of each feature, by its name."""


@reuse
def _inner_folds(items: pd.DataFrame, fold: Fold, count: int) -> list[tuple[Rows, Rows]]:
    return inner_folds(items, fold.train, count, fold.splits.seed)


def tune(items: pd.DataFrame, fold: Fold, features: pd.DataFrame, settings: SvmSettings) -> Fitted:
    """Fit the SVM on the training side of `fold`. `features` has a row for each of `items`."""
    labels, inner = items["important"].to_numpy(), _inner_folds(items, fold, settings.inner_folds)
    matrix = csr_matrix(scale(features, fold.train))

    def svm(strength: float, rows: Rows) -> LinearSVC:
        model = LinearSVC(C=strength, dual=False, tol=1e-3, intercept_scaling=3)
        return model.fit(matrix[rows], labels[rows])

    def reached(scores: Matrix, rows: Rows) -> float:
        return float(metric_at(scores[rows], labels[rows], [0], weighted_f1)[0])

    trials = []
    for strength in settings.regularisation:
        fits = [svm(strength, rows).decision_function(matrix) for rows, _ in inner]
        scores = out_of_fold(fits, inner).astype(float)
        threshold = best_threshold(scores[fold.train], labels[fold.train], weighted_f1)
        trials.append((strength, threshold, scores - threshold))
    strength, threshold, scores = max(trials, key=lambda trial: reached(trial[2], fold.train))
    model = svm(strength, fold.train)
    return Fitted(
        model.decision_function(matrix) - threshold,
        best_weighted_f1(scores[fold.validation], labels[fold.validation]),
        pd.Series(model.coef_[0], features.columns),
    )


@reuse
def _read_features(features: list[Path], vectors: Path | None) -> pd.DataFrame:
    table = pd.concat(map(pd.read_parquet, features), ignore_index=True)
    return table.join(WordVectors(vectors).means(table["text"])) if vectors else table


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    groups: list[str],
    settings: SvmSettings,
    features: list[Path],
    vectors: Path | None = None,
) -> Scorer:
    """Fit an SVM over some `groups` of features.

    `features` has a file for each data set in `items`. The group `vectors` is the mean word vector
    of a sentence, from the file `vectors`.
    """
    fitted = tune(items, fold, columns_of(_read_features(features, vectors), groups), settings)
    return Scorer(lambda rows: fitted.scores[rows], threshold=0, validation=fitted.validation)
