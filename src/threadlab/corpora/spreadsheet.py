"""A delimited text file as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

from threadlab.errors import ThreadlabError

SEPARATORS = ",;\t|"
LINES_BEFORE_HEADER = 50


def read_rows(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    """The rows under the header that names the `required` columns, by line number.

    Every value stays text. Column names are matched whatever their case and spacing. Lines above
    the header, empty rows and repeats of the header are passed over.
    """
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        raise ThreadlabError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'.") from error
    start, separator = _find_header(path, lines, required)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows = {}
    try:
        header = _names(next(reader))
        if twice := sorted({name for name in header if name and header.count(name) > 1}):
            raise ThreadlabError(f"{path}: the header names the column {twice[0]} twice.")
        for cells in reader:
            line = start + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ThreadlabError(
                    f"{path}, line {line}: more cells than the header has. "
                    f"Put quotation marks around text that holds {separator!r}."
                )
            if any(map(str.strip, cells)) and _names(cells) != header:
                values = [cell.strip() for cell in cells] + [""] * len(header)
                rows[line] = dict(zip(header, values, strict=False))
    except csv.Error as error:
        raise ThreadlabError(f"{path}, line {start + reader.line_num}: {error}.") from error
    return rows


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.strip().casefold()) for cell in cells]


def _find_header(path: Path, lines: list[str], required: Collection[str]) -> tuple[int, str]:
    lacking = set(required)
    for number, line in enumerate(lines[:LINES_BEFORE_HEADER]):
        for separator in SEPARATORS:
            names = _names([cell.strip().strip('"') for cell in line.split(separator)])
            lacking = min(lacking, set(required).difference(names), key=len)
            if not lacking:
                return number, separator
    raise ThreadlabError(f"{path} has no column named {', '.join(sorted(lacking))}.")
