"""Finding the list of comments in a nested file, or saying which option would find it."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from threadlab.errors import ThreadlabError
from threadlab.importing.fields import COMPOUND
from threadlab.importing.messages import Suggestion, listing
from threadlab.importing.names import ENCLOSING, REPLIES, Names, key
from threadlab.importing.paths import DEEPEST, EACH_KEY, flatten, follow, is_indexed

FIRST_VALUES = 3  # These are held at once, and each may be a whole document.
SURVEYED = 20  # Objects of a list that are searched for further lists.

type Lists = dict[str, set[str]]
"""For the path of each list of objects, which of `text` and `reply_to` its objects have."""


def has_value(name: str, flat: dict[str, Any], names: Names) -> bool:
    """Say whether a flattened object has a field for our column `name` that is a plain value."""
    return names.has(name, (path for path, v in flat.items() if not isinstance(v, COMPOUND)))


def _columns(objects: list[Any], names: Names) -> set[str]:
    flats = [flatten(one) for one in objects[:SURVEYED] if isinstance(one, dict)]
    return {name for name in ("text", "reply_to") for f in flats if has_value(name, f, names)}


def _lists(value: Any, names: Names, prefix: str = "") -> Lists:
    """Return the lists of objects inside `value`. An object of comments by id counts as one."""
    found: Lists = {}
    for element in value[:SURVEYED] if isinstance(value, list) else [value]:
        if not isinstance(element, dict) or prefix.count(".") >= DEEPEST:
            continue
        members = list(islice(element.values(), SURVEYED))
        if len(members) > 1 and all("text" in _columns([one], names) for one in members):
            found[prefix + EACH_KEY] = _columns(members, names)
            continue
        for name, inner in element.items():
            columns: set[str] = set()
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                columns = found.setdefault(f"{prefix}{name}", set())
                columns |= _columns(inner, names)
            if "text" not in columns:
                found.update(_lists(inner, names, f"{prefix}{name}."))
    return found


def _best_path(lists: Lists) -> str:
    """Return the value of `records` that reads all the lists of comments, and merges no threads."""
    with_text = [path for path, columns in lists.items() if "text" in columns] or [*lists][:1]
    if len(with_text) == 2 and any("reply_to" in lists[path] for path in with_text):
        return ",".join(with_text)  # One list may answer the other.
    paths = [path.split(".") for path in with_text]
    steps = zip(*(path for path in paths if len(path) == len(paths[0])), strict=True)
    return ".".join(step[0] if len(set(step)) == 1 else EACH_KEY for step in steps)


def _name_the_list(problem: str, lists: Lists) -> ThreadlabError:
    if not lists:
        return ThreadlabError(f"{problem} It holds no lists of objects: leave out --records.")
    said, advice = f"{problem} Its lists are: {listing(lists)}.", "Name the list of comments"
    general = f"{advice} with --records, and its fields with --columns."
    return Suggestion(said, f"{advice}, as in {{}}.", "records", _best_path(lists), general)


def _refuse_envelope(source: str, values: list[Any], names: Names) -> None:
    """Stop if the first values of a file are not comments, but hold lists of them."""
    if is_indexed(names.given.get("text", "")):
        return
    objects = [one for value in values for one in (value if isinstance(value, list) else [value])]
    lists = _lists(objects, names)
    if "text" in _columns(objects, names):
        # An API's answer may have a `message` of its own, but it has no author, id or time.
        signs = ("id", "speaker", "timestamp")
        if len(objects) > 1 or any(has_value(name, flatten(objects[0]), names) for name in signs):
            return
        lists = {p: has for p, has in lists.items() if "text" in has and key(p) not in REPLIES}
    if any("text" in columns for columns in lists.values()) or (lists and len(objects) == 1):
        raise _name_the_list(f"{source} keeps its comments inside another object.", lists)


def listed_elements(
    source: str, values: Iterator[tuple[int, Any]], names: Names, records: str | None
) -> Iterator[tuple[int, Any, dict[str, Any]]]:
    """Yield each element of the list at `records`, with its number and its holder's fields."""
    head = list(islice(values, FIRST_VALUES))
    first_values = [value for _, value in head]
    if not records:
        _refuse_envelope(source, first_values, names)
        for number, value in chain(head, values):
            for element in value if isinstance(value, list) else [value]:
                yield number, element, {}
        return
    paths = [path.strip() for path in records.split(",")]
    unmet = dict.fromkeys(paths)
    last_holder, around = None, {}
    for number, value in chain(head, values):
        for path in paths:
            for found, holder in follow(value, path.split("."), value):
                unmet.pop(path, None)
                if holder is not last_holder:
                    fields = flatten(holder, ENCLOSING) if isinstance(holder, dict) else {}
                    last_holder, around = holder, {p: fields[p] for p in fields if names.knows(p)}
                for element in found if isinstance(found, list) else [found]:
                    yield number, element, around
    if unmet:
        lists = {p: has for value in first_values for p, has in _lists(value, names).items()}
        raise _name_the_list(f"{source} has no list at {listing(unmet)}.", lists)
