"""The utterance table that every reader yields, and validation that lists the offending rows."""

from collections.abc import Iterable, Sequence

import pandas as pd
import pandera.pandas as pa
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaErrors

from threadlab.errors import ThreadlabError

Tables = dict[str, pd.DataFrame]
Utterance = tuple[str, str, str | None, str | None, str]

ROWS_LISTED = 10
# A failure names rows by these columns alone, so that no text or user name reaches a log.
KEY_COLUMNS = ["conversation_id", "id", "reply_to", "experiment", "test", "model", "group", "item"]


def _parent_exists(table: pd.DataFrame) -> pd.Series[bool]:
    known = pd.MultiIndex.from_frame(table[["conversation_id", "id"]])
    named = pd.MultiIndex.from_frame(table[["conversation_id", "reply_to"]])
    return table["reply_to"].isna() | named.isin(known)


def _parent_comes_first(table: pd.DataFrame) -> pd.Series[bool]:
    position = pd.Series(range(len(table)), index=table.index)
    parent = table["reply_to"].map(dict(zip(table["id"], position, strict=True)))
    return parent.isna() | (parent < position)


UTTERANCES = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str),
        "id": pa.Column(str, unique=True),
        "reply_to": pa.Column(str, nullable=True),
        "speaker": pa.Column(str, nullable=True),
        "text": pa.Column(str),
    },
    checks=[
        pa.Check(lambda table: len(table) > 0, error="the table has rows"),
        pa.Check(_parent_exists, error="the parent is in the same conversation"),
        pa.Check(_parent_comes_first, error="no cycles: a parent comes before its replies"),
    ],
    strict=True,
    ordered=True,
)


def utterance_table(rows: Iterable[Utterance]) -> pd.DataFrame:
    """The utterance table from `(conversation_id, id, reply_to, speaker, text)` rows, in order."""
    return pd.DataFrame(list(rows), columns=list(UTTERANCES.columns), dtype="str")


def chain(
    conversation_id: str, texts: Sequence[str], speakers: Sequence[str | None] | None = None
) -> list[Utterance]:
    """Return utterance rows for a conversation in which each text answers the one before.

    The ids are the `conversation_id` followed by `:0`, `:1` and so on.
    """
    ids = [f"{conversation_id}:{n}" for n in range(len(texts))]
    return [
        (
            conversation_id,
            ids[n],
            ids[n - 1] if n else None,
            speakers[n] if speakers else None,
            text,
        )
        for n, text in enumerate(texts)
    ]


def validate(schema: pa.DataFrameSchema, table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Return `table`, with a fresh index, if it fits `schema`.

    Otherwise raise a `ThreadlabError` that calls the table `name`, and lists every failed check
    with its rows.
    """
    table = table.reset_index(drop=True)
    try:
        # Pandera's environment variables could otherwise switch the checks off.
        with config_context(
            validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA
        ):
            return schema.validate(table, lazy=True)
    except SchemaErrors as errors:
        failures = [_describe(error, table) for error in errors.schema_errors]
        raise ThreadlabError("\n".join([f"{name} is not valid:", *failures])) from None


def offending_rows(rows: pd.DataFrame) -> str:
    """Describe the first `ROWS_LISTED` of `rows` by number and key, for an error message."""
    shown = rows.head(ROWS_LISTED).filter(KEY_COLUMNS)
    lines = [
        f"    row {number}: " + ", ".join(f"{key}={value}" for key, value in row.dropna().items())
        for number, row in shown.iterrows()
    ]
    if len(rows) > ROWS_LISTED:
        lines.append(f"    and {len(rows) - ROWS_LISTED} more")
    return "\n".join(lines)


def _describe(error: pa.errors.SchemaError, table: pd.DataFrame) -> str:
    check = getattr(error.check, "error", None) or error.check
    where = f"column {error.schema.name}: " if isinstance(error.schema, pa.Column) else ""
    cases = error.failure_cases
    if isinstance(cases, pd.DataFrame):
        rows = cases["index"].dropna() if "index" in cases else cases.index
        return f"  {where}{check}\n{offending_rows(table[table.index.isin(rows)])}"
    return f"  {where}{check}" + (f" ({cases})" if isinstance(cases, str) else "")
