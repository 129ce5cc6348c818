"""Label tables of the agreement corpora."""

import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import Tables, chain, utterance_table

SIDES = pa.DataFrameSchema(
    {
        "id": pa.Column(str, unique=True),
        "side": pa.Column(str, nullable=True),
        # What the poster said the reply was for.
        "intent": pa.Column(
            str, pa.Check.isin(["supported", "disputed", "clarified"]), nullable=True
        ),
    },
    strict=True,
)
RELATIONS = pa.DataFrameSchema(
    {
        "conversation_id": pa.Column(str, unique=True),
        "label": pa.Column(str, pa.Check.isin(["agree", "disagree", "none"])),
    },
    strict=True,
)
# For a corpus that names the thread of each pair, though it does not hold the rest of it.
GROUPED_RELATIONS = RELATIONS.add_columns(
    {"thread": pa.Column(str, pa.Check.str_length(min_value=1))}
)


def side_table(rows: list[tuple[str, str | None, str | None]]) -> pd.DataFrame:
    """The table of sides from `(id, side, intent)` rows."""
    return pd.DataFrame(rows, columns=list(SIDES.columns), dtype="str")


def pair_tables(pairs: pd.DataFrame, labels: pd.Series[str]) -> Tables:
    """Return the tables `utterances` and `relations` for pairs that come without their threads.

    Each row of `pairs` becomes a conversation of its `quote_text` and its `response_text`.
    """
    names = [str(number) for number in range(len(pairs))]
    texts = zip(names, pairs["quote_text"], pairs["response_text"], strict=True)
    return {
        "utterances": utterance_table(row for name, *both in texts for row in chain(name, both)),
        "relations": pd.DataFrame({"conversation_id": names, "label": labels.to_numpy()}),
    }
