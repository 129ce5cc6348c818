"""Trained models on your own conversations.

Each function takes a DataFrame with `text` and, optionally, `conversation_id`, `id`, `reply_to`,
`speaker` and `timestamp`; or the path of a file that the commands read. It returns a DataFrame
whose index is that of the input's rows or, for a file, their line numbers. Bad input raises
`threadlab.errors.ThreadlabError`. docs/using.md has the details.
"""

from os import PathLike

import pandas as pd

from threadlab.applying import forecasts, stances, summaries
from threadlab.applying.comments import Threads, read_comments
from threadlab.applying.heads import Models

__all__ = ["agreement", "forecast", "summarize"]


def _indexed(rows: pd.DataFrame, threads: Threads) -> pd.DataFrame:
    return rows.set_axis(threads.index[rows.index]) if isinstance(threads, pd.DataFrame) else rows


def summarize(
    threads: Threads, *, sentences: int | None = None, model: str | PathLike[str] | None = None
) -> pd.DataFrame:
    """A row per chosen sentence: `conversation_id`, `id`, `speaker`, `text` and `score`.

    `sentences` asks for that many of each conversation. `model` is a folder of exported models.
    """
    return _indexed(summaries.summarize(read_comments(threads), Models(model), sentences), threads)


def forecast(threads: Threads, *, model: str | PathLike[str] | None = None) -> pd.DataFrame:
    """A row per comment: `conversation_id`, `id`, `score` and `alarm`."""
    return _indexed(forecasts.forecast(read_comments(threads), Models(model)), threads)


def agreement(threads: Threads, *, model: str | PathLike[str] | None = None) -> pd.DataFrame:
    """A row per reply: `conversation_id`, `id`, `reply_to`, `label` and `score`."""
    return _indexed(stances.agreement(read_comments(threads), Models(model)), threads)
