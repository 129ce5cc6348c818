"""What scoring and the paper need to know about the corpora, without their text."""

from pathlib import Path

import pandas as pd


def describe(
    items: list[Path], tables: dict[str, Path], statistics: Path, weights: Path, quoted: Path
) -> None:
    """Job: describe the data sets in `items` without their text.

    `statistics` gets a row for each data set, `weights` the number of content units of each weight
    in `tables`, and `quoted` the ids of the quoted sentences.
    """
    sentences = pd.concat(map(pd.read_parquet, items)).rename(columns={"dataset": "test"})
    sentences["words"] = sentences["text"].str.split().map(len)
    sentences.groupby("test", sort=False).agg(
        conversations=("conversation_id", "nunique"),
        groups=("group", "nunique"),
        sentences=("item", "size"),
        important=("important", "sum"),
        quoted=("quoted", "sum"),
        words=("words", "mean"),
    ).reset_index().to_parquet(statistics, index=False)
    sentences.loc[sentences["quoted"], ["test", "item"]].to_parquet(quoted, index=False)
    units = pd.concat(
        pd.read_parquet(file).assign(test=dataset)
        for dataset, folder in tables.items()
        for file in folder.glob("units.parquet")
    )
    units.groupby(["test", "weight"]).size().rename("units").reset_index().to_parquet(weights)
