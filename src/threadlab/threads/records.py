"""A user's comments as plain records, from CSV, JSON Lines, a ConvoKit corpus or a DataFrame."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.threads.convokit import OLDER_NAMES, utterance_file
from threadlab.threads.spreadsheet import KNOWN, column_name, read_rows, read_text

FILE_BYTES = 2**30
ABSENT = ("", "na", "n/a", "nan", "nat", "null", "none", "\\n", "-")  # As exports write no value.
IDS = ("conversation_id", "id", "reply_to")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json", ".jsonlines")


class Records(NamedTuple):
    source: str
    unit: str
    """What a number counts: `line`, `row` or `element`."""
    rows: dict[int, dict[str, str]]
    """By number. Every value is text, and an absent one is empty."""

    def fault(self, number: object, message: str) -> ThreadlabError:
        return ThreadlabError(f"{self.source}, {self.unit} {number}: {message}")

    def refuse(self, faulty: "pd.Series[bool]", message: str) -> None:
        """Stop at the first record that is `faulty`, if any is."""
        if faulty.any():
            raise self.fault(faulty.idxmax(), message)


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # pandas turns whole numbers into floats beside a gap.
    absent = pd.api.types.is_scalar(value) and pd.isna(value)
    # Half of an emoji, as a cut export leaves it, cannot be stored or printed.
    return "" if absent else str(value).strip().encode(errors="replace").decode()


def _named(records: Records, required: Collection[str]) -> Records:
    for name in required:
        if records.rows and not any(name in row for row in records.rows.values()):
            raise ThreadlabError(f"{records.source} has no column named {name}.")
    return records


def from_frame(frame: pd.DataFrame, required: Collection[str]) -> Records:
    names = [column_name(str(name)) for name in frame.columns]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise ThreadlabError(f"The table has the column {twice[0]} twice.")
    for name, column in zip(names, frame.columns, strict=True):
        floats = name in IDS and frame[column].dtype.kind == "f"
        if floats and frame[column].abs().max() >= 2**53:
            raise ThreadlabError(f"{name} holds floats too long to be exact: read ids as strings.")
    rows = (dict(zip(names, map(_text, row), strict=True)) for row in frame.itertuples(False))
    return _named(Records("The table", "row", dict(enumerate(rows))), required)


def _parse(text: str | bytes) -> Any:
    """A number stays as it was written, since it may be an id."""
    return json.loads(text, parse_int=str, parse_float=str, strict=False)


def _add(records: Records, number: int, found: Any) -> None:
    if not isinstance(found, dict):
        raise records.fault(number, "not an object, as each comment must be.")
    row = {column_name(key): value for key, value in found.items()}
    if isinstance(meta := row.get("meta"), dict):  # Where ConvoKit keeps labels.
        row = {column_name(k): v for k, v in meta.items() if column_name(k) not in KNOWN} | row
    flat = {key: value for key, value in row.items() if not isinstance(value, dict | list)}
    if nested := KNOWN.intersection(row).difference(flat):
        raise records.fault(number, f"{min(nested)} must be a string.")
    records.rows[number] = {key: _text(value) for key, value in flat.items()}


def _json_lines(source: str, lines: Iterable[str | bytes]) -> Records:
    records = Records(source, "line", {})
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                _add(records, number, _parse(line))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", type(error).__name__)
                raise records.fault(
                    number, f"not JSON ({reason}). JSON Lines has one whole object on each line."
                ) from error
    return records


def _json(source: str, text: str) -> Records:
    """JSON Lines, or one array."""
    if not text.lstrip().startswith("["):
        return _json_lines(source, text.split("\n"))
    records = Records(source, "element", {})
    try:
        for number, found in enumerate(_parse(text), 1):
            _add(records, number, found)
    except (ValueError, RecursionError) as error:
        raise ThreadlabError(f"{source} is not JSON: {error}.") from error
    return records


def _refuse_large(source: object, size: int) -> None:
    if size > FILE_BYTES:
        raise ThreadlabError(f"{source} is over the limit of 1 GiB: split it by conversation.")


def from_file(path: Path, required: Collection[str]) -> Records:
    """A folder or a zip is a ConvoKit corpus; any file that is not named as JSON is delimited."""
    try:
        if path.is_dir() or path.suffix.lower() == ".zip":
            with utterance_file(path) as (file, size), file.open("rb") as lines:
                _refuse_large(path, size)
                records = _json_lines(f"{path} (utterances.jsonl)", lines)
            for row in records.rows.values():
                row |= {
                    new: row.pop(old)
                    for old, new in OLDER_NAMES.items()
                    if old in row and new not in row
                }
            return _named(records, required)
        _refuse_large(path, path.stat().st_size)
        if path.suffix.lower() in JSON_SUFFIXES:
            return _named(_json(str(path), read_text(path)), required)
        return Records(str(path), "line", read_rows(path, required))
    except OSError as error:
        raise ThreadlabError(f"Cannot read {path}: {error.strerror}.") from error
