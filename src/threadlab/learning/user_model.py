"""A user's function `predict(train, test)`: loading it, and checking what it returns."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.core.source import script_imports
from threadlab.errors import ThreadlabError
from threadlab.learning.isolation import isolated

Predict = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


@contextmanager
def _importing_beside(file: Path) -> Iterator[None]:
    """Let a user's file import those in its folder, as `python FILE` would."""
    folder, wrote = str(file.parent.resolve()), sys.dont_write_bytecode
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True  # Cached bytecode can hide an edit that is made within a second.
    try:
        yield
    finally:
        sys.path.remove(folder)
        sys.dont_write_bytecode = wrote


def _load(file: Path) -> Predict:
    """Run a file afresh, with those beside it that it imports, and return its `predict`."""
    beside = {str(path.resolve()) for path in [file, *script_imports(file)[0]]}
    for name, loaded in list(sys.modules.items()):
        if name != "__main__" and getattr(loaded, "__dict__", {}).get("__file__") in beside:
            del sys.modules[name]
    importlib.invalidate_caches()
    module = sys.modules["own_model"] = ModuleType("own_model")
    module.__file__ = str(file)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    if not callable(getattr(module, "predict", None)):
        raise ThreadlabError(f"{file} defines no function predict(train, test).")
    predict: Predict = module.predict
    return predict


def _call(predict: Path | Predict, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(predict, Path):
        with isolated(predict) as fresh:
            return fresh(train, test)
    if predict.suffix != ".py":
        raise ThreadlabError(f"{predict} is not a Python file.")
    with _importing_beside(predict):
        return _load(predict)(train, test)


def ask(predict: Path | Predict, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Call a user's `predict`, or that function in a file, and return its scores for `test`.

    Both tables have a `label`, which the function sees only in `train`. The result has the index of
    `test` and a column for each label. Nothing that the function keeps reaches its next call.
    """
    labels = sorted(set(train["label"]))
    asked = test.drop(columns="label").reset_index(drop=True)
    scores = _call(predict, train.reset_index(drop=True), asked)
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
    return scores[labels].astype(float).iloc[_order(scores.index, asked)].set_axis(test.index)


def _order(index: pd.Index, test: pd.DataFrame) -> npt.NDArray[np.intp]:
    """Return the position in `index` of each row of `test`. The rows may be in any order."""
    last = index.get_level_values(-1)  # `groupby.apply` puts the groups' keys before the index.
    names = (test[name] for name in test.columns if name == last.name)
    for keys in (test.index, *map(pd.Index, names)):
        if last.is_unique and set(last) == set(keys):
            return last.get_indexer(keys)
    raise ThreadlabError(
        "The index of what predict returned does not say which row of test each score is for. Keep "
        "the index of test or, if the rows are in its order, call reset_index(drop=True)."
    )
