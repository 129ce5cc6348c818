"""Baselines that read no more of a pair than its length and its place in the thread."""

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.agreement.items import by_rule_none
from threadlab.agreement.models.classifier import chances, regress
from threadlab.agreement.settings import ClassifierSettings
from threadlab.corpora.splits import Rows
from threadlab.learning.model import Fold, Scorer

SIDES = ["agree", "disagree"]


def majority(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Give every pair the label that is commonest in training."""
    label = items["label"].iloc[fold.train].mode()[0]
    return Scorer(lambda rows: pd.DataFrame({label: np.ones(len(rows))}))


def length(items: pd.DataFrame, fold: Fold, seed: int, settings: ClassifierSettings) -> Scorer:
    """Read only the number of characters in the response."""
    lengths = np.log1p(items["response"].str.len().to_numpy(float))[:, None]
    model = regress(lengths[fold.train], items["label"].iloc[fold.train], settings)
    return Scorer(lambda rows: chances(model, lengths[rows]))


def _guesses(classes: list[str], size: int, fold: Fold, seed: int) -> list[npt.NDArray[np.str_]]:
    """Two independent guesses for each of `size` pairs: among `classes`, and among the sides."""
    generator = np.random.default_rng([seed, fold.number + 1])
    return [generator.choice(among, size) for among in (classes, SIDES)]


def random(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer:
    """Guess each label with the same chance."""
    classes = sorted(set(items["label"].iloc[fold.train]))
    return Scorer(
        lambda rows: pd.DataFrame(1 / len(classes), rows, classes),
        predict=lambda rows: _guesses(classes, len(rows), fold, seed)[0],
    )


def none_rule(items: pd.DataFrame, fold: Fold, seed: int) -> Scorer | None:
    """Apply ABCD's definition of *none*, and toss a coin for the rest. It needs threads."""
    classes, none = sorted(set(items["label"].iloc[fold.train])), by_rule_none(items).to_numpy()

    def score(rows: Rows) -> pd.DataFrame | None:
        scores = pd.DataFrame({**dict.fromkeys(SIDES, ~none[rows] / 2), "none": none[rows] * 1.0})
        return scores if items["threaded"].iloc[rows].all() else None

    def predict(rows: Rows) -> npt.NDArray[np.str_]:
        return np.where(none[rows], "none", _guesses(classes, len(rows), fold, seed)[1])

    return Scorer(score, predict=predict) if "none" in classes else None
