"""Tables and figures, as data. Other modules lay them out."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

NOT_RUN = "not run"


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


@dataclass(frozen=True)
class Absent:
    """A cell that has no score of ours."""

    published: float | None = None


Entry = str | Number | Absent


def count(value: float) -> Number:
    """Return a cell that shows `value` without decimals."""
    return Number(value, digits=0)


@dataclass(frozen=True)
class Table:
    """A table of a paper. Its `name` is that of its files, and the label that the text cites."""

    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    widths: Sequence[float] = ()
    """For a table of prose, each column's share of the width, or 0 for as much as it needs."""


@dataclass(frozen=True)
class Chart:
    """A figure of a paper. Its `name` is that of its file, and the label that the text cites."""

    name: str
    caption: str
    figure: Figure


Exhibit = Table | Chart
