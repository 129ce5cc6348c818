"""Frozen vectors for the conversations of a test, so that training needs no encoder."""

from pathlib import Path

import pandas as pd
from safetensors.torch import save_file

from threadlab.derailment.views import flatten, texts_to_encode
from threadlab.text.encoder import Encoder
from threadlab.text.settings import EncoderSettings


def encode(
    items: Path, encoder: EncoderSettings, joined: bool, vectors: Path, tune: int = 0
) -> None:
    """Job: one vector per comment or prefix, in order."""
    texts = flatten(texts_to_encode(pd.read_parquet(items), joined))
    save_file(
        {"vectors": Encoder.vectors(encoder, texts, "end" if joined else "start", tune)}, vectors
    )
