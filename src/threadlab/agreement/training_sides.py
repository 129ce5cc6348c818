"""Which pairs train the model that is tested on which."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from threadlab.agreement.examples import Examples
from threadlab.agreement.plan import dataset
from threadlab.corpora.splits import check_split, training_side


class Side(NamedTuple):
    """A training side, and all that its models are tested on."""

    fold: int
    train: Examples
    tests: dict[str, Examples]


ACROSS = -1  # The fold of a model that is trained on one corpus and tested on another.


def folds(train: Examples, tests: dict[str, Examples]) -> Iterator[Side]:
    """Cross-validation among data sets that share their discussions."""
    for fold in sorted(set(train.pairs["fold"])):
        held_out = {name: test[test.pairs["fold"] == fold] for name, test in tests.items()}
        tested = pd.concat(test.pairs for test in held_out.values())
        others = train[train.pairs["fold"] != fold]
        others = others[training_side(others.pairs, tested)]
        check_split(others.pairs, tested)
        yield Side(fold, others, {name: test for name, test in held_out.items() if len(test)})


def sides(name: str, datasets: dict[str, Examples], shared: Path | None) -> Iterator[Side]:
    """Folds for the training corpus itself; for the others, all of it that shares no text."""
    train, corpus = datasets[name], dataset(name).corpus
    related = {key: own for key, own in datasets.items() if dataset(key).corpus == corpus}
    yield from folds(train, related)
    if foreign := {key: own for key, own in datasets.items() if key not in related}:
        assert shared, "testing on another corpus needs the table of shared pairs"
        copies = pd.read_parquet(shared, filters=[("dataset", "==", name)])["item"]
        unshared = train[~train.pairs["item"].isin(copies)]
        for key, test in foreign.items():
            check_split(unshared.pairs, test.pairs.assign(group=key))
        yield Side(ACROSS, unshared, foreign)


def predicted(test: Examples, /, **columns: Any) -> pd.DataFrame:
    """Rows of the predictions table for `test`."""
    return test.pairs[["group", "item", "label"]].assign(**{"seed": 0} | columns)
