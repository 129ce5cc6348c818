"""Reading a user's comments into the table that every model takes, whole or in batches."""

import logging
import os
import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.comments import read_threads
from threadlab.importing.inputs import from_file, from_frame
from threadlab.importing.records import Records
from threadlab.text.quotations import with_parts

type Threads = pd.DataFrame | str | PathLike[str]

BATCH_SENTENCES = 20_000
BATCH_CHARACTERS = 2_000_000
# Estimates a raw comment's sentences, to bound memory. A new line may start one, in HTML too.
SENTENCE_BREAK = (
    r"[.!?][.!?\s]*\s[^\s]|[。！？]+[^\s]|\n\s*[^\s]|(?i:<br\b[^<>]*>\s*|</(?:p|li)><[^/])"
)

log = logging.getLogger("threadlab")


def as_threads(given: Any) -> Threads:
    """Return a path or a DataFrame as it is, and a ConvoKit `Corpus` or a list as a table."""
    if (
        isinstance(given, str)
        and not os.path.lexists(given)
        and (re.search(r"[\n\0]|[.!?] |[.!?]$", given) or len(given) > 255)
    ):
        raise ThreadlabError(
            "A string is taken for the path of a file, and there is none of this name. To read "
            "text, pass a list of comments, as in [text]."
        )
    if isinstance(given, pd.DataFrame | str | PathLike):
        return given
    if hasattr(given, "get_utterances_dataframe"):
        return pd.DataFrame(given.get_utterances_dataframe())
    if isinstance(given, pd.Series):
        return given.to_frame("text")
    if isinstance(given, list | tuple) and all(isinstance(one, str) for one in given):
        return pd.DataFrame({"text": given})
    if isinstance(given, list | tuple) and all(isinstance(one, dict) for one in given):
        return pd.DataFrame(given, dtype=object)
    raise ThreadlabError(
        "Pass a DataFrame, the path of a file, a ConvoKit Corpus, or a list of texts or of "
        f"dictionaries. This is a {type(given).__name__}."
    )


def _read(
    threads: Threads, columns: Mapping[str, str] | None, records: str | None, encoding: str | None
) -> Records:
    if not isinstance(threads, pd.DataFrame):
        return from_file(Path(threads), columns, records, encoding)
    if records or encoding:
        raise ThreadlabError("records and encoding apply to a file, and not to a DataFrame.")
    return from_frame(threads, columns)


def _sizes(table: pd.DataFrame) -> pd.DataFrame:
    """Return what each comment adds toward the limits."""
    texts = table["text"].str
    return pd.DataFrame(
        {"comments": 1, "characters": texts.len(), "sentences": texts.count(SENTENCE_BREAK) + 1}
    )


def _remark_on_size(table: pd.DataFrame) -> None:
    log.info(f"Comments: {len(table):,}. Conversations: {table['conversation_id'].nunique():,}.")


def _remark_on_silence(count: int) -> None:
    if count:
        log.info(f"Empty, deleted or only a quotation: {count:,}.")


def read_comments(
    threads: Threads,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return the table of `read_threads` for a DataFrame or a path, with `with_parts` applied.

    The other arguments are those of `from_file`. The models will take this table at once, so the
    whole input must be within the limits of one conversation.
    """
    found = _read(threads, columns, records, encoding)
    most = [limits.THREAD_COMMENTS, limits.THREAD_CHARACTERS, limits.THREAD_SENTENCES]
    for (unit, size), limit in zip(_sizes(found.table).sum().items(), most, strict=True):
        if size > limit:
            raise ThreadlabError(
                f"{found.source} is over the limit of {limit:,} {unit} for one page: split it by "
                "conversation, or use summarize, forecast and agreement, which take more."
            )
    table = with_parts(read_threads(found), found.markup)
    _remark_on_size(table)
    _remark_on_silence((table["authored"] == "").sum())
    return table


def read_batches(
    threads: Threads,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
    *,
    by_sentence: bool = False,
) -> Iterator[pd.DataFrame]:
    """Yield the table of `read_comments` in batches of whole conversations, to bound memory.

    All of the input is checked before the first batch. `by_sentence` applies the limit on a
    conversation's sentences.
    """
    found = _read(threads, columns, records, encoding)
    table = read_threads(found)
    sizes, conversations = _sizes(table), table["conversation_id"]
    found.refuse(
        (sizes["sentences"].groupby(conversations).cumsum() > limits.THREAD_SENTENCES)
        & by_sentence,
        f"its conversation is over the limit of {limits.THREAD_SENTENCES:,} sentences.",
    )
    markup = found.markup
    del found
    _remark_on_size(table)
    load = sizes["sentences"] / BATCH_SENTENCES + sizes["characters"] / BATCH_CHARACTERS
    batches = (load.cumsum() - load).groupby(conversations).transform("first").astype(int)
    silent, start = 0, 0
    for end in batches.groupby(batches).size().cumsum():
        comments = with_parts(table.iloc[start:end], markup)
        silent, start = silent + (comments["authored"] == "").sum(), end
        yield comments
    _remark_on_silence(silent)
