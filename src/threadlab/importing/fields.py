"""Collecting a stream of rows into the few columns that may be needed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.messages import Suggestion, fault, listing, option
from threadlab.importing.names import Names, steps

ABSENT = ("", "na", "n/a", "nan", "nat", "null", "none", "\\n", "-")  # As exports write no value.
NESTED_IN = "\0nested"  # The field with the position of the row in which a reply was nested.
NOT_NESTED = -1  # Its value in a row that has room for replies, and is not one.
COMPOUND = (dict, list)
BINARY = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]")
LONGEST_BINARY_ID = 64
CHUNK_ROWS = 10_000
SAMPLED_COLUMNS = 1000
SAMPLED_VALUES = 200
SAMPLED_CHARACTERS = 200

type Row = tuple[int, dict[str, Any]]
"""A row's number, and its values by dotted path."""


class Stream(NamedTuple):
    unit: str
    """What a row's number counts, such as `line`."""
    rows: Iterator[Row]


@dataclass
class Sample:
    """A column's first different values, each with the position of the row where it first stood."""

    values: dict[str, int] = field(default_factory=dict)
    repeats: bool = False


class Fields(NamedTuple):
    source: str
    unit: str
    table: pd.DataFrame
    """The columns that may be needed, as text, by row number. A field that a row lacks is NaN."""
    samples: dict[str, Sample]
    """A sample of every column, by path."""
    compound: dict[str, int]
    """For each path that holds a list or an object, the first row in which it does."""


def as_text(value: Any) -> str:
    """Return a cell's value as text that can be stored and printed. A missing value is empty."""
    if isinstance(value, str):
        # A cut export may end in half of an emoji.
        return value.strip() if value.isascii() else value.strip().encode(errors="replace").decode()
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        is_id = len(value) <= LONGEST_BINARY_ID and BINARY.search(text)
        return value.hex() if is_id else text.strip()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))  # pandas turns whole numbers into floats beside a gap.
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else as_text(str(value))


def check_header(source: str, titles: Sequence[str], names: Names) -> None:
    """Refuse a header in which a column that may be needed stands twice."""
    counts = Counter(map(steps, titles))
    if twice := [title for title in titles if counts[steps(title)] > 1 and names.knows(title)]:
        raise ThreadlabError(f"{source} has the column {listing(twice[:1])} twice: rename one.")


def no_column(source: str, name: str, names: Names, samples: dict[str, Sample]) -> ThreadlabError:
    """Return the error for a missing column, which lists the columns and names the option."""

    def words(path: str) -> tuple[float, int]:
        values = samples[path].values
        return sum(len(value.split()) for value in values) / len(values), len(values)

    unknown = [path for path in samples if samples[path].values and not names.knows(path)]
    problem = (
        f"{source} has no column named {listing([names.given.get(name) or name])}. "
        f"Its columns are: {listing(samples)}."
    )
    general = f"Name the right one, as in {option('columns', f'{name}=COLUMN')}."
    if name != "text" or not unknown:
        return ThreadlabError(f"{problem} {general}")
    guess = f"text={max(unknown, key=words)}"
    return Suggestion(problem, "Name the right one, as in {}.", "columns", guess, general)


def too_large(source: str, limit: str) -> ThreadlabError:
    """Return the error for an input that passes `limit`."""
    return ThreadlabError(f"{source} is over the limit of {limit}: split it by conversation.")


class _Survey:
    """Notes every column of a stream, so that an unread one can be named."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.samples: dict[str, Sample] = {}
        self.kept = {NESTED_IN}
        self._sampling: set[str] = set()

    def add(self, position: int, row: dict[str, Any]) -> None:
        if not row.keys() <= self.samples.keys():
            self._meet(path for path in row if path not in self.samples and path != NESTED_IN)
        for path in self._sampling.intersection(row):
            sample, value = self.samples[path], row[path]
            if value is None or isinstance(value, COMPOUND):
                continue
            if (text := str(value)[:SAMPLED_CHARACTERS].strip()) in sample.values:
                sample.repeats = True
            elif text.casefold() not in ABSENT and (text := as_text(value)[:SAMPLED_CHARACTERS]):
                sample.repeats |= sample.values.setdefault(text, position) != position
                if len(sample.values) == SAMPLED_VALUES:
                    self._sampling.remove(path)

    def _meet(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self.names.knows(path):
                self.kept.add(path)
            if path in self.kept or len(self.samples) < SAMPLED_COLUMNS:
                self.samples[path] = Sample()
                self._sampling.add(path)


def collect(source: str, stream: Stream, names: Names) -> Fields:
    """Read `stream` to its end, unless it passes a limit or shows that it has no text."""
    survey, characters = _Survey(names), 0
    numbers: list[int] = []
    chunks: list[pd.DataFrame] = []
    chunk: list[dict[str, str]] = []
    compound: dict[str, int] = {}
    for position, (number, row) in enumerate(stream.rows):
        survey.add(position, row)
        texts = {}
        for path in survey.kept.intersection(row):
            if isinstance(value := row[path], COMPOUND):
                compound.setdefault(path, number)
            elif value is not None:
                texts[path] = text = as_text(value)
                characters += len(text)
        if position >= limits.COMMENTS:
            raise too_large(source, f"{limits.COMMENTS:,} comments")
        if characters > limits.CHARACTERS:
            raise too_large(source, f"{limits.CHARACTERS:,} characters")
        numbers.append(number)
        chunk.append(texts)
        if len(chunk) == CHUNK_ROWS:
            if not names.has("text", survey.samples):
                raise no_column(source, "text", names, survey.samples)
            chunks.append(pd.DataFrame(chunk, dtype="str"))
            chunk = []
    if not numbers:
        raise ThreadlabError(f"{source} holds no comments.")
    paths = [path for path in [*survey.samples, NESTED_IN] if path in survey.kept]
    chunks.append(pd.DataFrame(chunk, dtype="str"))
    table = pd.concat(part.reindex(columns=paths).astype("str") for part in chunks)
    for path, number in compound.items():
        if names.has("text", [path]) and not names.has("text", survey.kept - compound.keys()):
            raise fault(source, stream.unit, number, f"{path} must be a string.")
    index = pd.Index(numbers)
    if index.is_unique:
        return Fields(source, stream.unit, table.set_axis(index), survey.samples, compound)
    compound = {path: numbers.index(number) + 1 for path, number in compound.items()}
    counted = table.set_axis(range(1, len(table) + 1))  # A line holds several comments.
    return Fields(source, "comment", counted, survey.samples, compound)
