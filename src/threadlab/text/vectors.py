"""Frozen vectors for whole tables, so that the jobs that read them need no torch."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.text.encoder import Encoder
from threadlab.text.settings import EncoderSettings


def encode(
    tables: list[Path],
    names: list[str],
    within: str,
    column: str,
    encoder: EncoderSettings,
    vectors: Path,
) -> None:
    """Job: `<name>.npy` for each table, which is a file, or the file `within` a folder."""
    texts = [pd.read_parquet(path / within, columns=[column])[column] for path in tables]
    found = Encoder.vectors(encoder, list(pd.concat(texts))).numpy()
    vectors.mkdir()
    for name, own in zip(names, np.split(found, np.cumsum(list(map(len, texts)))), strict=False):
        np.save(vectors / f"{name}.npy", own)
