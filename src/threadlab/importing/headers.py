"""Finding the header among the first rows of a table, which may start with a title."""

import logging
from collections.abc import Mapping, Sequence

from threadlab.errors import ThreadlabError
from threadlab.importing.fields import Sample, check_header, no_column
from threadlab.importing.names import Names, key

ROWS_BEFORE_HEADER = 50

Readings = Mapping[str, Sequence[Sequence[str]]]
"""The first rows of a table as cells, for each way to read it, such as each separator."""

log = logging.getLogger("threadlab")


def _width(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def header_row(rows: Sequence[Sequence[str]], names: Names) -> int | None:
    """Return the position of the row that names the text column, if one of `rows` does.

    A row of data may say `text` too, so a header must name more, or be the first row so wide. A
    lone word such as `Message` may be a title, and gives way to a fuller header below it.
    """
    widest, lone = 0, None
    for position, cells in enumerate(rows):
        width = _width(cells)
        if names.has("text", cells):
            if width == 1 and "text" not in map(key, cells):
                lone = position if not widest else lone
            elif sum(map(names.knows, set(cells))) > 1 or (
                lone is None and (len(cells) == 1 or width > widest)
            ):
                return position
        widest = max(widest, width)
    return lone


def find_header(source: str, readings: Readings, names: Names) -> tuple[str, int]:
    """Return the reading that has a header, and the header's position in it."""
    found = {
        reading: position
        for reading, rows in readings.items()
        if (position := header_row(rows, names)) is not None
    }
    if not any(_width(cells) for rows in readings.values() for cells in rows):
        raise ThreadlabError(f"{source} is empty, and so has no column named text.")
    if not found:
        raise _no_header(source, readings, names)

    def rank(reading: str) -> tuple[bool, int, int]:
        cells = readings[reading][found[reading]]
        return _width(cells) == 1 and "text" not in map(key, cells), found[reading], -len(cells)

    reading = min(found, key=rank)
    rows, position = readings[reading], found[reading]
    check_header(source, rows[position], names)
    if above := sum(_width(cells) > 0 for cells in rows[:position]):
        log.info(f"Lines above the header, and not read: {above}.")
    return reading, position


def _no_header(source: str, readings: Readings, names: Names) -> ThreadlabError:
    """Return the error that lists the cells of the row that looks most like a header."""

    def likeness(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
        as_wide = sum(len(cells) == len(rows[0]) for cells in rows) if _width(rows[0]) > 1 else 0
        return sum(map(names.knows, set(rows[0]))), as_wide

    tables = [rows[start:] for rows in readings.values() for start in range(len(rows))]
    titles, *body = max(tables, key=likeness)
    samples = {
        title.strip(): Sample({cells[n]: 0 for cells in body if len(cells) == len(titles)})
        for n, title in enumerate(titles)
    }
    return no_column(source, "text", names, samples)
