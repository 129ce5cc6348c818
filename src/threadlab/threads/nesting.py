"""Finding the comments in nested objects and lists, and flattening each into dotted paths."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain, islice
from typing import Any

from threadlab.errors import ThreadlabError
from threadlab.threads.fields import NESTED_IN, NOT_NESTED, Row, Stream
from threadlab.threads.messages import fault, listing, option
from threadlab.threads.names import ENCLOSING, Names, key

# A list that a comment holds under one of these names is a list of its replies.
REPLIES = {
    outer + inner
    for outer in ("replies", "children", "comments", "answers", "responses", "posts", "kids")
    for inner in ("", "children", "comments", "data", "nodes", "edges", "items")
}
REFERENCES = re.compile("refer|parent|replyto")
DEEPEST = 12  # Steps in a dotted path.
SURVEYED = 20  # Objects of a list that are searched for further lists.

log = logging.getLogger("threadlab")


def flatten(nested: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Return every value in `nested` by its dotted path. Lists are left whole."""
    flat = {f"{prefix}{name}": value for name, value in nested.items()}
    if prefix.count(".") < DEEPEST:
        for path in [path for path, value in flat.items() if isinstance(value, dict)]:
            flat = flat | flatten(flat[path], f"{path}.")
    return flat


def _item(value: Any, step: str) -> Any:
    """Return what one step of a path leads to: a key of an object, or a position in a list."""
    if isinstance(value, dict):
        return value.get(step)
    with suppress(ValueError, IndexError):
        return value[int(step)] if isinstance(value, list) else None
    return None


def _follow(value: Any, path: list[str], holder: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """Yield each list or object at `path`, through any lists on the way, with its holder."""
    if not path:
        if isinstance(value, dict | list):
            yield value, holder
    elif isinstance(value, list) and not path[0].isdecimal():
        for element in value:
            yield from _follow(element, path, element)
    elif value is not None:
        yield from _follow(_item(value, path[0]), path[1:], holder)


def _is_indexed(path: str) -> bool:
    return any(map(str.isdecimal, path.split(".")))


def _fields(comment: dict[str, Any], indexed: list[str]) -> dict[str, Any]:
    """Return a comment's fields by path, with the `indexed` paths that lead into its lists.

    The first entry of a list of references is given too, since it may be the comment's parent.
    """
    flat = flatten(comment)
    for path in [path for path, value in flat.items() if isinstance(value, list) and value]:
        if isinstance(flat[path][0], dict) and REFERENCES.search(key(path)):
            flat |= flatten(flat[path][0], f"{path}.0.")
    for path in indexed:
        if (value := reduce(_item, path.split("."), comment)) is not None:
            flat[path] = value
    return flat


def _has(name: str, flat: dict[str, Any], names: Names) -> bool:
    return names.has(name, (p for p, value in flat.items() if not isinstance(value, dict | list)))


def _lists(value: Any, names: Names, prefix: str = "") -> dict[str, bool]:
    """Return the path of each list of objects inside `value`, and whether its objects have text."""
    found: dict[str, bool] = {}
    for element in value[:SURVEYED] if isinstance(value, list) else [value]:
        for path, inner in flatten(element, prefix).items() if isinstance(element, dict) else []:
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                objects = (flatten(one) for one in inner[:SURVEYED] if isinstance(one, dict))
                has_text = any(_has("text", flat, names) for flat in objects)
                found[path] = found.get(path, False) or has_text
                if not has_text and path.count(".") < DEEPEST:
                    found |= _lists(inner, names, f"{path}.")
    return found


def _name_the_list(problem: str, lists: dict[str, bool]) -> ThreadlabError:
    with_text = [path for path, has_text in lists.items() if has_text]
    best = ",".join((with_text or list(lists)[:1])[:SURVEYED])
    advice = f"Name the list of comments, as in {option('records', best)}."
    return ThreadlabError(
        f"{problem} Its lists are: {listing(lists)}. {advice if lists else 'Leave out --records.'}"
    )


def _refuse_envelope(source: str, values: list[Any], names: Names) -> None:
    """Stop if the first values of a file are not comments, but hold lists of them."""
    objects = [one for value in values for one in (value if isinstance(value, list) else [value])]
    flats = [flatten(one) for one in objects[:SURVEYED] if isinstance(one, dict)]
    lists = _lists(objects, names)
    if _is_indexed(names.given.get("text", "")):
        return
    if any(_has("text", flat, names) for flat in flats):
        # An API's answer may have a `message` of its own, but it has no author, id or time.
        signs = ("id", "speaker", "timestamp")
        if len(objects) > 1 or any(_has(name, flats[0], names) for name in signs):
            return
        lists = {p: True for p, has_text in lists.items() if has_text and key(p) not in REPLIES}
    if any(lists.values()) or (lists and len(objects) == 1):
        raise _name_the_list(f"{source} keeps its comments inside another object.", lists)


def _elements(
    source: str, values: Iterator[tuple[int, Any]], names: Names, records: str | None
) -> Iterator[tuple[int, Any, dict[str, Any]]]:
    """Yield each element of the list of comments, with its line and its holder's fields."""
    head = list(islice(values, SURVEYED))
    first_values = [value for _, value in head]
    if not records:
        _refuse_envelope(source, first_values, names)
    paths = [path.strip() for path in records.split(",")] if records else [""]
    unmet = dict.fromkeys(paths)
    for number, value in chain(head, values):
        for path in paths:
            root = value if path and isinstance(value, dict) else {}
            for found, holder in _follow(value, path.split("."), root) if path else [(value, root)]:
                unmet.pop(path, None)
                around = {p: v for p, v in flatten(holder, ENCLOSING).items() if names.knows(p)}
                for element in found if isinstance(found, list) else [found]:
                    yield number, element, around
    if records and unmet:
        lists = {p: text for value in first_values for p, text in _lists(value, names).items()}
        raise _name_the_list(f"{source} has no list at {listing(unmet)}.", lists)


def _rows(
    source: str, unit: str, values: Iterator[tuple[int, Any]], names: Names, records: str | None
) -> Iterator[Row]:
    indexed = list(filter(_is_indexed, names.given.values()))
    position = passed_over = 0
    for count, (line, element, around) in enumerate(_elements(source, values, names, records), 1):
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
    has_signature = _has("speaker", flat, names) and _has("timestamp", flat, names)
    return not has_signature and any(isinstance(flat[p], list) and key(p) in REPLIES for p in flat)


def read_objects(
    source: str, unit: str, values: Iterable[tuple[int, Any]], names: Names, records: str | None
) -> Stream:
    """Return the comments among numbered `values`, each followed by the replies nested in it.

    `records` is the dotted path of the list of comments in each value, or several such paths with
    commas between them. Without it, each value is a comment or a list of comments.
    """
    return Stream(unit, _rows(source, unit, iter(values), names, records))
