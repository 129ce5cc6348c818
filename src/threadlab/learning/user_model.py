"""Loading a user's model, and checking what it returns."""

import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.errors import ThreadlabError

Predict = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


def load_model(file: Path) -> Predict:
    """The file's `predict`, wrapped so that it sees no test label and its answer is checked."""
    spec = importlib.util.spec_from_file_location("own_model", file)
    if spec is None or spec.loader is None:
        raise ThreadlabError(f"{file} is not a Python file.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(getattr(module, "predict", None)):
        raise ThreadlabError(f"{file} defines no function predict(train, test).")

    def predict(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
        labels = sorted(set(train["label"]))
        asked = test.drop(columns="label").reset_index(drop=True)
        found = module.predict(train.reset_index(drop=True), asked)
        if not (
            isinstance(found, pd.DataFrame)
            and len(found) == len(test)
            and set(labels) <= set(found.select_dtypes("number").columns)
            and np.isfinite(found[labels].to_numpy(float)).all()
        ):
            raise ThreadlabError(
                f"{file}: predict must return a DataFrame with a row for each row of test, in "
                f"order, and a finite score in each of the columns {', '.join(labels)}."
            )
        return found[labels].astype(float).set_axis(test.index)

    return predict
