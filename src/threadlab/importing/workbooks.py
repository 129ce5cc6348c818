"""Reading the sheet of comments in an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.fields import Row, as_text
from threadlab.importing.headers import ROWS_BEFORE_HEADER, find_header, header_row
from threadlab.importing.messages import Suggestion, listing
from threadlab.importing.names import Names

ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # How Excel stores a carriage return.


def _text(cell: Any, typed: Any) -> str:
    """Return a cell's value, or what was typed if Excel took that for a formula and failed."""
    value = typed if cell.value is None or cell.data_type == "e" else cell.value
    if isinstance(value, int) and abs(value) >= 2**53:
        value = float(value)  # Excel has rounded it, and the check of ids must see that.
    text = ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), as_text(value))
    return text.replace("\r\n", "\n")


def _cells(values: Any, formulas: Any) -> Iterator[list[str]]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs write a size that leaves rows out.
    for cells, typed in zip(values.rows, formulas.values, strict=True):
        yield list(map(_text, cells, typed, strict=False))


def _rows(source: str, values: Any, formulas: Any, names: Names, name: str | None) -> Iterator[Row]:
    sheets = [sheet.title for sheet in values.worksheets]
    heads = {
        title: list(islice(_cells(values[title], formulas[title]), ROWS_BEFORE_HEADER))
        for title in sheets
        if name in (None, title)
    }
    with_text = [title for title, rows in heads.items() if header_row(rows, names) is not None]
    if not heads or len(with_text) > 1:
        problem = f"no sheet named {listing([name])}" if name else "several sheets of comments"
        said, first = (
            f"{source} has {problem}. Its sheets are: {listing(sheets)}.",
            (with_text or sheets)[0],
        )
        raise Suggestion(said, "Name one, as in {}.", "records", first, "Name one with --records.")
    title, start = find_header(source, heads, names)
    header = heads[title][start]
    for number, cells in enumerate(_cells(values[title], formulas[title]), 1):
        if number > start + 1 and any(cells) and cells != header:
            yield number, dict(zip(header, cells + [""] * len(header), strict=False))


def read_workbook(source: str, file: IO[bytes], names: Names, sheet: str | None) -> Iterator[Row]:
    """Yield the rows under the header, with Excel's numbers. `sheet` chooses among several."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(file) as parts:
            if sum(part.file_size for part in parts.infolist()) > limits.PIECE_CHARACTERS:
                raise ThreadlabError(
                    f"{source} is over the limit of {limits.PIECE_CHARACTERS:,} bytes in an "
                    "unpacked workbook. Save it as CSV."
                )
        with (
            warnings.catch_warnings(action="ignore"),  # They concern styles and drawings.
            closing(load_workbook(file, read_only=True, data_only=True)) as values,
            closing(load_workbook(file, read_only=True)) as formulas,
        ):
            yield from _rows(source, values, formulas, names, sheet or None)
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError) as error:
        raise ThreadlabError(
            f"{source} is damaged, has a password, or is not an .xlsx workbook."
        ) from error
