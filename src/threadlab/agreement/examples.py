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


def load_examples(pairs: list[Path], features: list[Path]) -> dict[str, Examples]:
    """The data sets by name, all with the columns of the first, which is the one to train on."""
    loaded: dict[str, Examples] = {}
    for table, matrix in zip(pairs, features, strict=True):
        with np.load(matrix) as stored:
            own = pd.Index(stored["names"].tobytes().decode().split("\n"))
            rows = len(stored["indptr"]) - 1
            counts = csr_array(
                (stored["data"], stored["indices"], stored["indptr"]), (rows, len(own))
            )
        if not loaded:
            names, family = own, families(own)
        place = names.get_indexer(own)
        known = np.flatnonzero(place >= 0)
        moved = csr_array(
            (np.ones(len(known), np.float32), (known, place[known])), (len(own), len(names))
        )
        loaded[table.parent.name] = Examples(pd.read_parquet(table), counts @ moved, names, family)
    return loaded
