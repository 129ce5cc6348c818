"""Label tables of the summarization corpora."""

import pandas as pd
import pandera.pandas as pa

SENTENCES = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str),
        # The utterance that the sentence is part of.
        "id": pa.Column(str),
        "item": pa.Column(str, unique=True),
        "group": pa.Column(str),
        "text": pa.Column(str),
        "important": pa.Column(bool),
    },
    checks=pa.Check(
        lambda table: table.groupby("conversation_id")["group"].transform("nunique") == 1,
        error="a conversation is in one group",
    ),
    strict=True,
)
# A pyramid lists the content units of a conversation, each weighted by the number of human
# summaries that hold it.
UNITS = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str),
        "unit": pa.Column(str, unique=True),
        "weight": pa.Column(int, pa.Check.ge(1)),
    },
    strict=True,
)
# Which sentence expresses which unit.
EXPRESSED = pa.DataFrameSchema(
    {"item": pa.Column(str), "unit": pa.Column(str)}, unique=["item", "unit"], strict=True
)
# Human summaries, in parts; `sources` lists the sentences that a person linked a part to.
SUMMARIES = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str),
        "summary": pa.Column(int),
        "text": pa.Column(str),
        "sources": pa.Column(str),
    },
    strict=True,
)
WITH_PYRAMIDS = {
    "sentences": SENTENCES,
    "units": UNITS,
    "expressed": EXPRESSED,
    "summaries": SUMMARIES,
}


def label_tables(**rows: list[tuple[object, ...]]) -> dict[str, pd.DataFrame]:
    """Build each named table from its rows, whose values follow the columns of its schema."""
    return {
        name: pd.DataFrame(table, columns=list(WITH_PYRAMIDS[name].columns))
        for name, table in rows.items()
    }
