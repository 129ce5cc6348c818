"""A delimited text file as people and spreadsheets save it."""

import csv
import io
import logging
import re
from collections.abc import Collection
from pathlib import Path

from threadlab.errors import ThreadlabError

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # A spreadsheet quotes only its own separator, and one column shows none.
LINES_BEFORE_HEADER = 50
COLUMNS = ["conversation_id", "id", "reply_to", "speaker", "text", "timestamp"]
KNOWN = set(COLUMNS)

log = logging.getLogger("threadlab")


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
    # Files that were joined end to end keep each one's byte-order mark.
    lines = io.StringIO(read_text(path).replace("\n\ufeff", "\n")).readlines()
    csv.field_size_limit(2**31 - 1)
    start, separator = _find_header(path, lines, required)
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
            if counts and len(cells) == 1 < len(header):
                raise ThreadlabError(
                    f"{path}, line {line}: one cell where the header has {len(header)}. Put "
                    "quotation marks around text of several lines, and delete any footer."
                )
            if separator == "\t" and any(
                "\n" in cell and cell.count("\t") >= max(2, len(header) - 1) for cell in cells
            ):
                log.info(f"Line {line}: a quoted cell holds tabs and lines. Are those other rows?")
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
    """A row of data may say `text` too, so a header must name more, or be the first so wide."""
    lacking, widest = set(required), dict.fromkeys(SEPARATORS, 0)
    for number, line in enumerate(lines[:LINES_BEFORE_HEADER]):
        readings = {
            own: next(csv.reader([line], delimiter=own, skipinitialspace=True), [])
            for own in SEPARATORS
        }
        for separator, cells in readings.items():
            names = [column_name(cell) for cell in cells if cell.strip()]
            first = len(cells) == 1 or len(names) > widest[separator]
            widest[separator] = max(widest[separator], len(names))
            if first or len(KNOWN.intersection(names)) > 1:
                lacking = min(lacking, set(required).difference(names), key=len)
            if not lacking:
                if above := sum(map(bool, map(str.strip, lines[:number]))):
                    log.info(f"Lines above the header, and not read: {above}.")
                return number, separator if len(cells) > 1 else NO_SEPARATOR
    raise ThreadlabError(f"{path} has no column named {', '.join(sorted(lacking))}.")
