"""The derailment protocol: how conversations are split, and how prefix scores become alarms."""

from collections.abc import Iterator
from pathlib import Path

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
from threadlab.errors import ThreadlabError
from threadlab.learning.metrics import accuracy
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.protocol import Decisions, StudyProtocol
from threadlab.learning.threshold import DECIMALS, best_threshold

Scores = list[npt.NDArray[np.float64]]
"""For each conversation, the score after each of its comments."""


def peaks(scores: Scores, exact: bool = False) -> npt.NDArray[np.float64]:
    """Return each conversation's highest score, since it is flagged when any of its prefixes is."""
    highest = np.array([prefixes.max() for prefixes in scores])
    return highest if exact else highest.round(DECIMALS)


def separation(scores: Scores, derails: npt.NDArray[np.bool_]) -> float:
    """Return the AUROC of the conversations' highest scores, by which models are validated."""
    highest = peaks(scores)
    civil, risky = np.sort(highest[~derails]), highest[derails]
    wins = (civil.searchsorted(risky, "left") + civil.searchsorted(risky, "right")).sum() / 2
    return float(wins / (derails.sum() * (~derails).sum()))


def as_labels(derails: npt.ArrayLike) -> npt.NDArray[np.str_]:
    """The names of the two labels, from booleans."""
    return np.where(derails, "derails", "civil")


def shown(conversations: pd.DataFrame) -> pd.DataFrame:
    """Return each conversation's label, and its comments as a list (`texts`) and as one `text`."""
    texts = conversations["texts"].map(list)
    labels = as_labels(conversations["derails"])
    return pd.DataFrame({"texts": texts, "label": labels, "text": texts.map("\n".join)})


class Derailment(StudyProtocol):
    """The study's protocol: cross-validation or, where the corpus gives a split, that one fold.

    `trained_on` names the data set that the training side is from, if that is another. With
    `cross_fits_threshold` the test is cut into parts, and each part's threshold is chosen on the
    others: a threshold from short training conversations would raise too many alarms on long ones.
    """

    study = "derailment"

    def __init__(
        self,
        dataset: str,
        items: Path,
        splits: SplitSettings,
        trained_on: str | None = None,
        cross_fits_threshold: bool = False,
    ) -> None:
        super().__init__(trained_on or dataset, items, splits)
        self.cross_fits_threshold = cross_fits_threshold
        self.cross_validates = bool((self.items["part"] == "folds").all())

    def shown(self) -> pd.DataFrame:
        return shown(self.items)

    def _sides(self) -> Iterator[tuple[int, tuple[Rows, Rows], Rows]]:
        """For each fold: its number, the rows to fit and to validate on, and the rows to test."""
        items, part = self.items, self.items["part"].to_numpy()
        if self.cross_validates:
            for number, train, test in cross_validation(items, self.splits):
                yield number, hold_out(items, train, self.splits), test
            return
        test = np.flatnonzero(part == "test")
        train = training_side(items, items.iloc[test])
        check_split(items.iloc[train], items.iloc[test])
        if (part == "val").any():
            validation = train[part[train] == "val"]
            fit = np.intersect1d(train, training_side(items, items.iloc[validation]))
            yield 0, (fit, validation), test
        else:
            yield 0, hold_out(items, train, self.splits), test

    def folds(self) -> Iterator[Fold]:
        for number, parts, test in self._sides():
            if any(self.items["derails"].iloc[rows].nunique() < 2 for rows in parts):
                raise ThreadlabError(
                    f"Fold {number} has only one outcome to train or validate on. Add "
                    "conversations of the rarer outcome: about thirty are needed."
                )
            yield self._fold(number, parts, test)

    def _fold(self, number: int, parts: tuple[Rows, Rows], test: Rows) -> Fold:
        return Fold(number, self.dataset, np.union1d(*parts), test, self.splits, lambda: parts)

    def final_fold(self) -> Fold:
        """Return the fold for a model to export: every item, or else the corpus's given split."""
        return super().final_fold() if self.cross_validates else next(self.folds())

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        tested = self.items.iloc[rows]
        # A model may score with counts. Multiplying makes those floats, and leaves floats alone.
        scores = [each * 1.0 for each in scorer.score(rows)]
        highest, derails = peaks(scores, scorer.exact), tested["derails"].to_numpy()
        threshold, validation = scorer.threshold, scorer.validation
        if threshold is None:
            known = fold.known(scorer)
            held_out, outcomes = scorer.score(known), self.items["derails"].to_numpy()[known]
            threshold = best_threshold(peaks(held_out, scorer.exact), outcomes, accuracy)
            validation = separation(held_out, outcomes)
        numbers, thresholds = np.full(len(rows), fold.number), np.full(len(rows), float(threshold))
        if self.cross_fits_threshold:
            numbers = assign_folds(tested["group"], self.splits.folds, self.splits.seed)
        if self.cross_fits_threshold and scorer.threshold is None:
            for number in range(self.splits.folds):
                others = numbers != number
                thresholds[~others] = best_threshold(highest[others], derails[others], accuracy)
            threshold = best_threshold(highest, derails, accuracy)
        decided = tested[["group", "item"]].assign(
            fold=numbers,
            label=as_labels(derails),
            prediction=as_labels(highest > thresholds),
            score=highest,
            threshold=thresholds,
            validation=np.nan if validation is None else validation,
            prefixes=pd.Series(
                [scorer.stored(each, DECIMALS) for each in scores], tested.index, object
            ),
        )
        return Decisions(decided, threshold)
