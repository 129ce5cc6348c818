"""A user's function `predict(train, test)`: loading it, and checking what it returns."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.learning.model import reuse

Predict = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


@reuse
def _load(file: Path, source: bytes) -> Predict:
    """Run a file's `source`, again whenever it has been edited, and return its `predict`."""
    module = sys.modules["own_model"] = ModuleType("own_model")
    module.__file__ = str(file)
    exec(compile(source, file, "exec"), vars(module))
    if not callable(getattr(module, "predict", None)):
        raise ThreadlabError(f"{file} defines no function predict(train, test).")
    predict: Predict = module.predict
    return predict


def ask(predict: Path | Predict, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Call a user's `predict`, or that function in a file, and return its scores for `test`.

    Both tables have a `label`, which the function sees only in `train`. The result has the index of
    `test` and a column for each label.
    """
    if isinstance(predict, Path) and predict.suffix != ".py":
        raise ThreadlabError(f"{predict} is not a Python file.")
    function = _load(predict, predict.read_bytes()) if isinstance(predict, Path) else predict
    labels = sorted(set(train["label"]))
    asked = test.drop(columns="label").reset_index(drop=True)
    scores = function(train.reset_index(drop=True), asked)
    if not (
        isinstance(scores, pd.DataFrame)
        and len(scores) == len(test)
        and set(labels) <= set(scores.select_dtypes("number").columns)
        and np.isfinite(scores[labels].to_numpy(float)).all()
    ):
        source = f"{predict}: " if isinstance(predict, Path) else ""
        raise ThreadlabError(
            f"{source}predict must return a DataFrame with a row for each row of test, in "
            f"order, and a finite score in each of the columns {', '.join(labels)}."
        )
    if set(scores.index) == set(range(len(test))):
        # The function may have reordered the rows, in which case their index restores the order.
        scores = scores.sort_index()
    return scores[labels].astype(float).set_axis(test.index)
