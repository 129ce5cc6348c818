"""Counting a binary model's two kinds of error in bands of items, and wording their rates."""

from collections.abc import Mapping

import pandas as pd

from threadlab.reporting.exhibits import Entry, Number, Table, count


def errors_by_band(
    rows: pd.DataFrame, positive: str, bands: Mapping[str, pd.Series[bool]]
) -> list[list[Entry]]:
    """Return a row of a table for each of `bands`, which marks some `rows` of predictions.

    Its cells are the band's name, the items labelled `positive`, those of them missed, the other
    items, and those of them called positive. Each count is a mean over its test's seeds.
    """
    seeds = rows.groupby("test")["seed"].transform("nunique")
    wrong, truth = rows["label"] != rows["prediction"], rows["label"] == positive
    kinds = truth, truth & wrong, ~truth, ~truth & wrong
    return [
        [name, *(count(((band & kind) / seeds).sum()) for kind in kinds)]
        for name, band in bands.items()
    ]


def error_rates(table: Table) -> dict[str, str]:
    """Word the rates in the first row and the last of a table from `errors_by_band`."""
    rates = {}
    for end, row in (("first", table.rows[0]), ("last", table.rows[-1])):
        counts = [cell.value for cell in row if isinstance(cell, Number)]
        for kind, (total, wrong) in (("missed", counts[:2]), ("false", counts[2:])):
            rates[f"{kind}_{end}"] = f"{wrong / total:.0%}" if total else "none"
    return rates
