"""Formatting results as a table, as CSV or as JSON Lines. A user's text stays text in each."""

import json
import shutil
import textwrap
import unicodedata
from collections.abc import Iterator

import pandas as pd

from threadlab.core.formulas import csv_cell
from threadlab.core.terminal import aligned, printable

NARROWEST_TEXT = 30


def _values(rows: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    return rows.astype(object).where(rows.notna(), None).itertuples(index=False, name=None)


def _csv_value(value: object) -> str:
    return csv_cell(value) if isinstance(value, str) else "" if value is None else str(value)


def as_jsonl(rows: pd.DataFrame) -> Iterator[str]:
    """Yield a JSON object for each row, on a line of its own."""
    for row in _values(rows):
        yield json.dumps(dict(zip(rows.columns, row, strict=True))) + "\n"


def as_csv(rows: pd.DataFrame) -> Iterator[str]:
    """Yield the header and each row as CSV in which no cell runs as a formula."""
    yield ",".join(rows.columns) + "\n"
    for row in _values(rows):
        yield ",".join(map(_csv_value, row)) + "\n"


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "ALARM" if value else ""
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def as_table(rows: pd.DataFrame) -> Iterator[str]:
    """Yield the header and each row in aligned columns. `text` comes last, and is wrapped."""
    names = [name for name in rows.columns if name != "text"]
    body = [list(map(_shown, row)) for row in rows[names].fillna("").itertuples(False)]
    starts = aligned([names, *body], _width)
    indent = _width(starts[0])
    room = max(NARROWEST_TEXT, shutil.get_terminal_size().columns - indent)
    texts = ["text", *rows["text"]] if "text" in rows else [""] * (len(rows) + 1)
    for start, text in zip(starts, texts, strict=True):
        wrapped = ("\n" + " " * indent).join(textwrap.wrap(printable(text), room))
        yield (start + wrapped).rstrip() + "\n"


FORMATS = {"table": as_table, "csv": as_csv, "jsonl": as_jsonl}
