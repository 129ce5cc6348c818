"""Applying the trained models to your own conversations.

Each function takes a DataFrame, the path of a file that the commands read, a ConvoKit `Corpus`, or
a list of texts or of dictionaries. It needs a column of text, and uses `conversation_id`, `id`,
`reply_to`, `speaker` and `timestamp` if they are there, under these names or the usual others. All
take these keywords:

- `columns` maps our names to yours, as in `{"text": "body", "speaker": "user.login"}`.
- `records` is the dotted path of the list of comments in a nested file, or a workbook's sheet.
- `encoding` is the encoding of a text file that is not UTF-8.
- `model` is an exported model's file, or a folder of them.

Each returns a DataFrame whose index is that of the input's rows or, for a file, their numbers. Bad
input raises `threadlab.errors.ThreadlabError`. docs/using.md has the details.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any

import pandas as pd

from threadlab.applying import forecasts, stances, summaries
from threadlab.applying.comments import Threads, as_threads, read_batches
from threadlab.applying.heads import Models
from threadlab.errors import ThreadlabError

__all__ = ["agreement", "forecast", "summarize"]


def _apply(
    decide: Callable[[pd.DataFrame, Models], pd.DataFrame],
    batches: Iterable[pd.DataFrame],
    models: Models,
    threads: Threads,
) -> pd.DataFrame:
    """Return the rows that `decide` gives for all `batches`, under the index of `threads`."""
    results = []
    for comments in batches:
        results.append(decide(comments, models))
        models.forget_vectors()
    rows = pd.concat([rows for rows in results if len(rows)] or results[:1])
    return rows.set_axis(threads.index[rows.index]) if isinstance(threads, pd.DataFrame) else rows


def summarize(
    threads: Threads | Sequence[Any],
    *,
    sentences: int | None = None,
    model: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return a row per chosen sentence: `conversation_id`, `id`, `speaker`, `text` and `score`.

    `sentences` asks for that many of each conversation.
    """
    threads = as_threads(threads)
    batches = read_batches(threads, columns, records, encoding, by_sentence=True)
    return _apply(partial(summaries.summarize, length=sentences), batches, Models(model), threads)


def forecast(
    threads: Threads | Sequence[Any],
    *,
    false_alarms: float | None = None,
    top: int | None = None,
    model: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return a row per comment: `conversation_id`, `id`, `score` and `alarm`.

    `false_alarms` is the share of civil conversations that may alarm, which is 0.1 for the shipped
    model. `top` keeps only that many of the riskiest conversations, the riskiest first.
    """
    if top is not None and top < 1:
        raise ThreadlabError("The number of conversations must be at least 1.")
    threads = as_threads(threads)
    models, batches = Models(model), read_batches(threads, columns, records, encoding)
    rows = _apply(partial(forecasts.forecast, false_alarms=false_alarms), batches, models, threads)
    return forecasts.riskiest(rows, top) if top else rows


def agreement(
    threads: Threads | Sequence[Any],
    *,
    model: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return a row per reply: `conversation_id`, `id`, `reply_to`, `label` and `score`."""
    threads = as_threads(threads)
    batches = read_batches(threads, columns, records, encoding)
    return _apply(stances.agreement, batches, Models(model), threads)
