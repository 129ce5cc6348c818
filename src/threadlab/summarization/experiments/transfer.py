"""Transfer between corpora: train on one, and test on each of the others."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.corpora.overlap import overlaps
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, check_split, training_side
from threadlab.learning.model import ACROSS, Fold, Scorer
from threadlab.learning.protocol import Decisions
from threadlab.summarization.protocol import Summarization, as_labels
from threadlab.summarization.selection import gold_cut


class Transfer(Summarization):
    """A protocol that trains on `dataset`, with a fold for each other data set to test on.

    Every model is also cut at the gold length.
    """

    def __init__(self, dataset: str, items: dict[str, Path], splits: SplitSettings) -> None:
        self.dataset, self.splits = dataset, splits
        pooled = pd.concat(map(pd.read_parquet, items.values()), ignore_index=True)
        # Two corpora may use the same names for different threads.
        self.groups = pooled["group"]
        self.items = pooled.assign(group=pooled["dataset"] + "/" + pooled["group"])

    def folds(self) -> Iterator[Fold]:
        source = self.items[self.items["dataset"] == self.dataset]
        for _, test in self.items.drop(source.index).groupby("dataset"):
            train = source.iloc[training_side(source, test)]
            train = train[~overlaps(train["text"], test["text"])]
            if len(train):
                check_split(train, test)
                yield self.fold(ACROSS, train.index.to_numpy(), test.index.to_numpy())

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        decided = super().decide(fold, scorer, rows).rows
        decided = decided.assign(group=self.groups, validation=np.nan, experiment="transfer")
        at_length = decided.assign(
            experiment="transfer_gold_length",
            prediction=as_labels(gold_cut(self.items.iloc[rows], decided["score"])),
        )
        return Decisions(pd.concat([decided, at_length]))
