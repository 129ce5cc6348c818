"""Reading a user's file or DataFrame into records whose columns have our names."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import messages
from threadlab.importing.columns import choose_columns
from threadlab.importing.convokit import utterance_file
from threadlab.importing.delimited import read_delimited
from threadlab.importing.documents import read_json
from threadlab.importing.fields import Fields, Stream, collect, no_column
from threadlab.importing.frames import read_frame, read_parquet
from threadlab.importing.names import Names
from threadlab.importing.nesting import read_objects
from threadlab.importing.opening import opened, read_lines, shown_name, uncompressed_name
from threadlab.importing.workbooks import read_workbook

JSON_ENDINGS = (".jsonl", ".ndjson", ".json", ".jsonlines")
DELIMITED_ENDINGS = (".csv", ".tsv")
JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([\[\]{]|$))')
UNREAD_ENDINGS = {
    **dict.fromkeys([".xls", ".ods", ".numbers"], "Save it as .xlsx or as CSV."),
    **dict.fromkeys([".xml", ".pkl", ".pickle"], "Save it as CSV, JSON Lines or Parquet."),
}


class Records(NamedTuple):
    source: str
    unit: str
    """What a number counts: `line`, `row`, `element` or `comment`."""
    table: pd.DataFrame
    """The result of `choose_columns`, by number. Values are text, and an absent one is empty."""
    lacking: Mapping[str, ThreadlabError]
    """For each of our columns that the input lacks, the error to raise if it is needed."""

    @property
    def linked(self) -> bool:
        """Whether the input says what each comment answers, by a column or by nesting."""
        return "reply_to" in self.table or "nested_in" in self.table

    def fault(self, number: object, message: str) -> ThreadlabError:
        """Return the error for the record `number`."""
        return messages.fault(self.source, self.unit, number, message)

    def refuse(self, faulty: pd.Series[bool], message: str) -> None:
        """Stop at the first record that is `faulty`, if any is."""
        if faulty.any():
            raise self.fault(faulty.idxmax(), message)

    def require(self, *names: str) -> None:
        """Stop if the input lacks any of our columns `names`."""
        for name in names:
            if name in self.lacking:
                raise self.lacking[name]


def _records(fields: Fields, names: Names) -> Records:
    table = choose_columns(fields, names)
    absent = (name for name in names.keys if name not in table)
    lacking = {name: no_column(fields.source, name, names, fields.samples) for name in absent}
    return Records(fields.source, fields.unit, table, lacking)


def from_frame(frame: pd.DataFrame, columns: Mapping[str, str] | None = None) -> Records:
    """Return the rows of `frame` as records, numbered from 0. `columns` is as in `from_file`."""
    source, names = "The table", Names(columns)
    return _records(collect(source, Stream("row", read_frame(source, frame, names)), names), names)


@contextmanager
def _input(path: Path) -> Iterator[tuple[str, str, IO[bytes]]]:
    """Open the input, and give what messages call it, the ending of its format, and its bytes."""
    source, ending = shown_name(path), uncompressed_name(path).suffix.lower()
    if ending in UNREAD_ENDINGS:
        raise ThreadlabError(f"{source}: {ending} files are not read. {UNREAD_ENDINGS[ending]}")
    if path.is_dir() or path.suffix.lower() == ".zip":
        with utterance_file(path) as member, member.open("rb") as file:
            yield f"{source} ({member.name})", ".json", file
    else:
        with opened(path) as file:
            yield source, ending, file


def _text_stream(
    source: str, ending: str, lines: Iterator[str], names: Names, records: str | None
) -> Stream:
    """Read `lines` as JSON or as a table. Where the name does not say which, the start does."""
    first = next(lines, "")
    lines = chain([first] if first else [], lines)
    if ending in JSON_ENDINGS or (ending not in DELIMITED_ENDINGS and JSON_START.match(first)):
        return read_json(source, lines, names, records)
    if records:
        raise ThreadlabError(f"{source} is a table, with no lists inside: leave out --records.")
    return Stream("line", read_delimited(source, lines, names))


def from_file(
    path: Path,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
    *,
    labels: Collection[str] = (),
) -> Records:
    """Return the comments in a file, in a ConvoKit folder or zip, or for `-` on standard input.

    `columns` maps our names to the user's dotted paths, `records` is the path of the list of
    comments or the name of a sheet, and `encoding` replaces UTF-8. `labels` are further columns
    to read if they are there.
    """
    names = Names(columns, labels)
    with _input(path) as (source, ending, file):
        if ending in (".xlsx", ".xlsm"):
            stream = Stream("row", read_workbook(source, file, names, records))
        elif ending in (".parquet", ".pq"):
            stream = read_objects(source, "row", read_parquet(source, file), names, records)
        else:
            stream = _text_stream(
                source, ending, read_lines(source, file, encoding), names, records
            )
        fields = collect(source, stream, names)
    return _records(fields, names)
