"""Blocks of features, with a row per item. Nothing here is fitted, so no fold can leak."""

from array import array
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import mmh3
import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array, vstack

from threadlab.text.sentiment import valence
from threadlab.text.tokens import TOKEN, ngrams, straighten

Matrix = npt.NDArray[np.floating]
type Block = Matrix | csr_array

BUCKETS = 2**20
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself"})
FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})


class Data(NamedTuple):
    """A table of items, and named blocks of features that have a row for each of those items."""

    rows: pd.DataFrame
    blocks: Mapping[str, Block]


def tokens(text: str) -> list[str]:
    """Split a text into lower-case words and punctuation marks."""
    return TOKEN.findall(straighten(text).lower())


def hashed(texts: Iterable[list[str]], pairs: bool = True) -> csr_array:
    """Count the tokens of tokenized texts, and their `pairs`, in shape (texts, `BUCKETS`).

    The tokens are hashed, so a stored model holds no word.
    """
    # These are the columns of scikit-learn's `FeatureHasher`, which takes a second to import.
    columns, ends = array("i"), array("i", [0])
    for words in texts:
        grams = (*words, *ngrams(words, 2)) if pairs else words
        columns.extend(abs(mmh3.hash(gram.encode())) % BUCKETS for gram in grams)
        ends.append(len(columns))
    entries = np.ones(len(columns)), np.array(columns), np.array(ends)
    counts = csr_array(entries, shape=(len(ends) - 1, BUCKETS))
    counts.sum_duplicates()
    return counts


def tone(words: list[str]) -> list[float]:
    """Return eight features of a list of tokens, which describe the tone of their text.

    The first is the log of its length. The others are square roots of the rates of second-person
    words, first-person words, question marks, exclamation marks, quotation marks, positive valence
    and negative valence.
    """
    polar = [value for value in map(valence, words) if value]
    counts = [
        sum(token in SECOND_PERSON for token in words),
        sum(token in FIRST_PERSON for token in words),
        words.count("?"),
        words.count("!"),
        words.count('"'),
        sum(value for value in polar if value > 0),
        -sum(value for value in polar if value < 0),
    ]
    return [np.log1p(len(words)), *((count / (len(words) + 5)) ** 0.5 for count in counts)]


def pooled(corpora: Mapping[str, Data]) -> Data:
    """Concatenate several data sets, keeping the blocks that all of them have.

    Each row gets its data set's name in the column `corpus`. That name is also put before `group`
    and `conversation_id`, so that equal ids from different data sets stay distinct.
    """
    rows = pd.concat([corpus.rows.assign(corpus=name) for name, corpus in corpora.items()])
    for key in rows.columns.intersection(["group", "conversation_id"]):
        rows[key] = (rows["corpus"] + "/" + rows[key]).array
    blocks: dict[str, Block] = {}
    for name in set.intersection(*(set(corpus.blocks) for corpus in corpora.values())):
        parts = [corpus.blocks[name] for corpus in corpora.values()]
        blocks[name] = vstack(parts) if isinstance(parts[0], csr_array) else np.vstack(parts)
    return Data(rows.reset_index(drop=True), blocks)
