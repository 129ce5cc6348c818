"""The predictions table that every model writes: one row per evaluated item, and no text."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.entries import LABELS
from threadlab.corpora.schemas import validate

CONDITION = ["experiment", "train", "test", "model"]
RUN = [*CONDITION, "seed"]
FINITE = pa.Check(np.isfinite, error="finite")


def _one_value(column: str, within: list[str]) -> pa.Check:
    return pa.Check(
        lambda rows: rows.groupby(within)[column].transform("nunique") == 1,
        error=f"one {column} for each {within[-1]}",
    )


def probability_columns(study: str) -> dict[str, str]:
    """Return the column with each label's probability. Two labels need only the `score`."""
    return {label: f"p_{label}" for label in LABELS[study] if len(LABELS[study]) > 2}


def schema(study: str) -> pa.DataFrameSchema:
    """Return the schema of a study's predictions. It allows no columns beyond those it lists."""
    labels = pa.Check.isin(LABELS[study])
    return pa.DataFrameSchema(
        {
            **{name: pa.Column(str) for name in CONDITION},
            "seed": pa.Column(int),
            "fold": pa.Column(int),
            "group": pa.Column(str),
            "item": pa.Column(str),
            "label": pa.Column(str, labels),
            "prediction": pa.Column(str, labels),
            "score": pa.Column(float, FINITE),
            "threshold": pa.Column(float, required=False),
            # The model's score on this fold's validation data, for choosing among models.
            "validation": pa.Column(float, FINITE, required=False, nullable=True),
            # For three labels, the model's probability of each.
            **{
                name: pa.Column(float, pa.Check.in_range(0, 1), required=False, nullable=True)
                for name in probability_columns(study).values()
            },
            "prefixes": pa.Column(object, required=False),
        },
        unique=[*RUN, "item"],
        checks=[
            pa.Check(lambda rows: len(rows) > 0, error="the table has rows"),
            _one_value("fold", [*RUN, "group"]),
            _one_value("label", ["experiment", "test", "item"]),
        ],
        strict=True,
    )


def write_predictions(parts: Iterable[pd.DataFrame], study: str, path: Path) -> None:
    """Concatenate the tables in `parts`, validate them, and write them to `path` as Parquet."""
    contract = schema(study)
    table = validate(contract, pd.concat(parts), f"The predictions table of {study}")
    table[[name for name in contract.columns if name in table]].to_parquet(path, index=False)


def choose_by_validation(candidates: pd.DataFrame) -> pd.DataFrame:
    """Return, for each fold, the predictions of the model with the best mean `validation` score.

    If the chosen model ran with a single seed, its rows are repeated for every seed in
    `candidates`.
    """
    chosen = []
    for _, fold in candidates.groupby(["train", "test", "fold"]):
        rows = fold[fold["model"] == fold.groupby("model")["validation"].mean().idxmax()]
        if rows["seed"].nunique() == 1:
            rows = pd.concat(rows.assign(seed=seed) for seed in sorted(set(candidates["seed"])))
        chosen.append(rows)
    return pd.concat(chosen)
