"""Pairs with their raw features, aligned across data sets."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.sparse import csr_array

from threadlab.agreement.scaling import families


@dataclass(frozen=True)
class Examples:
    pairs: pd.DataFrame
    counts: csr_array
    names: "pd.Index[str]"
    family: "pd.Categorical[str]"

    def __getitem__(self, rows: npt.ArrayLike) -> Self:
        """The examples at some positions, or where a mask is true."""
        chosen = np.arange(len(self.pairs))[np.asarray(rows)]
        return type(self)(self.pairs.iloc[chosen], self.counts[chosen], self.names, self.family)

    def __len__(self) -> int:
        return len(self.pairs)


def _read(features: Path) -> tuple["pd.Index[str]", csr_array]:
    with np.load(features) as stored:
        names = pd.Index(stored["names"].tobytes().decode().split("\n"))
        shape = (len(stored["indptr"]) - 1, len(names))
        return names, csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)


def load_examples(pairs: list[Path], features: list[Path], trained: int = 1) -> dict[str, Examples]:
    """The data sets by name, all with the columns of the first `trained`, which are trained on."""
    stored = list(map(_read, features))
    names = stored[0][0].append([own for own, _ in stored[1:trained]]).unique()
    family, loaded = families(names), {}
    for table, (own, counts) in zip(pairs, stored, strict=True):
        place = names.get_indexer(own)
        known = np.flatnonzero(place >= 0)
        moved = csr_array(
            (np.ones(len(known), np.float32), (known, place[known])), (len(own), len(names))
        )
        loaded[table.parent.name] = Examples(pd.read_parquet(table), counts @ moved, names, family)
    return loaded
