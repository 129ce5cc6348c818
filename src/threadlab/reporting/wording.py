"""The sentences whose wording depends on the results."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from threadlab.evaluation.claim_files import Test
from threadlab.evaluation.verdicts import SMALLEST_GAIN, VERDICTS
from threadlab.reporting.exhibits import gap

MEANINGS = {
    "reproduced": "Every comparison that the claim makes holds.",
    "contradicted": "A comparison goes the other way, or lies outside the claim's margin.",
    "no effect": f"The interval rules out a gain of {SMALLEST_GAIN:g}.",
    "inconclusive": "The data allow both answers. The reason says what the test could detect.",
    "not testable": "Data are missing, a precondition fails, or the test had only one way to end.",
}
MARGIN = Test.model_fields["margin"].default
SAMPLE_NOTICE = "This is the sample run, on a small model-written corpus: its numbers mean nothing."
SAMPLE_ENCODER_NOTICE = "The sample scale has an untrained encoder: these numbers mean nothing."


def listing(names: Sequence[str]) -> str:
    """Join names as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def states(row: Mapping[Any, Any]) -> list[str]:
    """Return all that a passage of interpretation may say of a row of evidence.

    The left side is `above`, `below` or `level`, by whether the interval excludes zero. The two are
    `close` if it lies within the usual margin of equivalence, and one is `far above` or `far below`
    if it lies wholly outside.
    """
    low, high = row["low"], row["high"]
    found = {
        "above": low > 0,
        "below": high < 0,
        "level": low <= 0 <= high,
        "close": max(-low, high) < MARGIN,
        "far above": low > MARGIN,
        "far below": high < -MARGIN,
    }
    return [state for state, holds in found.items() if holds]


def contrast(row: Mapping[Any, Any]) -> dict[str, str]:
    """Word a row of evidence: a verb to go between the two sides' names, and their figures."""
    lead, state = gap(row), states(row)[0]
    return {
        "verb": "cannot be told apart from" if state == "level" else f"scores {state}",
        "sides": f"{row['left_value']:.3f} against {row['right_value']:.3f}",
        "gap": f"{lead.text} {lead.interval}".replace(" ", "\N{NO-BREAK SPACE}"),
    }


def claim(row: Mapping[Any, Any]) -> dict[str, str]:
    """Return the words with which a paper states a claim and its verdict."""
    return {key: row[key] for key in ("claim", "verdict", "reason")}


def tally(verdicts: pd.DataFrame) -> str:
    """Word the counts of verdicts: "of the 9 claims, 4 are reproduced and 5 show no effect"."""
    counts, parts = verdicts["verdict"].value_counts(), []
    for verdict in filter(counts.__contains__, VERDICTS):
        verbs = ("shows", "show") if verdict == "no effect" else ("is", "are")
        parts.append(f"{counts[verdict]} {verbs[int(counts[verdict] > 1)]} {verdict}")
    return f"of the {len(verdicts)} claims, {listing(parts)}"


def fidelity(verdicts: pd.DataFrame) -> str:
    """Return a sentence that says which verdicts rest on a substitute."""
    direct = list(verdicts.loc[verdicts["fidelity"] == "direct", "id"])
    if len(direct) == len(verdicts):
        return "No verdict rests on a substitute corpus, label or encoder."
    others = f" but {listing(direct)}" if direct else ""
    return (
        f"Every verdict{others} rests on a substitute corpus, label or encoder, and so is a "
        "finding about our setting and not about the authors'."
    )
