"""Frozen vectors for the conversations of a data set, so that training needs no encoder."""

from pathlib import Path

import pandas as pd
from safetensors.numpy import save_file

from threadlab.derailment.views import flatten, texts_to_encode
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.settings import EncoderSettings


def encode(
    items: Path, encoder: EncoderSettings, joined: bool, vectors: Path, tune: int = 0
) -> None:
    """Job: write to `vectors` a matrix with a row for each comment of the `items`, in order.

    If `joined`, a row encodes the whole prefix that ends with that comment. If the top `tune`
    layers will be trained later, their input is cached on the way, which changes no vector. The
    file's header names the precision that was used.
    """
    texts = flatten(texts_to_encode(pd.read_parquet(items), joined))
    frozen = FrozenEncoder(encoder)
    matrix = frozen.vectors(texts, "end" if joined else "start", tune)
    save_file({"vectors": matrix}, vectors, {"precision": frozen.settings.precision})
