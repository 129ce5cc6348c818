"""The tables of each paper's section "Beyond the study"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from threadlab.reporting.comparisons import difference, named
from threadlab.reporting.exhibits import Absent, Entry, Number, Table
from threadlab.reporting.results import Results
from threadlab.reporting.wording import listing


def _search(results: Results) -> dict[str, Any]:
    return dict(results.record["parameters"]["beyond"][results.study])


def _best_replicated(results: Results) -> list[dict[Any, Any]]:
    rows = named(results, "versus/improved")
    rows = rows[
        rows["other"].map(lambda name: results.roles.get(name, "replicated") == "replicated")
    ]
    return rows.loc[rows.groupby("test", sort=False)["right_value"].idxmax()].to_dict("records")


def _outcome(results: Results, row: Mapping[Any, Any]) -> str:
    target = _search(results)["targets"].get(row["test"])
    if target is None:
        return "none"
    return f"{target:g}, {'met' if row['left_value'] >= target else 'missed'}"


def improved(results: Results, note: str = "") -> Table:
    rows: list[list[Entry]] = [
        [
            own["test"],
            results.score("main", (own["train"], own["test"]), "improved", own["metric"]),
            _outcome(results, own),
            own["other"],
            results.score("main", (own["train"], own["test"]), own["other"], own["metric"]),
            *difference(own),
        ]
        for own in _best_replicated(results)
    ]
    return Table(
        "improved",
        f"The model chosen inside the folds, by {_best_replicated(results)[0]['metric']}, against "
        "the replicated model that scores highest on the test folds, which favours the latter. "
        f"The test is paired, and its p-value is not corrected.{note}",
        ["Corpus", "improved", "Target", "Best replicated", "Its score", "Difference", "p"],
        rows,
    )


def candidates(results: Results, note: str = "") -> Table:
    tried = pd.read_parquet(results.predictions, filters=[("experiment", "==", "beyond")])
    reached = tried.groupby(["test", "fold", "model"])["validation"].mean()
    winners = reached.groupby(["test", "fold"]).idxmax()
    chosen = pd.Series([(test, model) for test, _, model in winners]).value_counts().to_dict()
    corpora = _best_replicated(results)

    def cell(name: str, own: Mapping[Any, Any]) -> Entry:
        score = results.score("beyond", (own["train"], own["test"]), name, own["metric"])
        times = chosen.get((own["test"], name))
        return replace(score, mark=f" ({times})") if times and isinstance(score, Number) else score

    return Table(
        "candidates",
        f"Every candidate, by {corpora[0]['metric']} on the test folds, which chose nothing. In "
        "parentheses is the number of folds whose inner folds chose it. A candidate is not run "
        f"where it would lack one of its inputs.{note}",
        ["Candidate", "Inputs", *(own["test"] for own in corpora)],
        [
            [name, ", ".join(inputs), *(cell(name, own) for own in corpora)]
            for name, inputs in _search(results)["candidates"].items()
        ],
        [0, 1, *[0] * len(corpora)],
    )


def questions(results: Results, caption: str, asked: Mapping[str, str]) -> Table:
    """A row for each corpus on which a comparison of `claims.yaml`'s `questions` could be made."""
    rows: list[list[Entry]] = []
    for name, label in asked.items():
        found = named(results, name).to_dict("records")
        absent: list[list[Entry]] = [[label, "every corpus", *[Absent()] * 3]]
        rows += [
            [
                label,
                own["test"],
                *(results.numbers[tuple(own[side].split("/"))] for side in ("left", "right")),
                difference(own)[0],
            ]
            for own in found
        ] or absent
    header = ["Comparison", "Corpus", "First", "Second", "Difference"]
    return Table("questions", caption, header, rows, [1, 0, 0, 0, 0])


def answer(results: Results, name: str) -> str:
    """What a question's comparisons show, as the rest of a sentence whose subject is the first."""
    places: dict[str, list[str]] = {}
    for own in named(results, name).to_dict("records"):
        if own["relation"] == "about" and own["p_for"] <= 1 - results.level:
            verb = "is equivalent"
        elif own["low"] > 0 or own["high"] < 0:
            verb = "scores higher" if own["low"] > 0 else "scores lower"
        else:
            verb = "shows no clear difference"
        places.setdefault(verb, []).append(own["test"])
    said = [f"{verb} on {listing(own)}" for verb, own in places.items()]
    return ", and ".join(said) or "was not run on any corpus"


def facts(results: Results, asked: Sequence[str]) -> dict[str, str]:
    reached = [
        f"{own['left_value']:.3f} on {own['test']}"
        + (f" (target {outcome})" if (outcome := _outcome(results, own)) != "none" else "")
        for own in _best_replicated(results)
    ]
    stacking = results.record["parameters"]["beyond"]
    return {
        "beyond_reached": listing(reached),
        "beyond_folds": str(stacking["stacking"]["inner_folds"]),
        "beyond_encoder": stacking["encoder"]["name"],
        "beyond_tokens": str(stacking["encoder"]["max_tokens"]),
        **{f"answer_{name}": answer(results, name) for name in asked},
    }
