"""A user's comments, ready for any of the models."""

import logging
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from threadlab.corpora.quotations import split_quotations
from threadlab.corpora.records import from_file, from_frame
from threadlab.corpora.threads import read_threads

Threads: TypeAlias = pd.DataFrame | str | PathLike[str]

log = logging.getLogger("threadlab")


def read_comments(threads: Threads) -> pd.DataFrame:
    """The table of `read_threads`, with each text parted into its `own` words and the `quoted`."""
    if isinstance(threads, pd.DataFrame):
        table = read_threads(from_frame(threads, ["text"]))
    else:
        table = read_threads(from_file(Path(threads), ["text"]))
    parts = pd.DataFrame(map(split_quotations, table["text"]), table.index, ["own", "quoted"])
    log.info(f"Comments: {len(table):,}. Conversations: {table['conversation_id'].nunique():,}.")
    if silent := (parts["own"] == "").sum():
        log.info(f"Empty, deleted or only a quotation: {silent:,}.")
    return table.join(parts)
