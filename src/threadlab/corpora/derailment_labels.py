"""The label tables of the derailment corpora: how conversations end, and comments' tone."""

import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import Tables, utterance_table


def _one_split_per_group(table: pd.DataFrame) -> pd.Series[bool]:
    return table.groupby("group")["split"].transform("nunique") <= 1


OUTCOMES = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str, unique=True),
        "derails": pa.Column(bool),
        # Conversations that belong on one side of a split: a matched pair, or one submission's.
        "group": pa.Column(str),
        "split": pa.Column(str, pa.Check.isin(["train", "val", "test", "wiki", "cmv", "all"])),
    },
    checks=pa.Check(_one_split_per_group, error="no group is in two splits"),
    strict=True,
)


def outcome_table(rows: list[tuple[str, bool, str, str]]) -> pd.DataFrame:
    """The label table from `(conversation_id, derails, group, split)` rows."""
    return pd.DataFrame(rows, columns=list(OUTCOMES.columns))


def tone_schema(*tones: str) -> pa.DataFrameSchema:
    """Return the schema of a table of comments that are rated for `tones`, each from 0 to 1."""
    return pa.DataFrameSchema(
        {
            "item": pa.Column(str, unique=True),
            "group": pa.Column(str),
            "text": pa.Column(str),
            **{tone: pa.Column(float, pa.Check.in_range(0, 1)) for tone in tones},
        },
        checks=pa.Check(lambda rows: len(rows) > 0, error="the table has rows"),
        strict=True,
    )


def tone_tables(rated: pd.DataFrame) -> Tables:
    """Return the tables of a corpus of `rated` comments, which come without their threads."""
    rows = ((group, item, None, None, text) for item, group, text, *_ in rated.to_numpy())
    return {"utterances": utterance_table(rows), "tones": rated}
