"""Writing the sample's files."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` as UTF-8, creating its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_table(
    path: Path, header: str, rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    """Write `rows` as a CSV file. `header` has the names of the columns, separated by spaces."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header.split(), *rows])


def json_lines(records: Iterable[Any]) -> str:
    """Return `records` as JSON, one on each line."""
    return "".join(f"{json.dumps(record)}\n" for record in records)
