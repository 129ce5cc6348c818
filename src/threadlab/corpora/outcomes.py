"""The label table of the derailment corpora: how each conversation ends."""

import pandas as pd
import pandera.pandas as pa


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
