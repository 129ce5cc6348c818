"""Finding shared text, and the groups that it ties together."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import coo_array

SHINGLE = 12


def normalise(text: str) -> str:
    """Reduce a text to lower-case words of letters and digits, separated by single spaces.

    Copies that differ only in case, accents, spacing or punctuation then compare equal.
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", plain))


def _shingles(text: str) -> Iterator[int]:
    words = normalise(text).split()
    if len(words) <= SHINGLE:
        return iter([hash(tuple(words))] if words else [])
    return map(hash, zip(*(words[start:] for start in range(SHINGLE)), strict=False))


def overlaps(texts: Iterable[str], others: Iterable[str]) -> npt.NDArray[np.bool_]:
    """Return a boolean for each of `texts`, which says whether it overlaps one of `others`.

    Two texts overlap if, once normalised, they are equal or share `SHINGLE` words in a row.
    """
    seen = {shingle for text in others for shingle in _shingles(text)}
    return np.array([not seen.isdisjoint(_shingles(text)) for text in texts], dtype=bool)


def overlaps_across(texts: Iterable[str], sources: Iterable[str]) -> npt.NDArray[np.bool_]:
    """Return whether each of `texts` overlaps a text that has another name in `sources`."""
    shingles = [np.fromiter(_shingles(text), np.int64) for text in texts]
    owner = np.repeat(np.arange(len(shingles)), [len(hashes) for hashes in shingles])
    source = pd.Series(pd.factorize(pd.Series(list(sources)))[0][owner])
    by_shingle = source.groupby(np.concatenate(shingles), sort=False)
    shared = (by_shingle.transform("min") != by_shingle.transform("max")).to_numpy()
    return np.isin(np.arange(len(shingles)), owner[shared])


def linked_groups(*keys: Iterable[Hashable]) -> npt.NDArray[np.int64]:
    """Number the rows so that two share a number if any chain of equal keys joins them.

    Each argument is a column with a key for every row. Keys match across the columns too: a row's
    first key may equal another row's second.
    """
    columns = [list(column) for column in keys]
    rows = len(columns[0])
    codes, values = pd.factorize(pd.Series([key for column in columns for key in column]))
    size = rows + len(values)
    edges = (np.tile(np.arange(rows), len(columns)), rows + codes)
    from scipy.sparse.csgraph import connected_components  # It brings all of SciPy's algebra.

    _, component = connected_components(coo_array((np.ones(len(codes)), edges), shape=(size, size)))
    return np.asarray(component[:rows], dtype=np.int64)
