"""Splitting threads by their agreement, to ask whether more of it makes summarizing easier."""

from pathlib import Path

import pandas as pd


def by_agreement(items: list[Path], agreement: Path, threads: Path) -> None:
    """Job: write to `threads` how much agreement each thread of the `items` holds.

    That is the mean over its replies of the probability of agreeing less that of disagreeing, from
    the file `agreement`. The column `more` marks the threads above their corpus's median.
    """
    scores = pd.read_parquet(agreement).dropna(subset="reply_to")
    sentences = pd.concat(map(pd.read_parquet, items)).rename(columns={"dataset": "corpus"})
    groups = sentences[["corpus", "conversation_id", "group"]].drop_duplicates()
    replies = scores.merge(groups).assign(agreement=lambda rows: rows["agree"] - rows["disagree"])
    rows = replies.groupby(["corpus", "group"], as_index=False)[["agreement"]].mean()
    rows["more"] = rows["agreement"] > rows.groupby("corpus")["agreement"].transform("median")
    rows.rename(columns={"corpus": "test"}).to_parquet(threads, index=False)
