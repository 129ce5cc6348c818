"""Frozen vectors for whole tables, so that the jobs that read them need no torch."""

from pathlib import Path

import pandas as pd

from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.pieces import Pieces, cut
from threadlab.encoders.settings import EncoderSettings


def encode(
    tables: dict[str, Path],
    column: str,
    encoder: EncoderSettings,
    vectors: Path,
    within: str = "",
    most: int | None = None,
) -> None:
    """Job: save in the folder `vectors` the `Pieces` of each of the named `tables`.

    A table is a Parquet file, or the file named `within` in a folder. Its texts are in `column`,
    and of each the first `most` pieces are encoded, or all.
    """
    frozen = FrozenEncoder(encoder)
    vectors.mkdir()
    frozen.settings.record(vectors)
    for name, path in tables.items():
        texts = pd.read_parquet(path / within, columns=[column])[column]
        Pieces.of([cut(text, most) for text in texts], frozen.vectors).save(vectors, name)
