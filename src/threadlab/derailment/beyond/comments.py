"""A test's conversations with a row per comment, as users' own threads come too."""

from pathlib import Path

import pandas as pd


def by_comment(conversations: pd.DataFrame, utterances: pd.DataFrame) -> pd.DataFrame:
    """The utterance table, with each conversation's own columns beside it."""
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
    """Job: `by_comment` of one test."""
    utterances = pd.read_parquet(tables / "utterances.parquet")
    by_comment(pd.read_parquet(items), utterances).to_parquet(comments, index=False)
