"""Reading a delimited text file as people and spreadsheets save it."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from threadlab.importing import limits
from threadlab.importing.fields import Row
from threadlab.importing.headers import ROWS_BEFORE_HEADER, find_header
from threadlab.importing.messages import fault
from threadlab.importing.names import Names

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # A spreadsheet quotes only its own separator, and one column shows none.
HEADER_CHARACTERS = 100_000

log = logging.getLogger("threadlab")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _shape(value: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", value.strip()))


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Say whether a cell seems to have swallowed rows, as it does after a stray quotation mark.

    A swallowed row has enough separators with no space after them, and it starts as this row does,
    or ends as this row does if the cell is the first.
    """
    for column, cell in enumerate(cells):
        if "\n" in cell and separator in cell:
            lines, edge = (cell.split("\n")[1:], 0) if column else (cell.split("\n")[:-1], -1)
            for line in lines:
                count = line.count(separator) - line.count(f"{separator} ")
                enough = count >= (column or len(cells) - 1)
                if enough and _shape(line.split(separator)[edge]) == _shape(cells[edge]):
                    return True
    return False


def _is_whole_row(line: str) -> bool:
    try:
        return bool(next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _with_stray_marks_quoted(lines: Iterator[str], tabs: int) -> Iterator[str]:
    """Yield the lines of a tab-separated file, where many programs quote nothing.

    A quotation mark that opens a cell is text if its line does not close it rightly, and both that
    line and the next have the header's number of `tabs`.
    """
    in_cell = False
    for line, following in pairwise(chain(lines, [""])):
        if '"' in line and in_cell:
            in_cell = not line.count('"') % 2
        elif '"' in line and not _is_whole_row(line):
            is_row = following.count("\t") == tabs and (tabs > 1 or following[0] != "\t")
            is_whole = line.count("\t") == tabs and '"\t"' not in line  # Some writers quote all.
            if is_whole and (is_row or not following or line.count('"') % 2 == 0):
                line = '"' + line.rstrip("\n").replace('"', '""').replace("\t", '"\t"') + '"\n'
            else:
                in_cell = True
        yield line


def read_delimited(source: str, lines: Iterable[str], names: Names) -> Iterator[Row]:
    """Yield the rows under the header, each with the number of its first line.

    Every value stays text. Lines above the header, empty rows and repeats of the header are passed
    over.
    """
    csv.field_size_limit(limits.PIECE_CHARACTERS)
    head = list(islice(lines := iter(lines), ROWS_BEFORE_HEADER))
    readings = {separator: [_cells(line, separator) for line in head] for separator in SEPARATORS}
    separator, start = find_header(source, readings, names)
    if len(readings[separator][start]) == 1:
        separator = NO_SEPARATOR
    body: Iterator[str] = (
        line if line.strip(" \n") else "\n" for line in chain(head[start:], lines)
    )
    if separator != NO_SEPARATOR:
        body = chain(head[start:], lines)
    if separator == "\t":
        body = _with_stray_marks_quoted(body, head[start].count("\t"))
    reader = csv.reader(
        body,
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line, swallowing = start + 1, []
    try:
        titles = next(reader)
        header, line = [title.strip() for title in titles], start + reader.line_num + 1
        for cells in reader:
            following = start + reader.line_num + 1
            # In a single column, `""` is a row with an empty value.
            if cells and (len(header) == 1 or ("".join(cells).strip() and cells != titles)):
                if len(cells) != len(header):
                    cells = _fitted(source, line, cells, len(header), separator)
                if following > line + 1 and _holds_rows(cells, separator):
                    swallowing.append(line)
                yield line, dict(zip(header, cells, strict=True))
            line = following
    except csv.Error as error:
        advice = 'Inside quoted text, write it twice: "".'
        message = f"a quotation mark is out of place ({error}). {advice}"
        raise fault(source, "line", line, message) from error
    if swallowing:
        log.warning(
            f"Line {swallowing[0]}: a quoted cell holds what look like rows. If they are, a stray "
            f"quotation mark has joined them. Cells like it: {len(swallowing):,}."
        )


def _fitted(source: str, line: int, cells: list[str], width: int, separator: str) -> list[str]:
    """Return `cells` padded or trimmed to `width`, unless that would hide a broken row."""
    if "".join(cells[width:]).strip():
        advice = f"Put quotation marks around text that holds {separator!r}."
        raise fault(source, "line", line, f"more cells than the header has. {advice}")
    if len(cells) == 1:
        advice = "Put quotation marks around text of several lines, and delete any footer."
        raise fault(source, "line", line, f"one cell where the header has {width}. {advice}")
    return (cells + [""] * width)[:width]
