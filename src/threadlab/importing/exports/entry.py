"""What the table says about an export, and reading JSON values by what it says."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from threadlab.importing.fields import Row
from threadlab.importing.names import Names, key
from threadlab.importing.paths import fields_of, is_indexed
from threadlab.text.markup import Markup

type Record = dict[str, Any]
"""One object of an export. Its key `^` leads to the object that holds it."""
type Field = str | Callable[[Record], Any]
"""Dotted paths in a record, as `get` takes them, or a function of the record."""

SURVEYED = 200  # An export is recognised by one of this many first records.

log = logging.getLogger("threadlab")


@cache
def _alternatives(paths: str) -> list[list[str]]:
    return [path.split(".") for path in paths.split("|")]


def get(record: Record, paths: str) -> Any:
    """Return the first value that `record` has at any of some dotted `paths`, such as `a.b|c`."""
    for steps in _alternatives(paths):
        value: Any = record
        for step in steps:
            value = value.get(step) if isinstance(value, dict) else None
        if value is not None and value != "":
            return value
    return None


def joined(*paths: str) -> Callable[[Record], str]:
    """Return a field that has a paragraph for each of some paths, such as a title and a body."""

    def paragraphs(record: Record) -> str:
        first, *others = [str(value) for path in paths if (value := get(record, path))] or [""]
        return "\n\n".join([first, *(p for p in others if p not in ("[removed]", "[deleted]"))])

    return paragraphs


def _has(record: Record, paths: str) -> bool:
    """Say whether a record has a key at one of some `paths`, even if its value is null."""
    for *outer, last in _alternatives(paths):
        holder = get(record, ".".join(outer)) if outer else record
        if isinstance(holder, dict) and last in holder:
            return True
    return False


def _follow(value: Any, steps: list[str], holder: Record | None) -> Iterator[Record]:
    if isinstance(value, list):
        for element in value:
            yield from _follow(element, steps, holder)
    elif isinstance(value, dict):
        record = {"^": holder} | value
        yield from _follow(value.get(steps[0]), steps[1:], record) if steps else [record]


def _at(value: Any, paths: Iterable[str]) -> Iterator[Record]:
    for path in paths:
        yield from _follow(value, path.split(".") if path else [], None)


@dataclass(frozen=True, kw_only=True)
class Export:
    """One kind of file that a site or a program writes."""

    name: str
    """What a remark and the manual call it."""
    markup: Markup
    fields: Mapping[str, Field]
    """Where a record has each of our columns."""
    signs: str = ""
    """The paths, with spaces between, that one of the first records must all have."""
    lacks: str = ""
    """Further keys, with spaces between, that show that someone has reworked the export."""
    records: tuple[str, ...] = ("",)
    """The paths of its records in a JSON value. An empty one is the value or its elements."""
    nested: tuple[str, ...] = ()
    """The paths of further records inside a record."""
    is_comment: Callable[[Record], Any] = bool
    """Whether a record is a comment, and not a notice of the system or a placeholder."""
    chat: bool = False
    """Whether a comment with no link answers the one before it. Otherwise it answers none."""
    newest_first: bool = False

    def all_records(self, value: Any) -> Iterator[Record]:
        """Yield the records in a JSON `value`, each before those that are nested in it."""
        listed = _at(value, self.records)
        for first in reversed(list(listed)) if self.newest_first else listed:
            waiting = [first]
            while waiting:
                yield (record := waiting.pop())
                waiting += reversed(list(_at(record, self.nested))) if self.nested else ()

    def fits(self, values: list[Any], names: Names, records: str | None) -> bool:
        """Say whether the first `values` of a file are this export's, as the user's options see it.

        They are not if `records` names another list, if a named column is absent, or if someone has
        added a column under one of our own names.
        """
        asked = [path.strip() for path in records.split(",")] if records else []
        if not all(any(f"{own}.".startswith(f"{path}.") for own in self.records) for path in asked):
            return False
        first = [r for value in values for r in islice(self.all_records(value), SURVEYED)]
        if not any(all(_has(record, sign) for sign in self.signs.split()) for record in first):
            return False
        added = {"conversation_id", "reply_to", "speaker"}.difference(self.fields.values())
        added.update(self.lacks.split())
        return not any(added & record.keys() for record in first) and all(
            any(names.has(name, _named(record, names)) for record in first)
            for name, path in names.given.items()
            if path and name not in names.labels
        )

    def rows(self, records: Iterable[tuple[int, Record]], names: Names) -> Iterator[Row]:
        """Yield a row for each comment among numbered `records`, with the columns of `names`."""
        fields = {name: field for name, field in self.fields.items() if name not in names.given}
        notices, count = set(), 0  # A link to a notice is no link.
        for number, record in records:
            row = {
                name: get(record, field) if isinstance(field, str) else field(record)
                for name, field in fields.items()
            }
            if not self.is_comment(record):
                if row.get("id"):
                    notices.add(f"{row.get('conversation_id')}/{row['id']}")
                count += bool(row.get("speaker") or row.get("timestamp") or row["text"])
                continue
            if notices and f"{row.get('conversation_id')}/{row.get('reply_to')}" in notices:
                row["reply_to"] = ""
            for name in row.keys() & {"reply_to", "text"}:
                row[name] = "" if row[name] is None else row[name]
            yield number, row | _named(record, names) if names.given or names.labels else row
        if count:
            log.info(f"Notices of the system and the like, not read: {count:,}.")


def _named(record: Record, names: Names) -> dict[str, Any]:
    """Return the fields of a record that the user has named, and its labels."""
    wanted = {known for name in (*names.given, *names.labels) for known in names.keys[name]}
    own = {name: value for name, value in record.items() if name != "^"}
    flat = fields_of(own, list(filter(is_indexed, names.given.values())))
    return {path: value for path, value in flat.items() if key(path) in wanted}
