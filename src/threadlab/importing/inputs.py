"""Reading a user's file or DataFrame into records: which reader it needs, and which option."""

import logging
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing.columns import choose_columns
from threadlab.importing.comments import read_threads
from threadlab.importing.convokit import archive_faults, utterance_file
from threadlab.importing.delimited import read_delimited
from threadlab.importing.documents import read_json
from threadlab.importing.exports import files
from threadlab.importing.exports.entry import Export
from threadlab.importing.exports.table import DISQUS, MBOX, REDDIT_TABLE, SLACK, WHATSAPP
from threadlab.importing.fields import Stream, collect, no_column
from threadlab.importing.frames import read_frame, read_parquet
from threadlab.importing.ids import COMMENT_PREFIX, POST_PREFIX
from threadlab.importing.messages import Suggestion, option
from threadlab.importing.names import Names
from threadlab.importing.nesting import read_objects
from threadlab.importing.opening import (
    STANDARD_INPUT,
    opened,
    read_lines,
    shown_name,
    uncompressed_name,
)
from threadlab.importing.records import Records
from threadlab.importing.workbooks import read_workbook

JSON_ENDINGS = (".jsonl", ".ndjson", ".json", ".jsonlines")
DELIMITED_ENDINGS = (".csv", ".tsv")
JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([\[\]{]|$))')
UNREAD_ENDINGS = {
    **dict.fromkeys([".xls", ".ods", ".numbers"], "Save it as .xlsx or as CSV."),
    **dict.fromkeys([".pkl", ".pickle"], "Save it as CSV, JSON Lines or Parquet."),
}
WHATSAPP_FILE = re.compile(r"_chat\.txt|.*WhatsApp.*\.txt")
ROWS_TRIED = 2000  # A suggested option is tried on this many first rows.
MOST_SUGGESTED = 4

type Opened = tuple[str, Stream, Export | None]
"""What messages call the input, its rows, and the known export that it is, if any."""

log = logging.getLogger("threadlab")


def _records(opened: Opened, names: Names, most: int | None) -> Records:
    source, stream, export = opened
    fields = collect(source, stream._replace(rows=islice(stream.rows, most)), names)
    table = choose_columns(fields, names)
    links = table["reply_to"].head(ROWS_TRIED) if "reply_to" in table else pd.Series(dtype="str")
    if not export and links.str.startswith((COMMENT_PREFIX, POST_PREFIX)).any():
        export = REDDIT_TABLE
    absent = (name for name in names.keys if name not in table)
    lacking = {name: no_column(source, name, names, fields.samples) for name in absent}
    if not export:
        return Records(source, fields.unit, table, lacking)
    log.info(f"Export: {export.name}.")
    return Records(source, fields.unit, table, lacking, export.markup, export.chat)


def _checked(read: Callable[..., Records], can_repeat: bool, **options: Any) -> Records:
    """Call `read` with `options`. If it refuses, suggest only such options as make it work."""
    try:
        return read(**options, most=None)
    except Suggestion as first:
        needed, log.disabled = [first], True
        try:
            while can_repeat and len(needed) <= MOST_SUGGESTED:
                name, value = needed[-1].name, needed[-1].value
                named = (
                    {**(options[name] or {}), **dict([value.split("=", 1)])}
                    if name == "columns"
                    else value
                )
                try:
                    read_threads(read(**(options := options | {name: named}), most=ROWS_TRIED))
                except Suggestion as further:
                    needed.append(further)
                    continue
                except ThreadlabError:
                    break
                others = (f" It also needs {option(s.name, s.value)}." for s in needed[1:])
                raise ThreadlabError(str(first) + "".join(others)) from None
        finally:
            log.disabled = False
        raise ThreadlabError(first.unchecked) from None


def from_frame(frame: pd.DataFrame, columns: Mapping[str, str] | None = None) -> Records:
    """Return the rows of `frame` as records, numbered from 0. `columns` is as in `from_file`."""

    def read(columns: Mapping[str, str] | None, most: int | None) -> Records:
        source, names = "The table", Names(columns)
        return _records(
            (source, Stream("row", read_frame(source, frame, names)), None), names, most
        )

    return _checked(read, True, columns=columns)


def _text(
    source: str, ending: str, lines: Iterator[str], names: Names, records: str | None
) -> Opened:
    """Read `lines` as JSON, a chat or a table. If the name does not say which, the start does."""
    head = list(islice(lines, 1))
    while head and not head[-1].strip() and len(head) < ROWS_TRIED and (more := next(lines, "")):
        head.append(more)
    first, lines = "".join(head[-1:]), chain(head, lines)
    if ending in JSON_ENDINGS or (ending not in DELIMITED_ENDINGS and JSON_START.match(first)):
        return source, *read_json(source, lines, names, records)
    if records:
        raise ThreadlabError(f"{source} is a table, with no lists inside: leave out --records.")
    if ending not in DELIMITED_ENDINGS and files.WHATSAPP_LINE.match(first):
        return (
            source,
            Stream("line", WHATSAPP.rows(files.whatsapp_messages(lines), names)),
            WHATSAPP,
        )
    return source, Stream("line", read_delimited(source, lines, names)), None


@contextmanager
def _folder(
    path: Path, names: Names, records: str | None, encoding: str | None
) -> Iterator[Opened]:
    """Open a folder or a zip: an export of Slack or of WhatsApp, or else a ConvoKit corpus."""
    source = shown_name(path)
    with archive_faults(path), ExitStack() as stack:
        folder = path if path.is_dir() else zipfile.Path(stack.enter_context(zipfile.ZipFile(path)))
        chats = [file for file in folder.iterdir() if WHATSAPP_FILE.fullmatch(file.name)]
        if root := files.slack_root(folder):
            messages = (m for day in files.slack_days(source, root) for m in SLACK.all_records(day))
            yield source, Stream("message", SLACK.rows(enumerate(messages, 1), names)), SLACK
            return
        member = chats[0] if len(chats) == 1 else stack.enter_context(utterance_file(path))
        source, file = f"{source} ({member.name})", stack.enter_context(member.open("rb"))
        yield _text(source, member.suffix, read_lines(source, file, encoding), names, records)


@contextmanager
def _file(path: Path, names: Names, records: str | None, encoding: str | None) -> Iterator[Opened]:
    source, ending = shown_name(path), uncompressed_name(path).suffix.lower()
    if ending in UNREAD_ENDINGS:
        raise ThreadlabError(f"{source}: {ending} files are not read. {UNREAD_ENDINGS[ending]}")
    with opened(path) as file:
        start = file.peek(1000)[:1000]  # type: ignore[attr-defined]
        if ending in (".xlsx", ".xlsm"):
            yield source, Stream("row", read_workbook(source, file, names, records)), None
        elif ending in (".parquet", ".pq"):
            yield (
                source,
                read_objects(source, "row", read_parquet(source, file), names, records),
                None,
            )
        elif files.MBOX_LINE.match(start) and ending not in DELIMITED_ENDINGS:
            yield (
                source,
                Stream("message", MBOX.rows(files.mail_messages(source, file), names)),
                MBOX,
            )
        elif re.match(rb"[^<\w]*(?:<\?xml[^<]*)?<disqus\b", start):
            yield (
                source,
                Stream("post", DISQUS.rows(files.disqus_posts(source, file), names)),
                DISQUS,
            )
        elif ending == ".xml":
            raise ThreadlabError(
                f"{source}: .xml files are not read, except Disqus's. {UNREAD_ENDINGS['.pkl']}"
            )
        else:
            yield _text(source, ending, read_lines(source, file, encoding), names, records)


def from_file(
    path: Path,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
    *,
    labels: Collection[str] = (),
) -> Records:
    """Return the comments in a file, in a folder or zip, or for `-` on standard input.

    `columns` maps our names to the user's dotted paths, `records` is the path of the list of
    comments or the name of a sheet, and `encoding` replaces UTF-8. `labels` are further columns
    to read if they are there.
    """
    opening = _folder if path.is_dir() or path.suffix.lower() == ".zip" else _file

    def read(columns: Mapping[str, str] | None, records: str | None, most: int | None) -> Records:
        names = Names(columns, labels)
        with opening(path, names, records, encoding) as found:
            return _records(found, names, most)

    can_repeat = path != STANDARD_INPUT and (path.is_file() or path.is_dir())
    return _checked(read, can_repeat, columns=columns, records=records)
