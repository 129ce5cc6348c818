"""Parsing JSON Lines in a stream, or JSON documents that are written over many lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.exports.entry import Export, Record
from threadlab.importing.exports.table import JSON_EXPORTS
from threadlab.importing.fields import Stream
from threadlab.importing.lists import FIRST_VALUES
from threadlab.importing.messages import fault
from threadlab.importing.names import Names
from threadlab.importing.nesting import read_objects

# A number stays as it was written, since it may be an id.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
VALUE_START = re.compile(r"\S")


def _values(text: str) -> list[Any]:
    """Return the JSON values in `text`, of which a paged download has several."""
    values, position = [], 0
    while start := VALUE_START.search(text, position):
        value, position = DECODER.raw_decode(text, start.start())
        values.append(value)
    return values


def _not_json(source: str, number: int, error: Exception) -> ThreadlabError:
    reason = getattr(error, "msg", "it is nested too deeply").removesuffix(" at")
    return fault(source, "line", number, f"not JSON ({reason}).")


def _document(source: str, start: int, lines: Iterable[str]) -> list[Any]:
    """Return the values in `lines`, of which the first is line `start` of the file."""
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > limits.PIECE_CHARACTERS:
            raise ThreadlabError(
                f"{source} is over the limit of {limits.PIECE_CHARACTERS:,} characters in a JSON "
                "document. Save it as JSON Lines, with one comment on each line."
            )
    try:
        return _values(text.getvalue())
    except (json.JSONDecodeError, RecursionError) as error:
        raise _not_json(source, start - 1 + getattr(error, "lineno", 1), error) from error


def _numbered_values(source: str, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Yield each value with its line's number, or with 0 if it is written over several lines."""
    streaming = False
    for number, line in enumerate(lines := iter(lines), 1):
        try:
            values = _values(line)
        except (json.JSONDecodeError, RecursionError) as error:
            if streaming or getattr(error, "pos", 0) < len(line.rstrip()):
                raise _not_json(source, number, error) from error
            yield from ((0, value) for value in _document(source, number, chain([line], lines)))
            return
        for value in values:
            streaming |= isinstance(value, dict)
            yield number, value


def read_json(
    source: str, lines: Iterable[str], names: Names, records: str | None
) -> tuple[Stream, Export | None]:
    """Return the comments in JSON text, and the known export that it is, if any.

    They are numbered by line in JSON Lines, and otherwise by element.
    """
    values = _numbered_values(source, lines)
    head = list(islice(values, FIRST_VALUES)) or [(0, [])]
    (number, first), held = head[0], [value for _, value in head]
    unit = "line" if number and isinstance(first, dict) and not records else "element"
    values = chain(head, values)
    if not (export := next((e for e in JSON_EXPORTS if e.fits(held, names, records)), None)):
        return read_objects(source, unit, values, names, records), None
    found = (
        (line, record) for line, value in values for record in _records(source, line, value, export)
    )
    counted = found if unit == "line" else enumerate((record for _, record in found), 1)
    return Stream(unit, export.rows(counted, names)), export


def _records(source: str, line: int, value: Any, export: Export) -> Iterator[Record]:
    """Return the records in one value of an export. Anything else there is a fault."""
    if not isinstance(value, dict | list | None):  # An API may give null for a missing item.
        raise fault(source, "line", line, "not an object, as each comment must be.")
    return export.all_records(value)
