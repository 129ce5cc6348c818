"""What the prose of the agreement paper quotes, and the states on which its passages rest."""

import numpy as np

from threadlab.agreement.paper.exhibits import (
    PUBLISHED,
    QUESTIONS,
    STUDY_COLUMNS,
    study_columns,
    with_abcd,
)
from threadlab.reporting import beyond, names, standard_tables
from threadlab.reporting.exhibits import NOT_RUN
from threadlab.reporting.results import Results
from threadlab.reporting.wording import MARGIN, listing

STRUCTURE_ON_IAC = PUBLISHED["structure"][STUDY_COLUMNS.index(("iac", "iac"))]
"""The study's score for thread structure alone, trained and tested on IAC."""


def _error_rate(results: Results, kind: str) -> str:
    if results.has_table("mistake_kinds"):
        kinds = results.table("mistake_kinds")
        row = kinds[(kinds["test"] == "iac_spans") & (kinds["kind"] == kind)].iloc[0]
        return f"{row['wrong'] / row['pairs']:.0%}" if row["pairs"] else "none"
    return f"({NOT_RUN})"


def states(results: Results) -> dict[str, str]:
    """Return the states, besides those of claims and contrasts, on which passages rest."""
    scores = (
        results.contrasts.get(name, {}).get("left_value", np.nan)
        for name in ("none_added", "rated_only")
    )
    near = [abs(score - STRUCTURE_ON_IAC) < MARGIN for score in scores]
    return {
        "published_structure": "only with unrated" if near == [True, False] else "other",
        "debates": "full" if with_abcd(results) else "small",
    }


def facts(results: Results) -> dict[str, str]:
    """Return the values that the paper's prose quotes, by name."""
    slope = results.evidence[results.evidence["id"] == "A3"]
    flips = results.table("corrections").sum(numeric_only=True)
    search = results.record["parameters"]["beyond"]["agreement"]
    return {
        **beyond.facts(results, list(QUESTIONS)),
        **{name: f"{flips[name]:,}" for name in ("flipped", "mended", "spoiled")},
        "wrong_disagreeing": _error_rate(results, "All that disagree"),
        "wrong_conceding": _error_rate(results, "Disagrees, but opens with a word of assent"),
        "scarce": f"{search['scarce']:.0%}",
        "correction": f"{search['correction']:g}",
        "entailment": standard_tables.encoder_name(search["entailment"]["encoder"]),
        "structure_abcd": f"{PUBLISHED['structure'][0]:.3f}",
        "structure_iac": f"{STRUCTURE_ON_IAC:.3f}",
        "abcd_title": names.corpus(study_columns(results)[0][0]).title_text,
        "effective": listing([f"{groups:.0f}" for groups in slope["effective_groups"]]) or NOT_RUN,
    }
