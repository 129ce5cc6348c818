"""A data set's conversations with a row per comment, which is also how users' threads come."""

from pathlib import Path

import pandas as pd


def by_comment(conversations: pd.DataFrame, utterances: pd.DataFrame) -> pd.DataFrame:
    """Expand a table of conversations into an utterance table, with a row per comment.

    Each row keeps its conversation's other columns. The speakers come from `utterances`.
    """
    rows = conversations.explode(["texts", "parents"], ignore_index=True)
    place = rows.groupby("item").cumcount()
    places = utterances.groupby("conversation_id").cumcount()
    speakers = utterances.assign(place=places).set_index(["conversation_id", "place"])["speaker"]
    return rows.drop(columns=["texts", "parents"]).assign(
        conversation_id=rows["item"],
        id=rows["item"] + ":" + place.astype(str),
        reply_to=(rows["item"] + ":" + rows["parents"].astype(str)).where(rows["parents"] >= 0),
        speaker=speakers.reindex(pd.MultiIndex.from_arrays([rows["item"], place])).array,
        text=rows["texts"].astype(str),
    )


def write(items: Path, tables: Path, comments: Path) -> None:
    """Job: write a data set's `items` to `comments` with a row per comment.

    The speakers come from the corpus's `tables`.
    """
    utterances = pd.read_parquet(tables / "utterances.parquet")
    by_comment(pd.read_parquet(items), utterances).to_parquet(comments, index=False)
