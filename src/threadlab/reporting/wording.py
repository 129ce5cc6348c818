"""The sentences whose wording depends on the results."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from threadlab.reporting.exhibits import Number

VERDICTS = ("reproduced", "contradicted", "inconclusive", "not testable")
SAMPLE_NOTICE = "This is the sample run, on a small model-written corpus: its numbers mean nothing."
SAMPLE_ENCODER_NOTICE = "The sample scale has an untrained encoder: these numbers mean nothing."


def listing(names: Sequence[str]) -> str:
    """Join names as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def contrast(row: Mapping[Any, Any]) -> tuple[str, str]:
    """Word a row of evidence, as a verb to go between the two sides' names, and the figures."""
    gap = Number(row["left_value"] - row["right_value"], row["low"], row["high"])
    if row["low"] > 0 or row["high"] < 0:
        verb = "scores above" if row["low"] > 0 else "scores below"
    else:
        verb = "cannot be told apart from"
    sides = f"{row['left_value']:.3f} against {row['right_value']:.3f}"
    return verb, f"{sides}; difference {gap.text} {gap.interval}"


def tally(claims: pd.DataFrame) -> str:
    """Word the counts of verdicts: "of 9 tests of a claim on a corpus, 4 are reproduced and…"."""
    counts = claims["verdict"].value_counts()
    parts = [
        f"{counts[v]} {'is' if counts[v] == 1 else 'are'} {v}" for v in VERDICTS if v in counts
    ]
    return f"of {len(claims)} tests of a claim on a corpus, {listing(parts)}"


def by_claim(claims: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Return each claim's id, with its rows for all the corpora."""
    names = claims["id"].str.partition("/")[0]
    return [(str(name), rows) for name, rows in claims.groupby(names, sort=False)]


def by_verdict(rows: pd.DataFrame) -> dict[str, list[str]]:
    """Return the corpora in the `rows` of one claim, by verdict."""
    places = rows["id"].str.partition("/")[2].str.replace("/two_way", " (two-way)")
    return {v: list(places[rows["verdict"] == v]) for v in VERDICTS if (rows["verdict"] == v).any()}


def finding(rows: pd.DataFrame) -> str:
    """Word a claim's verdicts as a clause.

    If any rests on a proxy, such as a substitute corpus, the clause ends "in our setting".
    """
    verdicts = listing([f"{v} on {listing(places)}" for v, places in by_verdict(rows).items()])
    tested = rows[rows["verdict"] != "not testable"]
    return verdicts + (", in our setting" if (tested["fidelity"] == "proxy").any() else "")
