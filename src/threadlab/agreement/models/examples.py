"""Pairs with their raw features, aligned across data sets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from threadlab.agreement.scaling import families


@dataclass(frozen=True, eq=False)
class Examples:
    """A table of pairs with their raw feature values."""

    pairs: pd.DataFrame
    counts: csr_array
    """The raw values, of shape (pairs, features)."""
    names: pd.Index[str]
    """The name of each feature, as `group/family/detail`."""
    family: pd.Categorical[str]
    """The family of each feature, as `group/family`."""


def _read(features: Path) -> tuple[pd.Index[str], csr_array]:
    with np.load(features) as stored:
        names = pd.Index(stored["names"].tobytes().decode().split("\n"))
        shape = (len(stored["indptr"]) - 1, len(names))
        return names, csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)


def load_examples(pairs: pd.DataFrame, features: dict[str, Path], trained_on: str) -> Examples:
    """Load the features of `pairs`. Each is at its `row` in the file of its `source` data set.

    The columns are the features that occur in the data set `trained_on`: no model has a weight for
    any other.
    """
    stored = {source: _read(file) for source, file in features.items()}
    first, *others = pairs.loc[pairs["dataset"] == trained_on, "source"].unique()
    names = stored[first][0].append([stored[source][0] for source in others]).unique()
    aligned = []
    for source, rows in pairs.groupby("source", sort=False)["row"]:
        its_names, counts = stored[str(source)]
        place = names.get_indexer(its_names)
        known = np.flatnonzero(place >= 0)
        projection = csr_array(
            (np.ones(len(known), np.float32), (known, place[known])), (len(its_names), len(names))
        )
        aligned.append((counts @ projection)[rows.to_numpy()])
    return Examples(pairs, vstack(aligned, "csr"), names, families(names))
