"""What the readers of a user's labelled files share."""

from collections.abc import Mapping

import pandas as pd

from threadlab.corpora.schemas import utterance_table
from threadlab.importing.comments import read_threads
from threadlab.importing.records import Records

TRUTH = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n"], False)


def read_conversations(records: Records) -> pd.DataFrame:
    """Return the table of `read_threads`. Ids or links must divide it into conversations."""
    if not records.linked:
        records.require("conversation_id")
    return read_threads(records)


def decode(
    records: Records, column: pd.Series[str], meanings: Mapping[str, object], hint: str
) -> pd.Series:
    """Return what each value of `column` means, whatever its case. A blank one is missing."""
    values = column.str.casefold()
    records.refuse(~values.isin(["", *meanings]), f"{column.name} must be {hint}, or empty.")
    return values.map(meanings)


def as_utterances(comments: pd.DataFrame) -> pd.DataFrame:
    """Return `comments` as the utterance table, where each id starts with its conversation's."""
    ids = comments["conversation_id"] + ":" + comments["id"]
    rows = comments.assign(id=ids, reply_to=comments["parent"].map(ids.to_dict()))
    columns = ["conversation_id", "id", "reply_to", "speaker", "text"]
    return utterance_table(rows[columns].itertuples(index=False, name=None))
