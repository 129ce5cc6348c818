"""The tables of each paper's section "Beyond the study"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from threadlab.reporting import names
from threadlab.reporting.comparisons import difference, evidence_of
from threadlab.reporting.exhibits import Absent, Entry, Named, Number, Table, gap, with_best
from threadlab.reporting.results import Results
from threadlab.reporting.standard_tables import encoder_name, parameter_rows, uses_int8
from threadlab.reporting.wording import listing


def _best_replicated(results: Results) -> list[dict[Any, Any]]:
    rows = evidence_of(results, "versus/improved")
    rows = rows[
        rows["other"].map(lambda name: results.roles.get(name, "replicated") == "replicated")
    ]
    return rows.loc[rows.groupby("test", sort=False)["right_value"].idxmax()].to_dict("records")


def _metric(results: Results) -> str:
    return names.in_sentence(names.metric(_best_replicated(results)[0]["metric"]).title_text)


def improved(results: Results, note: str = "") -> Table:
    """Tabulate `improved` against the best replicated model, on each corpus."""
    rows: list[list[Entry]] = [
        [
            names.corpus(row["test"]),
            results.score("main", (row["train"], row["test"]), "improved", row["metric"]),
            results.model(row["other"]),
            results.score("main", (row["train"], row["test"]), row["other"], row["metric"]),
            *difference(row),
        ]
        for row in _best_replicated(results)
    ]
    return Table(
        "improved",
        f"Our stacked model, by {_metric(results)}, against "
        "the replicated model that scores highest on the test folds, which favours the latter. "
        f"The test is paired, and its p-value is not corrected.{note}",
        ["Corpus", Named("improved", "Ours"), "Best replicated", "Its score", "Difference", "p"],
        rows,
    )


def candidates(results: Results, note: str = "") -> Table:
    """Tabulate every candidate's score on each corpus, and how many folds chose it."""
    tried = results.rows(experiment=["beyond"])
    validation = tried.groupby(["test", "fold", "model"])["validation"].mean()
    winners = validation.groupby(["test", "fold"]).idxmax()
    chosen = pd.Series([(test, model) for test, _, model in winners]).value_counts().to_dict()
    corpora = _best_replicated(results)
    search = results.record["parameters"]["beyond"][results.study]

    def cell(name: str, best: Mapping[Any, Any]) -> Entry:
        score = results.score("beyond", (best["train"], best["test"]), name, best["metric"])
        times = chosen.get((best["test"], name))
        return replace(score, mark=f" ({times})") if times and isinstance(score, Number) else score

    table = Table(
        "candidates",
        f"Every candidate, by {_metric(results)} on the test folds, which chose nothing. In "
        "parentheses is the number of folds whose inner folds chose it. A candidate is not run "
        f"where it would lack one of its inputs.{note}",
        ["Candidate", "Inputs", *(names.corpus(best["test"]) for best in corpora)],
        [
            [name, ", ".join(inputs), *(cell(name, best) for best in corpora)]
            for name, inputs in search["candidates"].items()
        ],
        [0, 1.6, *[1] * len(corpora)],
    )
    return with_best(table)


def parameters(results: Results) -> Table:
    """Tabulate the parameters of the models that go beyond the study."""
    rows = list(parameter_rows(results.record["parameters"]["beyond"], drop=results.study))
    caption = "The parameters of our own models, in the section named beyond."
    return Table("beyond-parameters", caption, ["Section", "Values"], rows, [0, 1])


def questions(results: Results, caption: str, asked: Mapping[str, str]) -> Table:
    """Tabulate the `questions` of `claims.yaml`, with a row for each corpus that answers one.

    `asked` has the label to show for each question's name.
    """
    rows: list[list[Entry]] = []
    for name, label in asked.items():
        found = evidence_of(results, name).to_dict("records")
        absent: list[list[Entry]] = [[label, "every corpus", *[Absent()] * 3]]
        rows += [
            [
                label,
                names.corpus(row["test"]),
                *(results.numbers[tuple(row[side].split("/"))] for side in ("left", "right")),
                gap(row),
            ]
            for row in found
        ] or absent
    header = ["Comparison", "Corpus", "First", "Second", "Difference"]
    return Table("questions", caption, header, rows, [1, 0, 0, 0, 0])


def answer(results: Results, name: str) -> str:
    """Return what a question's comparisons show, such as "is equivalent on ABCD".

    The phrase completes a sentence whose subject is the left side of the comparison.
    """
    places: dict[str, list[str]] = {}
    for row in evidence_of(results, name).to_dict("records"):
        if row["relation"] == "about" and row["p_for"] <= 1 - results.level:
            verb = "is equivalent"
        elif row["low"] > 0 or row["high"] < 0:
            verb = "gives a higher score" if row["low"] > 0 else "gives a lower score"
        else:
            verb = "makes no clear difference"
        places.setdefault(verb, []).append(names.corpus(row["test"]).title_text)
    said = [f"{verb} on {listing(corpora)}" for verb, corpora in places.items()]
    if len(places) == 2 and len(unclear := places.get("makes no clear difference", [])) > 1:
        clear = next(words for words in said if "no clear" not in words)
        return f"{clear}, and makes no clear difference on the other {len(unclear)} corpora"
    if len(places) == 1 and len(*places.values()) > 2:
        return f"{next(iter(places))} on {'any' if 'no clear' in said[0] else 'every'} corpus"
    return ", and ".join(said) or "could not be tried here"


def facts(results: Results, asked: Sequence[str]) -> dict[str, str]:
    """Return the values that the section's prose quotes, and answer each question `asked`."""
    best = _best_replicated(results)
    ahead = [names.corpus(row["test"]).title_text for row in best if row["low"] > 0]
    beyond = results.record["parameters"]["beyond"]
    return {
        "beyond_ahead": "every corpus"
        if len(ahead) == len(best)
        else listing(ahead) or "no corpus",
        "beyond_folds": str(beyond["stacking"]["inner_folds"]),
        "beyond_encoder": encoder_name(beyond["encoder"]),
        "beyond_precision": " in 8-bit integers"
        if uses_int8(results.record, beyond["encoder"])
        else "",
        **{f"answer_{name}": answer(results, name) for name in asked},
    }
