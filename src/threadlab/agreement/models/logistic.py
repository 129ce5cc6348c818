"""The study's models: logistic regression over a fixed, or a selected, list of feature groups."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from threadlab.agreement.items import by_rule_none
from threadlab.agreement.models.classifier import Trainer
from threadlab.agreement.models.examples import Examples, load_examples
from threadlab.agreement.settings import ClassifierSettings
from threadlab.corpora.entries import LABELS
from threadlab.corpora.splits import Rows
from threadlab.learning.model import Fold, Scorer, reuse

_examples = reuse(load_examples)


@reuse
def _trainer(examples: Examples, fold: Fold, settings: ClassifierSettings) -> Trainer:
    return Trainer(examples, fold.train, settings)


def _usable(groups: list[str], items: pd.DataFrame, fold: Fold, rows: Rows) -> list[str]:
    """`groups`, without `structure` unless both the training side and `rows` have threads."""
    threaded = items["threaded"].iloc[np.concatenate([fold.train, rows])].all()
    return [group for group in groups if threaded or group != "structure"]


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    groups: list[str],
    settings: ClassifierSettings,
    features: dict[str, Path],
    structure_optional: bool = False,
) -> Scorer:
    """Fit a model of the feature `groups`. `features` has a file for each data set in `items`.

    Without threads on either side, a model with the group `structure` does not apply, unless
    `structure_optional` lets it go without.
    """
    trainer = _trainer(_examples(items, features, fold.trained_on), fold, settings)

    def score(rows: Rows) -> pd.DataFrame | None:
        usable = _usable(groups, items, fold, rows)
        return trainer.chances(usable, rows) if usable == groups or structure_optional else None

    return Scorer(score)


def after_rule(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    groups: list[str],
    settings: ClassifierSettings,
    features: dict[str, Path],
) -> Scorer | None:
    """Apply ABCD's definition of *none*, and decide the other pairs by a model of `groups`.

    That model learns from the pairs that the definition leaves open. Both sides need threads.
    """
    ruled, training = by_rule_none(items).to_numpy(), items.iloc[fold.train]
    left_open = fold.train[~ruled[fold.train]]
    if not (training["threaded"].all() and (training["label"] == "none").any() and len(left_open)):
        return None
    trainer = Trainer(_examples(items, features, fold.trained_on), left_open, settings)

    def score(rows: Rows) -> pd.DataFrame | None:
        if not items["threaded"].iloc[rows].all():
            return None
        chances = trainer.chances(groups, rows).reindex(columns=LABELS["agreement"], fill_value=0.0)
        chances.loc[ruled[rows]] = (chances.columns == "none").astype(float)
        return chances

    return Scorer(score)


def select_groups(
    examples: Examples, fold: Fold, candidates: list[str], settings: ClassifierSettings
) -> list[str]:
    """Return the `candidates` that survive one pass of backward elimination.

    Going from the last group to the first, each is dropped if the macro F1 on the fold's validation
    rows is no lower without it.
    """
    trainer = Trainer(examples, fold.fit, settings)
    labels = examples.pairs["label"].iloc[fold.validation]

    def reached(groups: list[str]) -> float:
        predicted = trainer.chances(groups, fold.validation).idxmax(axis=1)
        return float(f1_score(labels, predicted, average="macro"))

    kept = list(candidates)
    for group in reversed(candidates):
        fewer = [other for other in kept if other != group]
        if fewer and reached(fewer) >= reached(kept):
            kept = fewer
    return kept


def best(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    groups: list[str],
    settings: ClassifierSettings,
    features: dict[str, Path],
) -> Scorer:
    """Fit a model of those `groups` that `select_groups` keeps. Its notes list them."""
    examples = _examples(items, features, fold.trained_on)
    select: Callable[..., list[str]] = cache(
        lambda *candidates: select_groups(examples, fold, list(candidates), settings)
    )

    def kept(rows: Rows) -> list[str]:
        return select(*_usable(groups, items, fold, rows))

    return Scorer(
        lambda rows: _trainer(examples, fold, settings).chances(kept(rows), rows),
        notes=lambda rows: [{"group": group} for group in kept(rows)],
    )


def on_share(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    share: float,
    groups: list[str],
    settings: ClassifierSettings,
    features: dict[str, Path],
) -> Scorer:
    """Fit a model to a random `share` of the training side, for one point of a learning curve.

    The seed orders the training pairs, so each smaller sample lies inside the larger ones. The
    notes give the size of the sample.
    """
    order = np.random.default_rng(seed).permutation(len(fold.train))
    sample = fold.train[np.sort(order[: max(2, round(share * len(order)))])]
    trainer = Trainer(_examples(items, features, fold.trained_on), sample, settings)
    return Scorer(
        lambda rows: trainer.chances(_usable(groups, items, fold, rows), rows),
        notes=lambda rows: [{"pairs": len(sample)}],
    )
