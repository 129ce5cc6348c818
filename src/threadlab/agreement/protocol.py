"""The agreement protocol: which pairs train the model that is tested on which."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, check_split, training_side
from threadlab.learning.model import ACROSS, Fold, Scorer
from threadlab.learning.predictions import probability_columns
from threadlab.learning.protocol import Decisions, StudyProtocol


def shown(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return each pair's label, and what a user's model may read of it. `text` is the response."""
    readable = ["quote", "response", "quote_is_root", "same_author", "depth", "label"]
    return pairs[readable].rename(columns={"response": "text"})


class Agreement(StudyProtocol):
    """Cross-validation by discussion, and tests on other data sets. The likeliest label wins.

    Models learn from the pairs of `dataset`. The `related` data sets come from the same corpus, so
    they are tested fold by fold with it. The `foreign` ones are tested whole, by a model of every
    pair that the table `shared` does not list as sharing text with another corpus. `two_way`
    leaves out the *none* pairs on both sides. `merged` names, for some of these data sets, the one
    that their pairs count as part of.
    """

    study = "agreement"

    def __init__(
        self,
        dataset: str,
        items: Path,
        splits: SplitSettings,
        related: list[Path] | None = None,
        foreign: list[Path] | None = None,
        shared: Path | None = None,
        two_way: bool = False,
        merged: dict[str, str] | None = None,
    ) -> None:
        self.dataset, self.splits, self.shared = dataset, splits, shared
        tables = [
            pd.read_parquet(file).assign(foreign=is_foreign)
            for files, is_foreign in (([items, *(related or [])], False), (foreign or [], True))
            for file in files
        ]
        # A pair keeps its `source` and `row`, by which models find its features and its vector.
        pairs = pd.concat(t.assign(source=t["dataset"], row=np.arange(len(t))) for t in tables)
        pairs["dataset"] = pairs["dataset"].replace(merged or {})
        self.items = (pairs[pairs["label"] != "none"] if two_way else pairs).reset_index(drop=True)

    def shown(self) -> pd.DataFrame:
        return shown(self.items)

    def folds(self) -> Iterator[Fold]:
        """Yield the cross-validation folds, and then one fold for all the `foreign` data sets."""
        items = self.items
        training = items[items["dataset"] == self.dataset]
        for number in sorted(set(training["fold"])):
            test = items[~items["foreign"] & (items["fold"] == number)]
            others = training[training["fold"] != number]
            train = others.iloc[training_side(others, test)]
            check_split(train, test)
            yield self.fold(number, train.index.to_numpy(), test.index.to_numpy())
        if len(test := items[items["foreign"]]):
            assert self.shared, "testing on another corpus needs the table of shared pairs"
            copies = pd.MultiIndex.from_frame(pd.read_parquet(self.shared))
            train = training[~pd.MultiIndex.from_frame(training[["source", "item"]]).isin(copies)]
            # The search for shared text passes over pairs that have no words.
            train = train[~train["content"].isin(test["content"])]
            check_split(train, test.assign(group=test["dataset"]))
            yield self.fold(ACROSS, train.index.to_numpy(), test.index.to_numpy())

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions | None:
        if (scores := scorer.score(rows)) is None:
            return None
        labels, highest = scores.idxmax(axis=1).to_numpy(), scores.max(axis=1).to_numpy(float)
        decided = self.items.iloc[rows][["group", "item", "label"]].assign(
            prediction=scorer.predict(rows) if scorer.predict else labels,
            score=highest if scorer.predict else scorer.stored(highest, 2),
            validation=np.nan if scorer.validation is None else scorer.validation,
            **{
                column: scorer.stored(scores[label].to_numpy(float), 2) if label in scores else 0.0
                for label, column in probability_columns(self.study).items()
            },
        )
        return Decisions(decided)
