"""A delimited text file as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

from threadlab.errors import ThreadlabError

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # A spreadsheet quotes only its own separator, and one column shows none.
LINES_BEFORE_HEADER = 50


def column_name(cell: str) -> str:
    """`Reply To`, `reply-to` and `replyTo` are all `reply_to`."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z](?:[a-z]|D$))", "_", cell.strip())
    return re.sub(r"[\s_-]+", "_", parted.casefold())


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ThreadlabError(
            f"{path} is not UTF-8 text: save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8')."
        ) from error


def read_rows(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    """The rows under the header that names the `required` columns, by their first line's number.

    Every value stays text. Column names are matched whatever their case and spacing. Lines above
    the header, empty rows and repeats of the header are passed over.
    """
    lines = io.StringIO(read_text(path)).readlines()
    start, separator = _find_header(path, lines, required)
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, start + 1
    try:
        titles = next(reader)
        header, line = list(map(column_name, titles)), start + reader.line_num + 1
        if twice := sorted({name for name in header if name and header.count(name) > 1}):
            raise ThreadlabError(f"{path}: the header names the column {twice[0]} twice.")
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ThreadlabError(
                    f"{path}, line {line}: more cells than the header has. "
                    f"Put quotation marks around text that holds {separator!r}."
                )
            if len(header) == 1:
                counts = bool(lines[line - 1].strip())  # `""` is a row with an empty value.
            else:
                counts = any(map(str.strip, cells)) and cells != titles
            if counts:
                values = [cell.strip() for cell in cells] + [""] * len(header)
                rows[line] = dict(zip(header, values, strict=False))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise ThreadlabError(
            f"{path}, line {line}: a quotation mark is out of place ({error}). Inside quoted "
            'text, write it twice: "".'
        ) from error
    return rows


def _find_header(path: Path, lines: list[str], required: Collection[str]) -> tuple[int, str]:
    lacking = set(required)
    for number, line in enumerate(lines[:LINES_BEFORE_HEADER]):
        for separator in SEPARATORS:
            names = [column_name(cell.strip().strip('"')) for cell in line.split(separator)]
            lacking = min(lacking, set(required).difference(names), key=len)
            if not lacking:
                return number, separator if len(names) > 1 else NO_SEPARATOR
    raise ThreadlabError(f"{path} has no column named {', '.join(sorted(lacking))}.")
