"""A user's comments, ready for any of the models."""

import logging
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from threadlab.text.quotations import with_parts
from threadlab.threads.comments import read_threads
from threadlab.threads.records import from_file, from_frame

Threads: TypeAlias = pd.DataFrame | str | PathLike[str]

log = logging.getLogger("threadlab")


def read_comments(threads: Threads) -> pd.DataFrame:
    """The table of `read_threads`, with the columns of `with_parts`."""
    records = (
        from_frame(threads, ["text"])
        if isinstance(threads, pd.DataFrame)
        else from_file(Path(threads), ["text"])
    )
    table = with_parts(read_threads(records))
    log.info(f"Comments: {len(table):,}. Conversations: {table['conversation_id'].nunique():,}.")
    if silent := (table["authored"] == "").sum():
        log.info(f"Empty, deleted or only a quotation: {silent:,}.")
    return table
