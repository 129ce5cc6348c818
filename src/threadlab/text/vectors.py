"""Frozen vectors for whole tables, so that the jobs that read them need no torch."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.text.frozen import FrozenEncoder
from threadlab.text.settings import EncoderSettings


def encode(
    tables: dict[str, Path], column: str, encoder: EncoderSettings, vectors: Path, within: str = ""
) -> None:
    """Job: write a matrix `NAME.npy` in the folder `vectors` for each of the named `tables`.

    A table is a Parquet file, or the file named `within` in a folder. Its matrix has a row for
    each text in `column`.
    """
    texts = [pd.read_parquet(path / within, columns=[column])[column] for path in tables.values()]
    frozen = FrozenEncoder(encoder)
    found = frozen.vectors(list(pd.concat(texts)))
    vectors.mkdir()
    frozen.settings.record(vectors)
    matrices = np.split(found, np.cumsum(list(map(len, texts)))[:-1])
    for name, matrix in zip(tables, matrices, strict=True):
        np.save(vectors / f"{name}.npy", matrix)
