"""Paired comparisons that decide no claim, as tables read them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from threadlab.reporting import names
from threadlab.reporting.exhibits import Entry, Number, Table, gap, p_value
from threadlab.reporting.results import Results


def evidence_of(results: Results, name: str) -> pd.DataFrame:
    """Return the evidence whose id is `name/corpus`.

    The columns `train`, `test` and `metric` are added from the left side, and `other` is the model
    on the right.
    """
    rows = results.compared(f"{re.escape(name)}/[^/]+")
    left, right = (rows[side].astype(str).str.split("/") for side in ("left", "right"))
    return rows.assign(train=left.str[1], test=left.str[2], metric=left.str[4], other=right.str[3])


def difference(row: Mapping[Any, Any]) -> list[Entry]:
    """Return two cells for a row of evidence: the difference with its interval, and its p-value."""
    return [gap(row), p_value(min(row["p_for"], row["p_against"]))]


def challengers(results: Results, models: Sequence[str]) -> Table:
    """Tabulate the paired tests of each of `models` against every other model."""
    rows: list[list[Entry]] = [
        [
            results.model(model),
            names.corpus(row["test"]),
            results.model(row["other"]),
            Number(row["right_value"]),
            *difference(row),
        ]
        for model in models
        for row in evidence_of(results, f"versus/{model}")
        .sort_values(["test", "right_value"], ascending=[True, False])
        .to_dict("records")
    ]
    return Table(
        "challengers",
        "Each model's lead over each of the others, by the main metric, paired on the same items. "
        "The p-values are not corrected for their number.",
        ["Model", "Corpus", "Against", "Its score", "Difference", "p"],
        rows,
    )
