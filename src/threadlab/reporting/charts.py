"""The three kinds of figure, in one style. Series differ in shape, so they read in greyscale."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from threadlab.reporting.exhibits import NOT_RUN, Entry, Number, title_of

WIDTH = 6.8
CHANCE: dict[str, Any] = {"color": "#555", "lw": 0.9, "ls": ":", "label": "chance"}
INK = ["#16324f", "#c8641e", "#6f9f8f", "#8a6fb0", "#777777"]
MARKERS = "os^Dv"
LINES = ["-", "--", "-."]

matplotlib.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 7.5,
        "axes.titleweight": "bold",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
        "text.parse_math": False,
        "svg.hashsalt": "threadlab",
    }
)

Panels = Mapping[str, Mapping[str, Sequence[Entry]]]
"""The scores of each series, by panel title and then by the series' name."""
Curves = Mapping[str, Mapping[str, Sequence[tuple[float, Entry]]]]
"""The `(x, score)` points of each series, by panel title and then by the series' name."""


def as_svg(figure: Figure) -> str:
    """Return a figure as SVG, without a date, so that the same figure gives the same bytes."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def as_pdf(figure: Figure) -> bytes:
    """Return a figure as PDF, for LaTeX. It has no date either."""
    content = io.BytesIO()
    figure.savefig(content, format="pdf", metadata={"CreationDate": None, "Creator": None})
    return content.getvalue()


def grid(
    titles: Sequence[str], height: float, most: int = 4, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """Return a figure and its axes, with a panel for each of `titles`.

    A row has at most `most` panels and is `height` inches high. `shared` is passed to `subplots`.
    """
    rows = max(1, math.ceil(len(titles) / most))
    columns = max(1, math.ceil(len(titles) / rows))
    figure = Figure((WIDTH, rows * height), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for panel, title in zip(axes, titles, strict=False):
        panel.set_title(title_of(title))
    for spare in axes[len(titles) :]:
        spare.set_axis_off()
    if not titles:
        figure.text(0.5, 0.5, NOT_RUN, ha="center")
    return figure, axes[: len(titles)]


def _style(series: int) -> dict[str, Any]:
    colour = INK[series % len(INK)]
    face = "white" if series % 2 else colour
    return {"color": colour, "marker": MARKERS[series % len(MARKERS)], "mfc": face, "ms": 3.5}


def _legend(figure: Figure, axes: Sequence[Axes]) -> None:
    found = {
        label: handle
        for panel in axes
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    if len(found) > 1:
        figure.legend(
            found.values(), found.keys(), loc="outside upper center", ncols=min(len(found), 4)
        )


def dots(
    rows: Sequence[str], panels: Panels, axis: str, chance: Mapping[str, float | None] | None = None
) -> Figure:
    """Draw a dot and an interval for each of `rows` in each series, on one scale for all panels.

    `axis` labels the scores, and a dotted line marks each panel's score of `chance`.
    """
    series_count = max(map(len, panels.values()), default=1)
    height = 0.85 + (0.135 + 0.015 * series_count) * len(rows)
    figure, axes = grid(list(panels), height, most=5, sharex=True, sharey=True)
    for panel, (title, series) in zip(axes, panels.items(), strict=True):
        for number, (name, entries) in enumerate(series.items()):
            places = np.arange(len(rows)) + (number - (len(series) - 1) / 2) * 0.6 / len(series)
            scored = [(y, e) for y, e in zip(places, entries, strict=True) if isinstance(e, Number)]
            style = _style(number)
            for y, entry in scored:
                panel.plot([entry.low or 0, entry.high or 0], [y, y], color=style["color"], lw=1)
            panel.plot(
                [e.value for _, e in scored],
                [y for y, _ in scored],
                ls="",
                label=title_of(name),
                **style,
            )
        for row in range(len(rows)):
            if not any(isinstance(entries[row], Number) for entries in series.values()):
                place = panel.get_yaxis_transform()
                panel.text(
                    0.98,
                    row,
                    NOT_RUN,
                    color="#666",
                    size=6,
                    ha="right",
                    va="center",
                    transform=place,
                )
        if (level := (chance or {}).get(title)) is not None:
            panel.axvline(level, **CHANCE)
        panel.set_title(textwrap.fill(title_of(title), 14 if len(panels) > 3 else 40))
        panel.tick_params(labelsize=7)
        panel.set_yticks(range(len(rows)), list(map(title_of, rows)))
        panel.set_ylim(len(rows) - 0.4, -0.6)
        panel.locator_params(axis="x", nbins=4)
        panel.grid(True)
    figure.supxlabel(axis, size=8)
    _legend(figure, axes)
    return figure


def curves(
    panels: Curves,
    across: str,
    up: str,
    log: bool = False,
    chance: Mapping[str, float | None] | None = None,
) -> Figure:
    """Draw a line with its interval for each series, on one vertical scale for all panels.

    `across` and `up` label the axes, and `log` makes the horizontal one logarithmic. A dotted
    line marks each panel's score of `chance`.
    """
    figure, axes = grid(list(panels), 2.2, sharey=True, sharex=log)
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    for panel, (title, series) in zip(axes, panels.items(), strict=True):
        ticks: set[float] = set()
        for name, points in series.items():
            scored = [(x, entry) for x, entry in points if isinstance(entry, Number)]
            xs, number = [x for x, _ in scored], names.index(name)
            style, dashes = _style(number), LINES[number % len(LINES)]
            panel.plot(
                xs,
                [entry.value for _, entry in scored],
                ls=dashes,
                lw=1,
                label=title_of(name),
                **style,
            )
            lows, highs = [e.low or 0 for _, e in scored], [e.high or 0 for _, e in scored]
            panel.fill_between(xs, lows, highs, color=style["color"], alpha=0.13, lw=0)
            ticks |= set(xs)
        if (level := (chance or {}).get(title)) is not None:
            panel.axhline(level, **CHANCE)
        if log and ticks:
            panel.set_xscale("log")
            panel.minorticks_off()
            panel.xaxis.set_major_locator(LogLocator())
            panel.xaxis.set_major_formatter("{x:,.0f}")
        else:
            panel.set_xticks(sorted(ticks))
        panel.grid(True)
    figure.supxlabel(across, size=8)
    figure.supylabel(up, size=8)
    _legend(figure, axes)
    return figure


def confusions(panels: Mapping[str, Any], classes: Sequence[str]) -> Figure:
    """Draw confusion matrices, with labels down and predictions across, shaded by row shares."""
    figure, axes = grid(list(panels), 1.8, most=5, sharey=True)
    for panel, counts in zip(axes, panels.values(), strict=True):
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        panel.pcolormesh(shares, cmap="Greys", vmin=0, vmax=1.2)
        for (y, x), share in np.ndenumerate(shares):
            text, colour = f"{share:.0%}\n{counts[y, x]:,}", "white" if share > 0.6 else "black"
            panel.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, size=6.5)
        panel.set_xticks(np.arange(len(classes)) + 0.5, classes, size=6)
        panel.set_yticks(np.arange(len(classes)) + 0.5, classes, size=6)
        panel.set_ylim(len(classes), 0)
    figure.supxlabel("predicted", size=8)
    figure.supylabel("label", size=8)
    return figure
