"""The combiner: a linear layer over a few inputs, fitted under a study's own loss."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from scipy.optimize import minimize
from scipy.special import log_softmax

from threadlab.learning.stacking.blocks import Matrix

Loss = Callable[[Matrix], tuple[float, Matrix]]
"""From logits to the summed loss and its gradient."""


class Combiner(NamedTuple):
    low: Matrix
    high: Matrix
    """Inputs are held within the training side's range, so that an odd text has no odd score."""
    weights: Matrix
    bias: Matrix

    def logits(self, inputs: Matrix) -> Matrix:
        return np.asarray(inputs.clip(self.low, self.high) @ self.weights + self.bias)


def fit_combiner(inputs: Matrix, outputs: int, loss: Loss, penalty: float) -> Combiner:
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    scale = np.where(spread > 1e-9, 1 / spread.clip(1e-9), 0)
    standard = np.column_stack([(inputs - centre) * scale, np.ones(len(inputs))])
    # The bias is held only enough to stay finite when a class is absent.
    penalties = np.append(np.full(len(centre), penalty), 1e-3)[:, None]

    def objective(flat: Matrix) -> tuple[float, Matrix]:
        weights = flat.reshape(-1, outputs)
        value, gradient = loss(standard @ weights)
        value += float((penalties * weights**2).sum()) / 2
        return value, (standard.T @ gradient + penalties * weights).ravel()

    start = np.zeros(standard.shape[1] * outputs)
    found = minimize(objective, start, jac=True, method="L-BFGS-B").x.reshape(-1, outputs)
    weights = found[:-1] * scale[:, None]
    return Combiner(inputs.min(axis=0), inputs.max(axis=0), weights, found[-1] - centre @ weights)


def cross_entropy(classes: npt.NDArray[np.integer], balanced: bool = False) -> Loss:
    """For a logit per class. If `balanced`, every class weighs the same."""
    sizes = np.bincount(classes)
    weights = len(classes) / np.count_nonzero(sizes) / sizes[classes] if balanced else 1.0

    def loss(logits: Matrix) -> tuple[float, Matrix]:
        logged, truth = log_softmax(logits, axis=1), np.eye(logits.shape[1])[classes]
        gradient = (np.exp(logged) - truth) * np.reshape(weights, (-1, 1))
        return float(-((logged * truth).sum(axis=1) * weights).sum()), gradient

    return loss
