"""What scoring and the paper need to know about the conversations, without their text."""

import re
from pathlib import Path

import pandas as pd

from threadlab.derailment.items import joined_text

DELTA = re.compile(r"delta|[Δ∆]|&(?:amp;)?#8710;", re.IGNORECASE)


def describe(items: list[Path], tested: Path, statistics: Path) -> None:
    """Job: describe the data sets in `items` without their text.

    `tested` gets a row for each tested conversation, and `statistics` a row for each part of each
    data set.
    """
    parts = []
    for path in items:
        table = pd.read_parquet(path)
        text = joined_text(table)
        parts.append(
            table.assign(
                test=table["dataset"],
                comments=table["texts"].map(len) - table["titled"],
                words=text.str.split().map(len),
                mentions_delta=text.map(lambda conversation: bool(DELTA.search(conversation))),
            )
        )
    rows = pd.concat(parts)
    scored = rows[rows["part"].isin(["test", "folds"])]
    scored[["test", "item", "titled", "comments", "mentions_delta"]].to_parquet(tested, index=False)
    rows.assign(derails=rows["derails"].astype(float)).groupby(["test", "part"], sort=False).agg(
        conversations=("item", "size"),
        groups=("group", "nunique"),
        derailing=("derails", "mean"),
        comments=("comments", "mean"),
        words=("words", "mean"),
    ).reset_index().to_parquet(statistics, index=False)
