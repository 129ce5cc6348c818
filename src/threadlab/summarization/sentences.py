"""The sentences of a corpus, with who says them and where."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.corpora.overlap import normalise
from threadlab.learning.threshold import DECIMALS


def read_sentences(tables: Path) -> pd.DataFrame:
    """The `sentences` table in reading order, with `speaker`, `quoted`, `content` and `test`."""
    sentences = pd.read_parquet(tables / "sentences.parquet")
    speakers = pd.read_parquet(tables / "utterances.parquet", columns=["id", "speaker"])
    return sentences.merge(speakers, how="left").assign(
        content=sentences["text"].map(normalise),
        quoted=sentences["text"].str.startswith(">"),
        test=tables.name,
    )


def as_labels(important: Any) -> npt.NDArray[np.str_]:
    return np.where(important, "important", "unimportant")


def predicted(sentences: pd.DataFrame, scores: Any, chosen: Any, **columns: Any) -> pd.DataFrame:
    """Rows of the predictions table; by default of `main`, trained on the same corpus.

    A column `validation`, the weighted F1 on `hold_out`'s rows, makes a candidate for `selected`.
    """
    defaults: dict[str, Any] = {"experiment": "main", "train": sentences["test"], "seed": 0}
    return sentences[["test", "group", "item"]].assign(
        label=as_labels(sentences["important"]),
        prediction=as_labels(chosen),
        score=np.round(np.asarray(scores, dtype=float), DECIMALS),
        **defaults | columns,
    )
