"""The weight of a feature in a logistic regression, refitted in every bootstrap resample."""

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.resampling import Sample
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.metrics import Array

NEWTON_STEPS = 8
PENALTY = 1e-3  # Just enough to keep a weight finite when a feature separates the labels.


def first_weight(
    rows: pd.DataFrame, features: list[str], truth: pd.Series[bool], settings: EvaluationSettings
) -> Estimate:
    """Estimate the change in the log-odds of `truth` for one standard deviation of a feature.

    That is the first of `features`, with the others held fixed. `rows` are those of one seed.
    """
    sample, values = Sample(rows, settings), rows[features].to_numpy(float)
    spread = np.where(values.std(axis=0) > 0, values.std(axis=0), 1)
    inputs = np.column_stack([(values - values.mean(axis=0)) / spread, np.ones(len(rows))])
    size, labels = inputs.shape[1], truth.to_numpy(float)
    products = (inputs[:, :, None] * inputs[:, None, :]).reshape(len(rows), -1)

    def fit(counts: Array) -> Array:
        weights = np.zeros((len(counts), size))
        for _ in range(NEWTON_STEPS):
            chances = expit(weights @ inputs.T)
            gradient = (counts * (chances - labels)) @ inputs + PENALTY * weights
            curvature = ((counts * chances * (1 - chances)) @ products).reshape(-1, size, size)
            weights -= np.linalg.solve(curvature + PENALTY * np.eye(size), gradient[..., None])[
                ..., 0
            ]
        return weights[:, :1]

    return sample.estimate(np.vstack([fit(block[sample.group].T) for block in sample.by_group]))
