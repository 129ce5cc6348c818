"""Are dialogues with more agreement easier to summarize? This says which threads have more."""

from pathlib import Path

import pandas as pd


def by_agreement(items: list[Path], agreement: Path, threads: Path) -> None:
    """Job: each thread's mean chance of agreement less that of disagreement, over its replies."""
    scores = pd.read_parquet(agreement).dropna(subset="reply_to")
    sentences = pd.concat(map(pd.read_parquet, items)).rename(columns={"dataset": "corpus"})
    groups = sentences[["corpus", "conversation_id", "group"]].drop_duplicates()
    replies = scores.merge(groups).assign(agreement=lambda own: own["agree"] - own["disagree"])
    rows = replies.groupby(["corpus", "group"], as_index=False)[["agreement"]].mean()
    rows["more"] = rows["agreement"] > rows.groupby("corpus")["agreement"].transform("median")
    rows.rename(columns={"corpus": "test"}).to_parquet(threads, index=False)
