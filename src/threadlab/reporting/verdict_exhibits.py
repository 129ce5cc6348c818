"""The tables and the figure that show the verdicts."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from threadlab.evaluation.reasons import figure
from threadlab.reporting import charts, names
from threadlab.reporting.exhibits import Chart, Entry, Named, Number, Table, gap, p_value
from threadlab.reporting.results import Results

STYLES = {  # A verdict's colour and marker.
    "reproduced": ("#1d7a3a", "o"),
    "contradicted": ("#b3261e", "X"),
    "no effect": ("#16324f", "s"),
    "inconclusive": ("#b07800", "D"),
    "not testable": ("#888888", "."),
}
CLAIM = r"[A-Z]\d+"
LINEAR_WITHIN = 0.02
TICKS = [-1, -0.3, -0.1, -0.03, 0, 0.03, 0.1, 0.3, 1]
EFFECT = (
    "An effect is the difference in the claimed direction, so a positive one supports the claim; "
    "for a claim of “about”, it is our figure less the claimed one."
)


def _effect(row: Mapping[Any, Any]) -> Entry:
    effect = Number(row["estimate"], row["low"], row["high"], ends=True)
    return "none" if pd.isna(row["estimate"]) else effect


def _linked(row: Mapping[Any, Any], page: str) -> Named:
    """Return a verdict that links to its evidence, in the paper whose address is `page`."""
    return Named(row["verdict"], row["verdict"], link=f"{page}#{row['id'].partition('/')[0]}")


def overview(name: str, verdicts: pd.DataFrame, page: str = "") -> Table:
    """Tabulate each of some `verdicts` with its effect and its reason."""
    rows: list[list[Entry]] = [
        [f"{row['id']}. {row['claim']}", _linked(row, page), _effect(row), row["reason"]]
        for row in verdicts.to_dict("records")
    ]
    caption = f"One pooled test of each claim. {EFFECT}"
    return Table(name, caption, ["Claim", "Verdict", "Effect", "Why"], rows, [1, 0, 0, 2.2])


def verdicts(results: Results) -> Table:
    """Tabulate a study's verdicts without their reasons, which its paper gives claim by claim."""
    results.compared(CLAIM)
    table = overview("verdicts", results.verdicts)
    rows = [row[:-1] for row in table.rows]
    return replace(table, header=table.header[:-1], rows=rows, widths=[1, 0, 0])


def tests(results: Results) -> Table:
    """Tabulate what stands beside each verdict: the study's figure, and a threshold-free metric."""

    def known(value: Any, shown: Entry) -> Entry:
        return "none" if pd.isna(value) else shown

    results.compared(CLAIM)
    rows: list[list[Entry]] = [
        [
            row["id"],
            f"{row['corpora']} ({row['fidelity']})",
            str(row["published"]),
            known(row["threshold_free"], row["threshold_free"]),
            known(row["p"], p_value(row["p"])),
            known(row["seed_share"], f"{row['seed_share']:.0%}"),
        ]
        for row in results.verdicts.to_dict("records")
    ]
    return Table(
        "tests",
        "The tests behind the verdicts. A proxy test rests on a substitute corpus, label or "
        "encoder, so the published figure is not comparable. The p-value is after Holm's "
        "correction. The last column is the share of the effect's variance that comes from seeds.",
        ["Claim", "Pooled over", "Published", "Without a threshold", "p", "Seeds"],
        rows,
        [0, 1.2, 1, 2, 0, 0],
    )


def preconditions(results: Results) -> Table:
    """Tabulate every comparison that a claim's test depends on, and whether it holds."""
    found = results.compared("precondition/.*")
    rows: list[list[Entry]] = []
    for row in found.to_dict("records"):
        *_, model, metric = row["left"].split("/")
        against = ", ".join([*str(row["right"]).split("/")[3:4], figure(row["right_value"])])
        rows.append(
            [
                f"{row['id'].partition('/')[2]}: {row['says']}",
                f"{model}, {metric}",
                Number(row["left_value"]),
                against,
                gap(row),
                "yes" if row["p_for"] <= 1 - results.level else "no",
            ]
        )
    return Table(
        "preconditions",
        "What must hold before a claim can be tested. Each must be shown by its interval.",
        ["Precondition", "Measure", "Score", "Against", "Difference", "Met"],
        rows or [["None was measured.", *[""] * 5]],
        [1.4, 1, 0, 1, 0, 0],
    )


def _place(place: str) -> Named:
    corpus, _, variant = place.partition("/")
    title = ", ".join(filter(None, [names.corpus(corpus).title_text, variant.replace("_", " ")]))
    return Named(place.replace("/", ", "), title)


def by_corpus(results: Results) -> Table:
    """Tabulate each claim's test on each of its corpora alone, and on its checks."""
    results.compared(f"{CLAIM}/.*")
    rows: list[list[Entry]] = [
        [name, _place(place), row["role"], _effect(row), _linked(row, "")]
        for row in results.claims.to_dict("records")
        for name, _, place in [row["id"].partition("/")]
    ]
    return Table(
        "corpora",
        "Each test on one corpus at a time, without correction. A pooled corpus is part of the "
        "claim's test, and a check is not. None of these readings counts as a verdict. A corpus "
        "is not testable if a precondition is not shown on it alone.",
        ["Claim", "Corpus", "Role", "Effect", "Alone"],
        rows,
    )


def effects(verdicts: pd.DataFrame) -> Chart:
    """Draw every claim's effect with its interval."""
    rows = verdicts.to_dict("records")
    picture = Figure((charts.WIDTH, 0.6 + 0.265 * len(rows)), layout="constrained")
    panel = picture.subplots()
    for y, row in enumerate(rows):
        colour, marker = STYLES[row["verdict"]]
        if y and row["study"] != rows[y - 1]["study"]:
            panel.axhline(y - 0.5, color="#888", lw=0.6)
        if row["margin"] > 0:
            allowed = [-row["margin"], row["margin"]]
            panel.fill_between(allowed, y - 0.35, y + 0.35, color="#d5ecd9", lw=0)
        if pd.notna(row["estimate"]):
            panel.plot([row["low"], row["high"]], [y, y], color=colour, lw=1.3)
            panel.plot(row["estimate"], y, marker, color=colour, ms=4.5)
        place = panel.get_yaxis_transform()
        panel.text(1.02, y, row["verdict"], color=colour, size=7.5, va="center", transform=place)
    panel.axvline(0, color="#444", lw=0.8)
    panel.set_xscale("asinh", linear_width=LINEAR_WITHIN)
    limits = panel.get_xlim()
    panel.set_xticks(TICKS, [f"{tick:g}".replace("-", "−") for tick in TICKS], size=7)
    panel.minorticks_off()
    labels = [textwrap.fill(f"{row['id']}. {row['claim']}", 56) for row in rows]
    panel.set_yticks(range(len(rows)), labels, size=6.5)
    panel.set(xlim=limits, ylim=(len(rows) - 0.4, -0.6))
    panel.set_xlabel("effect in the claimed direction (the scale widens near zero)")
    panel.grid(True, axis="x")
    caption = (
        f"Every claim's effect, with its interval. {EFFECT} A band marks the margin of such a "
        "claim. The effects are in each test's own metric, so their sizes are not comparable."
    )
    return Chart("effects", caption, picture)
