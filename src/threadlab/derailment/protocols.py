"""How a test's conversations are split, and how prefix scores become alarms."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import (
    Rows,
    assign_folds,
    check_split,
    cross_validation,
    hold_out,
    training_side,
)
from threadlab.derailment.plan import training_corpus
from threadlab.errors import ThreadlabError
from threadlab.learning.threshold import DECIMALS, accuracy, best_threshold

Scores = list[npt.NDArray[np.float64]]
"""For each conversation, the score after each of its comments."""
Forecast = Callable[[Rows], Scores]


class Fold(NamedTuple):
    number: int
    fit: Rows
    validation: Rows
    test: Rows


def _cut(conversations: pd.DataFrame, splits: SplitSettings) -> Iterator[Fold]:
    """Cross-validation, or the one given split; validation data comes from the training side."""
    part = conversations["part"].to_numpy()
    if (part == "folds").all():
        for number, train, test in cross_validation(conversations, splits):
            yield Fold(number, *hold_out(conversations, train, splits), test)
        return
    test = np.flatnonzero(part == "test")
    train = training_side(conversations, conversations.iloc[test])
    check_split(conversations.iloc[train], conversations.iloc[test])
    if (part == "val").any():
        validation = train[part[train] == "val"]
        fit = np.intersect1d(train, training_side(conversations, conversations.iloc[validation]))
        yield Fold(0, fit, validation, test)
    else:
        yield Fold(0, *hold_out(conversations, train, splits), test)


def folds(conversations: pd.DataFrame, splits: SplitSettings) -> Iterator[Fold]:
    """The folds of a test, each of which can fit a model and choose its threshold."""
    for fold in _cut(conversations, splits):
        if any(
            conversations["derails"].iloc[own].nunique() < 2 for own in (fold.fit, fold.validation)
        ):
            raise ThreadlabError(
                f"Fold {fold.number} has only one outcome to train or validate on. Add "
                "conversations of the rarer outcome: about thirty are needed."
            )
        yield fold


def peaks(scores: Scores) -> npt.NDArray[np.float64]:
    """A conversation is flagged when any prefix is, so its score is its highest."""
    return np.array([own.max() for own in scores]).round(DECIMALS)


def separation(scores: Scores, derails: npt.NDArray[np.bool_]) -> float:
    """AUROC of the conversations' scores, by which validation data chooses among models."""
    highest = peaks(scores)
    return float(np.sign(highest[derails, None] - highest[~derails]).mean() + 1) / 2


def raise_alarms(
    test: str, conversations: pd.DataFrame, fold: Fold, forecast: Forecast, splits: SplitSettings
) -> tuple[pd.DataFrame, float]:
    """The predictions for a fold's test conversations, and the threshold to keep with the model.

    On `wiki_validation`, each part's threshold comes from the other parts of the test.
    """
    derails = conversations["derails"].to_numpy()
    held_out = forecast(fold.validation)
    threshold = best_threshold(peaks(held_out), derails[fold.validation], accuracy)
    rows, scores = conversations.iloc[fold.test], forecast(fold.test)
    highest = peaks(scores)
    numbers, thresholds = np.full(len(rows), fold.number), np.full(len(rows), threshold)
    if test == "wiki_validation":
        # A threshold from the short training chains would over-alarm on these fuller ones.
        numbers = assign_folds(rows["group"], splits.folds, splits.seed)
        for number in range(splits.folds):
            others = numbers != number
            thresholds[~others] = best_threshold(highest[others], rows["derails"][others], accuracy)
        threshold = best_threshold(highest, rows["derails"], accuracy)
    predictions = rows[["group", "item"]].assign(
        train=training_corpus(test),
        test=test,
        fold=numbers,
        label=np.where(rows["derails"], "derails", "civil"),
        prediction=np.where(highest > thresholds, "derails", "civil"),
        score=highest,
        threshold=thresholds,
        validation=separation(held_out, derails[fold.validation]),
        prefixes=pd.Series([own.round(DECIMALS) for own in scores], rows.index, object),
    )
    return predictions, threshold
