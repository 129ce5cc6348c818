"""Folds by group, and the check that nothing stands on both sides of a split."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import validate
from threadlab.corpora.settings import SplitSettings
from threadlab.errors import ThreadlabError

Rows = npt.NDArray[np.intp]


class Split(NamedTuple):
    """Row positions of one fold."""

    fold: int
    train: Rows
    test: Rows


def _one_side(key: str) -> pa.Check:
    return pa.Check(
        lambda rows: rows.groupby(key)["side"].transform("nunique") == 1,
        error=f"no {key} is on both sides of the split",
    )


SPLIT = pa.DataFrameSchema(
    {"item": pa.Column(str), "group": pa.Column(str), "content": pa.Column(str)},
    checks=[_one_side("group"), _one_side("content")],
)


def check_split(train: pd.DataFrame, test: pd.DataFrame) -> None:
    """Stop if a `group`, or an item's `content`, is in both tables."""
    if train.empty:
        raise ThreadlabError("Nothing is left to train on once copies of the test items are out.")
    keys = list(SPLIT.columns)
    sides = pd.concat([train[keys].assign(side="train"), test[keys].assign(side="test")])
    validate(SPLIT, sides, "The split")


def assign_folds(groups: "pd.Series[str]", folds: int, seed: int) -> Rows:
    """A fold for each row. Groups stay whole, and the largest go first, to the emptiest fold."""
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
    """The rows of `items` that share neither a group nor their content with `test`."""
    shared = items["group"].isin(test["group"].unique()) | items["content"].isin(test["content"])
    return np.flatnonzero(~shared)


def cross_validation(items: pd.DataFrame, settings: SplitSettings) -> Iterator[Split]:
    """Checked splits of a table with `item`, `group` and `content`; each row is tested once."""
    folds = assign_folds(items["group"], settings.folds, settings.seed)
    for fold in range(settings.folds):
        test = np.flatnonzero(folds == fold)
        train = training_side(items, items.iloc[test])
        check_split(items.iloc[train], items.iloc[test])
        yield Split(fold, train, test)


def inner_folds(items: pd.DataFrame, train: Rows, folds: int, seed: int) -> list[tuple[Rows, Rows]]:
    """The rows to fit on and the rows held out, for each inner fold of a training side."""
    found = cross_validation(items.iloc[train], SplitSettings(folds=folds, seed=seed))
    return [(train[own.train], train[own.test]) for own in found]


def hold_out(items: pd.DataFrame, train: Rows, settings: SplitSettings) -> tuple[Rows, Rows]:
    """Cut a training side into the rows to fit on and the rows to validate on.

    Of the inner folds, the one with the most groups validates: another may be one huge thread.
    """
    inner = inner_folds(items, train, settings.folds, settings.seed)
    return max(inner, key=lambda own: items["group"].iloc[own[1]].nunique())
