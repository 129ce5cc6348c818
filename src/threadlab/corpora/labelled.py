"""What the readers of a user's labelled files share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import pandas as pd

from threadlab.corpora.schemas import utterance_table
from threadlab.threads.comments import read_threads
from threadlab.threads.records import Records, from_file

T = TypeVar("T")

TRUTH = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n"], False)


def read_labelled(file: Path, required: list[str], *optional: str) -> tuple[Records, pd.DataFrame]:
    """The records, and their comments as `read_threads` gives them."""
    records = from_file(file, ["conversation_id", "text", *required])
    return records, read_threads(records, [*required, *optional])


def decode(
    records: Records, column: "pd.Series[str]", meanings: Mapping[str, T], hint: str
) -> pd.Series:
    """What each value means, whatever its case; a blank one is missing."""
    values = column.str.casefold()
    records.refuse(~values.isin(["", *meanings]), f"{column.name} must be {hint}, or empty.")
    return values.map(meanings)


def as_utterances(comments: pd.DataFrame) -> pd.DataFrame:
    """The utterance table, in which an id starts with its conversation's."""
    ids = comments["conversation_id"] + ":" + comments["id"]
    rows = comments.assign(id=ids, reply_to=comments["parent"].map(ids.to_dict()))
    columns = ["conversation_id", "id", "reply_to", "speaker", "text"]
    return utterance_table(rows[columns].itertuples(index=False, name=None))
