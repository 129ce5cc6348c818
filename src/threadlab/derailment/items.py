"""The items of the derailment study: conversations, without anything that tells their outcome.

A row has `item`, `group`, `content`, `derails`, `texts` (the comments), `parents` (their positions,
or −1 for none), `speakers` (a number for each, or −1 if unknown), `titled` (whether the first text
is a title) and `part`, which is `train`, `val` or `test` where the corpus gives a split, and
`folds` where it is cross-validated.
"""

from pathlib import Path

import pandas as pd

from threadlab.core.calls import Call
from threadlab.corpora.overlap import linked_groups, normalise


def as_conversations(utterances: pd.DataFrame) -> pd.DataFrame:
    """Group an utterance table into conversations.

    The columns are `item`, `texts`, `parents`, `speakers` and `titled`.
    """
    position = pd.Series(utterances.groupby("conversation_id").cumcount().array, utterances["id"])
    parents = utterances["reply_to"].map(position).fillna(-1).astype(int)
    speakers = pd.factorize(utterances["speaker"])[0]
    rows = utterances.assign(parents=parents, speakers=speakers).groupby(
        "conversation_id", sort=False
    )
    threads = rows.agg(texts=("text", list), parents=("parents", list), speakers=("speakers", list))
    return threads.rename_axis("item").reset_index().assign(titled=False)


def labelled_conversations(tables: Path) -> pd.DataFrame:
    """Read the conversations in a corpus's folder of `tables`, with outcomes, groups and parts."""
    outcomes = pd.read_parquet(tables / "outcomes.parquet")
    outcomes = outcomes.rename(columns={"conversation_id": "item", "split": "part"})
    return as_conversations(pd.read_parquet(tables / "utterances.parquet")).merge(outcomes)


def joined_text(conversations: pd.DataFrame) -> pd.Series[str]:
    """Each conversation as one text."""
    return conversations["texts"].map(" ".join)


def make(tables: list[Path], cut: Call | None = None) -> pd.DataFrame:
    """Return a data set's items: all of the first corpus, or what `cut` takes from the corpora."""
    corpora = [labelled_conversations(folder) for folder in tables]
    rows: pd.DataFrame = cut.bind()(*corpora) if cut else corpora[0]
    rows = rows.replace({"part": {"all": "folds"}}).reset_index(drop=True)
    rows["content"] = joined_text(rows).map(normalise)
    if (rows["part"] == "folds").all():
        # A context that occurs twice ties its two groups together.
        linked = linked_groups(rows["group"], "=" + rows["content"])
        rows["group"] = rows.groupby(linked)["group"].transform("min")
    return rows
