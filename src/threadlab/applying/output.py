"""Results as a table to read, as CSV or as JSON Lines. A user's text stays text in each."""

import json
import shutil
import textwrap
import unicodedata
from collections.abc import Iterator

import pandas as pd

from threadlab.core.formulas import defused

NARROWEST_TEXT = 30


def as_jsonl(rows: pd.DataFrame) -> Iterator[str]:
    for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
        yield json.dumps(row) + "\n"


def as_csv(rows: pd.DataFrame) -> Iterator[str]:
    texts = rows.select_dtypes(exclude=["number", "bool"]).map(defused, na_action="ignore")
    yield rows.assign(**{str(name): own for name, own in texts.items()}).to_csv(
        index=False, lineterminator="\n"
    )


def printable(text: str) -> str:
    """Without the control characters by which a comment could take over a terminal."""
    controls = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    return "".join(" " if unicodedata.category(c) == "Cc" or c in controls else c for c in text)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "ALARM" if value else ""
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def as_table(rows: pd.DataFrame) -> Iterator[str]:
    """Aligned columns; `text` comes last, and wraps."""
    names = [name for name in rows.columns if name != "text"]
    body = [list(map(_shown, row)) for row in rows[names].fillna("").itertuples(False)]
    widths = [max(map(_width, column)) for column in zip(names, *body, strict=True)]
    indent = sum(widths) + 2 * len(widths)
    room = max(NARROWEST_TEXT, shutil.get_terminal_size().columns - indent)
    texts = ["text", *rows["text"]] if "text" in rows else [""] * (len(rows) + 1)
    for cells, text in zip([names, *body], texts, strict=True):
        padded = (c + " " * (width + 2 - _width(c)) for c, width in zip(cells, widths, strict=True))
        wrapped = ("\n" + " " * indent).join(textwrap.wrap(printable(text), room))
        yield ("".join(padded) + wrapped).rstrip() + "\n"


FORMATS = {"table": as_table, "csv": as_csv, "jsonl": as_jsonl}
