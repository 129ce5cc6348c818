"""Folds by group, and the check that nothing stands on both sides of a split."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.errors import ThreadlabError

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema

Rows = npt.NDArray[np.intp]


class Split(NamedTuple):
    """The number of a fold, with the positions of its training rows and its test rows."""

    fold: int
    train: Rows
    test: Rows


@cache
def _split_schema() -> DataFrameSchema:
    import pandera.pandas as pa  # Applying a model needs this module, and checks no split.

    def one_side(key: str) -> pa.Check:
        return pa.Check(
            lambda rows: rows.groupby(key)["side"].transform("nunique") == 1,
            error=f"no {key} is on both sides of the split",
        )

    return pa.DataFrameSchema(
        {"item": pa.Column(str), "group": pa.Column(str), "content": pa.Column(str)},
        checks=[one_side("group"), one_side("content")],
    )


def check_split(train: pd.DataFrame, test: pd.DataFrame) -> None:
    """Raise an error if `train` is empty, or if a `group` or a `content` is in both tables."""
    from threadlab.corpora.schemas import validate

    if train.empty:
        raise ThreadlabError("Nothing is left to train on once copies of the test items are out.")
    keys = list(_split_schema().columns)
    sides = pd.concat([train[keys].assign(side="train"), test[keys].assign(side="test")])
    validate(_split_schema(), sides, "The split")


def assign_folds(groups: pd.Series[str], folds: int, seed: int) -> Rows:
    """Return a fold number for each row, given the group of each.

    Groups stay whole. The largest are placed first, each in the fold that is emptiest so far, and
    `seed` orders those of equal size.
    """
    names, codes, sizes = np.unique(groups.to_numpy(str), return_inverse=True, return_counts=True)
    if len(names) < folds:
        raise ThreadlabError(
            f"Cannot cut {len(names)} groups into {folds} folds: "
            "add conversations, or lower splits.folds."
        )
    shuffled = np.random.default_rng(seed).permutation(len(names))
    load, fold_of = np.zeros(folds), np.empty(len(names), dtype=np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = load.argmin()
        load[fold_of[group]] += sizes[group]
    return fold_of[codes]


def training_side(items: pd.DataFrame, test: pd.DataFrame) -> Rows:
    """Return the positions of the `items` that share neither group nor content with `test`."""
    shared = items["group"].isin(test["group"].unique()) | items["content"].isin(test["content"])
    return np.flatnonzero(~shared)


def cross_validation(items: pd.DataFrame, settings: SplitSettings) -> Iterator[Split]:
    """Yield the splits of a table with `item`, `group` and `content`.

    Each row is tested once, and a copy of a test item is left out of that fold's training rows.
    """
    folds = assign_folds(items["group"], settings.folds, settings.seed)
    for fold in range(settings.folds):
        test = np.flatnonzero(folds == fold)
        train = training_side(items, items.iloc[test])
        check_split(items.iloc[train], items.iloc[test])
        yield Split(fold, train, test)


def inner_folds(items: pd.DataFrame, train: Rows, folds: int, seed: int) -> list[tuple[Rows, Rows]]:
    """Cut the rows `train` into inner folds, and return each one's fitted and held-out rows.

    Both are positions in `items`.
    """
    found = cross_validation(items.iloc[train], SplitSettings(folds=folds, seed=seed))
    return [(train[split.train], train[split.test]) for split in found]


def hold_out(items: pd.DataFrame, train: Rows, settings: SplitSettings) -> tuple[Rows, Rows]:
    """Cut a training side into the rows to fit on and the rows to validate on.

    Of the inner folds, the one with the most groups validates: another may be one huge thread.
    """
    inner = inner_folds(items, train, settings.folds, settings.seed)
    return max(inner, key=lambda sides: items["group"].iloc[sides[1]].nunique())
