"""Turning nested objects into rows: one for each comment, and for each reply nested in it."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from threadlab.importing.fields import NESTED_IN, NOT_NESTED, Row, Stream
from threadlab.importing.lists import has_value, listed_elements
from threadlab.importing.messages import fault
from threadlab.importing.names import REPLIES, Names, key
from threadlab.importing.paths import fields_of, flatten, is_indexed

REFERENCES = re.compile("refer|parent|replyto")

log = logging.getLogger("threadlab")


def _fields(comment: dict[str, Any], indexed: list[str]) -> dict[str, Any]:
    """Return a comment's fields, with its only reference, if it has one: that may be its parent."""
    flat = fields_of(comment, indexed)
    for path in [
        path for path, value in flat.items() if isinstance(value, list) and len(value) == 1
    ]:
        if isinstance(flat[path][0], dict) and REFERENCES.search(key(path)):
            flat |= flatten(flat[path][0], f"{path}.0.")
    return flat


def _rows(
    source: str, unit: str, values: Iterator[tuple[int, Any]], names: Names, records: str | None
) -> Iterator[Row]:
    indexed = list(filter(is_indexed, names.given.values()))
    position = passed_over = 0
    for count, (line, element, around) in enumerate(
        listed_elements(source, values, names, records), 1
    ):
        number = count if unit == "element" else line
        if not isinstance(element, dict):
            raise fault(source, unit, number, "not an object, as each comment must be.")
        waiting: list[tuple[dict[str, Any], int | None]] = [(element, None)]
        while waiting:
            comment, parent = waiting.pop()
            flat = _fields(comment, indexed) | around
            lists = [v for p, v in flat.items() if isinstance(v, list) and key(p) in REPLIES]
            replies = [reply for inner in lists for reply in inner if isinstance(reply, dict)]
            if _is_placeholder(flat, names, nested=comment is not element, listed=bool(records)):
                passed_over += 1
            else:
                if lists or parent is not None:
                    flat[NESTED_IN] = NOT_NESTED if parent is None else parent
                yield number, flat
                parent, position = position, position + 1
            waiting += [(reply, parent) for reply in reversed(replies)]
    if passed_over:
        log.info(f"Placeholders with no text, and not read: {passed_over:,}.")


def _is_placeholder(flat: dict[str, Any], names: Names, *, nested: bool, listed: bool) -> bool:
    """Say whether an object only points to comments, as a link to more replies does."""
    if not (nested or listed) or names.has("text", flat):
        return False
    if nested:
        return True
    has_signature = has_value("speaker", flat, names) and has_value("timestamp", flat, names)
    return not has_signature and any(isinstance(flat[p], list) and key(p) in REPLIES for p in flat)


def read_objects(
    source: str, unit: str, values: Iterable[tuple[int, Any]], names: Names, records: str | None
) -> Stream:
    """Return the comments among numbered `values`, each followed by the replies nested in it.

    `records` is the dotted path of the list of comments in each value, or several such paths with
    commas between them. Without it, each value is a comment or a list of comments.
    """
    return Stream(unit, _rows(source, unit, iter(values), names, records))
