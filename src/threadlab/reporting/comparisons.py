"""Paired comparisons that decide no claim, as tables read them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from threadlab.reporting.exhibits import Entry, Number, Table
from threadlab.reporting.results import Results


def named(results: Results, name: str) -> pd.DataFrame:
    """The evidence whose id is `name/corpus`, with the left side's fields and the `other` model."""
    rows = results.evidence[results.evidence["id"].str.rpartition("/")[0] == name]
    left, right = (rows[side].astype(str).str.split("/") for side in ("left", "right"))
    return rows.assign(train=left.str[1], test=left.str[2], metric=left.str[4], other=right.str[3])


def difference(row: Mapping[Any, Any]) -> list[Entry]:
    """The gap with its interval, and its two-sided p-value."""
    p = min(row["p_for"], row["p_against"])
    gap = Number(row["left_value"] - row["right_value"], row["low"], row["high"])
    return [gap, "< 0.001" if p < 0.001 else Number(p)]


def challengers(results: Results, models: Sequence[str]) -> Table:
    rows: list[list[Entry]] = [
        [model, own["test"], own["other"], Number(own["right_value"]), *difference(own)]
        for model in models
        for own in named(results, f"versus/{model}")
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
