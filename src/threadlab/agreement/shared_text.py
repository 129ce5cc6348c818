"""The leak guard between agreement corpora."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import overlaps_across


def find(items: list[Path], corpora: dict[str, str], shared: Path) -> None:
    """Job: write to `shared` the pairs in `items` that share text with another corpus.

    Those pairs are left out when a model is trained for another corpus. `corpora` names the corpus
    of each data set.
    """
    columns = ["dataset", "item", "quote", "response"]
    pairs = pd.concat(pd.read_parquet(file, columns=columns) for file in items)
    texts = (pairs["quote"] + "\n" + pairs["response"]).to_numpy()
    flagged = overlaps_across(list(texts), list(pairs["dataset"].map(corpora)))
    pairs.loc[flagged, ["dataset", "item"]].to_parquet(shared, index=False)
