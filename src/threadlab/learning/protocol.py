"""What a protocol is: a data set's items, their folds, and how scores become decisions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, cross_validation, hold_out
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.predictions import write_predictions


class Decisions(NamedTuple):
    """What a protocol decides about the test rows of one fold."""

    rows: pd.DataFrame
    """A row per tested item. The loop adds the columns that name the model, seed and fold."""
    threshold: float | None = None
    """The threshold to store with the model."""


class Protocol(ABC):
    """The rules under which every model of a study is tested. An experiment may subclass them.

    `items` has a row per item. Its columns include `dataset`, `item` (an id), `group` (items that
    stay in one fold) and `content` (equal for copies of one text).
    """

    study: ClassVar[str]

    def __init__(self, dataset: str, items: Path, splits: SplitSettings) -> None:
        self.dataset, self.splits = dataset, splits
        self.items = pd.read_parquet(items)

    def fold(self, number: int, train: Rows, test: Rows) -> Fold:
        """Return a fold whose validation rows are cut from `train` when a model asks for them."""
        cut = partial(hold_out, self.items, train, self.splits)
        return Fold(number, self.dataset, train, test, self.splits, cut)

    def folds(self) -> Iterator[Fold]:
        """Yield the folds. By default they are a cross-validation that keeps each group whole."""
        for number, train, test in cross_validation(self.items, self.splits):
            yield self.fold(number, train, test)

    def final_fold(self) -> Fold:
        """Return the fold for a model to export. It trains on every item, so its test is void."""
        every = np.arange(len(self.items))
        return self.fold(0, every, every)

    @abstractmethod
    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions | None:
        """Turn the scores of the test `rows` of one data set into decisions.

        Returns None if the model does not apply to that data set.
        """

    def write(self, decisions: pd.DataFrame, path: Path) -> None:
        """Store the decisions of a job, checked against the predictions contract."""
        write_predictions([decisions], self.study, path)


class StudyProtocol(Protocol):
    """A study's main protocol, which also says what a user's model may read."""

    @abstractmethod
    def shown(self) -> pd.DataFrame:
        """Return a row per item, with its `label` and the columns that a user's model may read."""
