"""The items of the summarization study: the sentences of a corpus, in reading order."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import normalise


def make(tables: Path) -> pd.DataFrame:
    """Return the `sentences` table of a corpus, with `speaker`, `content` and `quoted` added."""
    sentences = pd.read_parquet(tables / "sentences.parquet")
    speakers = pd.read_parquet(tables / "utterances.parquet", columns=["id", "speaker"])
    return sentences.merge(speakers, how="left").assign(
        content=sentences["text"].map(normalise), quoted=sentences["text"].str.startswith(">")
    )
