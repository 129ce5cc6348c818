"""Choosing the recipe of a shipped model, by how it does on corpora that it has not learned from.

A *family* is the data sets of one site. Each family is left out in turn, and tested on with a model
of the others. The recipe that does best on the *guiding* families is then fitted to them all.
"""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.core.calls import Call
from threadlab.corpora.overlap import overlaps_across
from threadlab.corpora.settings import SplitSettings
from threadlab.learning.loop import Trial, cross_fit
from threadlab.learning.model import ACROSS, Fold
from threadlab.learning.protocol import Protocol

EXPERIMENT = "held_out"
TRAINED_ON = "other_families"


class FamilyFolds(Protocol):
    """A protocol with a fold for each family. A study's subclass also inherits its `decide`.

    `items` has each data set's file, and `families` its family. The items are pooled, with their
    `family`. A subclass may clear the columns `trains` and `tests` for some rows.
    """

    def __init__(
        self, items: dict[str, Path], families: dict[str, str], splits: SplitSettings
    ) -> None:
        self.dataset, self.splits = TRAINED_ON, splits
        pooled = pd.concat(map(pd.read_parquet, items.values()), ignore_index=True)
        self.items = pooled.assign(
            group=pooled["dataset"] + "/" + pooled["group"],
            family=pooled["dataset"].map(families),
            trains=True,
            tests=True,
        )

    @abstractmethod
    def texts(self) -> pd.Series[str]:
        """Return each item's text, by which overlaps between families are found."""

    @abstractmethod
    def merit(self, decisions: pd.DataFrame) -> float:
        """Return how good the `decisions` on one data set are. Higher is better."""

    def folds(self) -> Iterator[Fold]:
        items = self.items
        usable = items["trains"] & ~overlaps_across(self.texts(), items["family"])
        for family in items["family"].unique():
            inside = items["family"] == family
            if (usable & ~inside).any():
                sides = usable & ~inside, items["tests"] & inside
                yield self.fold(ACROSS, *map(np.flatnonzero, sides))

    def final_fold(self) -> Fold:
        rows = np.flatnonzero(self.items["trains"])
        return self.fold(0, rows, rows)


def ship(
    protocol: Call,
    recipes: dict[str, Call],
    guides: list[str],
    scratch: Path,
    predictions: Path,
    model: Path,
    notes: Path,
) -> None:
    """Job: test the `recipes` on each family, and write the `model` of the best one.

    `guides` are the data sets whose scores choose; with none in the run, the first recipe is taken.
    `notes` gets the name of that `recipe`, with whatever its scorer notes.
    """
    families: FamilyFolds = protocol.bind()()
    trials = {name: Trial(name, fit.bind(), EXPERIMENT) for name, fit in recipes.items()}
    chosen = next(iter(trials))
    if families.items["family"].nunique() > 1:
        decisions = cross_fit(families, list(trials.values()), scratch).decisions
        decisions["group"] = decisions["group"].str.partition("/")[2]
        families.write(decisions, predictions)
        guiding = decisions[decisions["test"].isin(guides)].groupby(["model", "test"], sort=False)
        merits = pd.Series({key: families.merit(rows) for key, rows in guiding})
        chosen = str(merits.groupby(level=0, sort=False).mean().idxmax()) if len(merits) else chosen
    else:
        pd.DataFrame().to_parquet(predictions)
    fold = families.final_fold()
    [scorer] = trials[chosen].scorers(families.items, fold, [0])
    assert scorer and scorer.store, "a recipe must run on every corpus, and store its model"
    scorer.store(model, scorer.threshold)
    noted = scorer.notes(fold.train) if scorer.notes else [{}]
    pd.DataFrame(noted).assign(recipe=chosen).to_parquet(notes, index=False)
