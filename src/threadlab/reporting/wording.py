"""The sentences whose wording depends on the results."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from threadlab.reporting.exhibits import Number

VERDICTS = ("reproduced", "contradicted", "inconclusive", "not testable")
SAMPLE_NOTICE = "This is the sample run, on a small model-written corpus: its numbers mean nothing."
SAMPLE_ENCODER_NOTICE = "The sample scale has an untrained encoder: these numbers mean nothing."


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def contrast(row: Mapping[Any, Any]) -> tuple[str, str]:
    """How one side stands to the other: a verb to go between their names, and the figures."""
    gap = Number(row["left_value"] - row["right_value"], row["low"], row["high"])
    if row["low"] > 0 or row["high"] < 0:
        verb = "scores above" if row["low"] > 0 else "scores below"
    else:
        verb = "cannot be told apart from"
    sides = f"{row['left_value']:.3f} against {row['right_value']:.3f}"
    return verb, f"{sides}; difference {gap.text} {gap.interval}"


def tally(claims: pd.DataFrame) -> str:
    """Such as `of 9 tests, 4 are reproduced and 5 inconclusive`."""
    counts = claims["verdict"].value_counts()
    parts = [
        f"{counts[v]} {'is' if counts[v] == 1 else 'are'} {v}" for v in VERDICTS if v in counts
    ]
    return f"of {len(claims)} tests of a claim on a corpus, {listing(parts)}"


def by_claim(claims: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Each claim's id, with its row for every corpus."""
    names = claims["id"].str.partition("/")[0]
    return [(str(name), rows) for name, rows in claims.groupby(names, sort=False)]


def by_verdict(rows: pd.DataFrame) -> dict[str, list[str]]:
    """The corpora of one claim, by verdict."""
    places = rows["id"].str.partition("/")[2].str.replace("/two_way", " (two-way)")
    return {v: list(places[rows["verdict"] == v]) for v in VERDICTS if (rows["verdict"] == v).any()}


def finding(rows: pd.DataFrame) -> str:
    """A claim's verdicts as a clause. Under a proxy they are about our setting, not the study's."""
    verdicts = listing([f"{v} on {listing(places)}" for v, places in by_verdict(rows).items()])
    tested = rows[rows["verdict"] != "not testable"]
    return verdicts + (", in our setting" if (tested["fidelity"] == "proxy").any() else "")
