"""Tables and figures, as data. Other modules lay them out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Self

import pandas as pd
from matplotlib.figure import Figure

NOT_RUN = "not run"


class Named(str):
    """An identifier, as programs read it in a CSV file, with the title that readers see.

    On a page it may `link` to a label or an address, or stand for the exhibits that it `cites`.
    """

    title_text: str
    link: str | None
    cites: Sequence[str]

    def __new__(
        cls, identifier: str, title: str, link: str | None = None, cites: Sequence[str] = ()
    ) -> Self:
        named = super().__new__(cls, identifier)
        named.title_text, named.link, named.cites = title, link, cites
        return named


def title_of(text: str) -> str:
    """Return what readers see of a text, which may be a `Named` identifier."""
    return text.title_text if isinstance(text, Named) else text


@dataclass(frozen=True)
class Number:
    """A numeric cell, with its interval and the study's published figure if it has them."""

    value: float
    low: float | None = None
    high: float | None = None
    published: float | None = None
    digits: int = 3
    """The number of decimals to show."""
    mark: str = ""
    """Text to show after the value, such as a dagger."""
    ends: bool = False
    """Whether a page gives the ends of its interval even if that is symmetric."""
    best: bool = False
    """Whether it is the highest of the scores that it is set beside."""

    def shown(self, value: float) -> str:
        """Format `value` with this cell's decimals and a true minus sign."""
        return f"{value:z,.{self.digits}f}".replace("-", "−")

    @property
    def text(self) -> str:
        return self.shown(self.value) + self.mark

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self.shown(self.low)}, {self.shown(self.high)}]"

    @property
    def reach(self) -> str:
        """The interval as "±0.025" if it is symmetric, and otherwise by its two ends."""
        if self.low is None or self.high is None:
            return ""
        symmetric = abs(self.high + self.low - 2 * self.value) < 10**-self.digits / 2
        return (
            f"±{self.shown((self.high - self.low) / 2)}"
            if symmetric and not self.ends
            else self.interval
        )


@dataclass(frozen=True)
class Absent:
    """A cell that has no score of ours."""

    published: float | None = None


Entry = str | Number | Absent
Rows = Sequence[Sequence[Entry]]


def count(value: float) -> Number:
    """Return a cell that shows `value` without decimals."""
    return Number(value, digits=0)


def gap(evidence: Mapping[Any, Any]) -> Number:
    """Return a cell for a row of `evidence`: its left side less its right, with the interval."""
    difference = evidence["left_value"] - evidence["right_value"]
    return Number(difference, evidence["low"], evidence["high"])


def p_value(p: float) -> Entry:
    """Return a cell for a p-value, which gives only a bound if it would show as zero."""
    return "< 0.001" if p < 0.001 else Number(p)


@dataclass(frozen=True)
class Table:
    """A table of a paper. Its `name` is that of its files, and the label that the text cites."""

    name: str
    caption: str
    header: Sequence[str]
    rows: Rows
    widths: Sequence[float] = ()
    """For a table of prose, each column's share of the width, or 0 for as much as it needs."""


def with_best(table: Table, blocks: bool = False, skip: Sequence[str] = ()) -> Table:
    """Return a table with the highest score of each column marked, but for the columns in `skip`.

    With `blocks`, that is done in each run of rows that have the same first cell.
    """
    marked: list[Sequence[Entry]] = []
    for _, block in groupby(table.rows, lambda row: row[0] if blocks else ""):
        columns = []
        for name, cells in zip(table.header, zip(*block, strict=True), strict=True):
            scores = [round(c.value, c.digits) if isinstance(c, Number) else None for c in cells]
            top = max((score for score in scores if score is not None), default=None)
            columns.append(
                [
                    replace(cell, best=True)
                    if top is not None and score == top and name not in skip
                    else cell
                    for cell, score in zip(cells, scores, strict=True)
                ]
            )
        marked += zip(*columns, strict=True)
    where = "each block of a column" if blocks else "each column"
    return replace(table, rows=marked, caption=f"{table.caption} The highest in {where} is bold.")


@dataclass(frozen=True)
class Chart:
    """A figure of a paper. Its `name` is that of its file, and the label that the text cites."""

    name: str
    caption: str
    figure: Figure
    data: pd.DataFrame | None = None
    """The numbers that it draws. By default they are the scores that were read to make it."""


Exhibit = Table | Chart
