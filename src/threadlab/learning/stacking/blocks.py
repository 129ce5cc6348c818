"""Blocks of features, with a row per item. Nothing here is fitted, so no fold can leak."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction import FeatureHasher

from threadlab.text.sentiment import valence
from threadlab.text.tokens import TOKEN, ngrams, straighten

Matrix = npt.NDArray[np.floating]
Block: TypeAlias = Matrix | csr_array

BUCKETS = 2**20
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself"})
FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})


class Data(NamedTuple):
    """Items, and all that a model may read of them."""

    rows: pd.DataFrame
    blocks: Mapping[str, Block]


def tokens(text: str) -> list[str]:
    return TOKEN.findall(straighten(text).lower())


def hashed(texts: Iterable[list[str]]) -> csr_array:
    """Counts of tokens and token pairs. They are hashed, so a stored model holds no word."""
    grams = ([*own, *ngrams(own, 2)] for own in texts)
    hasher = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False)
    return csr_array(hasher.transform(grams))


def tone(own: list[str]) -> list[float]:
    """A text's length, and how personal, inquiring and polar it is."""
    polar = [value for value in map(valence, own) if value]
    counts = [
        sum(token in SECOND_PERSON for token in own),
        sum(token in FIRST_PERSON for token in own),
        own.count("?"),
        own.count("!"),
        own.count('"'),
        sum(value for value in polar if value > 0),
        -sum(value for value in polar if value < 0),
    ]
    return [np.log1p(len(own)), *((count / (len(own) + 5)) ** 0.5 for count in counts)]


def pooled(corpora: Mapping[str, Data]) -> Data:
    """Several corpora as one, with the blocks that all have. Equal names stay apart."""
    rows = pd.concat([own.rows.assign(corpus=name) for name, own in corpora.items()])
    for key in rows.columns.intersection(["group", "conversation_id"]):
        rows[key] = (rows["corpus"] + "/" + rows[key]).array
    blocks: dict[str, Block] = {}
    for name in set.intersection(*(set(own.blocks) for own in corpora.values())):
        parts = [own.blocks[name] for own in corpora.values()]
        blocks[name] = vstack(parts) if isinstance(parts[0], csr_array) else np.vstack(parts)
    return Data(rows.reset_index(drop=True), blocks)
