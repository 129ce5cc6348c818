"""The recipe of the shipped agreement model, and the protocol that chooses its inputs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.inputs import CLASSES, MEANT, combiner_inputs, decide
from threadlab.agreement.beyond.problem import describe_labelled, make_problem
from threadlab.agreement.beyond.settings import SoftLabels
from threadlab.agreement.protocol import Agreement
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.metrics import macro_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.protocol import Decisions
from threadlab.learning.shipping import FamilyFolds
from threadlab.learning.stacking.blocks import pooled
from threadlab.learning.stacking.combiner import cross_entropy
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Problem, Stack, fold_trainer
from threadlab.learning.stacking.stored import storing


class Families(FamilyFolds, Agreement):
    """Leaves out one site at a time.

    The data sets in `sided` are labelled by their posters' sides. Their *none* says nothing of the
    text, so those pairs are dropped, and the others are tested as a choice between two labels.
    """

    def __init__(
        self,
        items: dict[str, Path],
        families: dict[str, str],
        splits: SplitSettings,
        sided: list[str],
    ) -> None:
        FamilyFolds.__init__(self, items, families, splits)
        rows = self.items
        rows["sided"] = rows["dataset"].isin(sided)
        rows["trains"] = rows["tests"] = ~rows["sided"] | (rows["label"] != "none")

    def texts(self) -> pd.Series[str]:
        return self.items["quote"] + "\n" + self.items["response"]

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions | None:
        def two_way(chosen: Rows) -> pd.DataFrame:
            chances = scorer.score(chosen)[["agree", "disagree"]]
            return pd.DataFrame(chances.div(chances.sum(axis=1), axis=0))

        sided = self.items["sided"].iloc[rows].all()
        return super().decide(fold, replace(scorer, score=two_way) if sided else scorer, rows)

    def merit(self, decisions: pd.DataFrame) -> float:
        labels = sorted(set(decisions["label"]))
        counts = pd.crosstab(decisions["label"], decisions["prediction"])
        return float(macro_f1(counts.reindex(columns=labels, fill_value=0).to_numpy(float)))


def _balanced(rows: pd.DataFrame) -> pd.Series[float]:
    """Return weights with a mean of one, under which each data set's labels count the same."""
    by_label = rows.groupby(["dataset", "label"])["label"].transform("size")
    by_dataset = rows.groupby("dataset")["label"]
    return by_dataset.transform("size") / by_dataset.transform("nunique") / by_label


@reuse
def _problem(items: pd.DataFrame, vectors: Path, quotes: Path, soft: SoftLabels) -> Problem:
    datasets = {
        str(name): describe_labelled(
            pairs.dropna(axis=1, how="all").reset_index(drop=True), vectors, soft, quotes
        )
        for name, pairs in items.groupby("dataset", sort=False)
    }
    data = pooled(datasets)
    rows, degrees = data.rows, ["agree", "disagree"]
    rows["weight"] *= _balanced(rows)
    # Otherwise a member would learn to tell the corpora apart by their shares of agreement.
    totals = rows[degrees].mul(rows["weight"], axis=0).groupby(rows["dataset"]).transform("sum")
    rows[degrees] -= totals.div(rows.groupby("dataset")["weight"].transform("sum"), axis=0)
    classes = pd.Index(CLASSES).get_indexer(pd.Index(rows["label"]))
    # Labels from sides have no *none*, so they teach the members and not the combiner.
    weights = rows["weight"].mask(rows.get("sided", rows["weight"] < 0), 0).to_numpy()
    return replace(
        make_problem(data), loss=lambda chosen: cross_entropy(classes[chosen], weights[chosen])
    )


def _taken_at_their_word(stack: Stack, weight: float) -> Stack:
    """Return `stack`, with a brief reply's outright stance counting for `weight` more logits.

    The corpora have few brief replies, and their raters often took "Yes, but…" for agreement.
    """
    weights = stack.combiner.weights.copy()
    weights[-len(MEANT) :] += weight * (np.array([*MEANT.values()])[:, None] == np.array(CLASSES))
    # The inputs are clipped to their range in training, which may have no brief reply at all.
    high = np.concatenate([stack.combiner.high[: -len(MEANT)], np.ones(len(MEANT))])
    return stack._replace(combiner=stack.combiner._replace(weights=weights, high=high))


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    outright: float,
    soft: SoftLabels,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    vectors: Path,
    quotes: Path,
) -> Scorer:
    """Fit a stack over `inputs`, for three labels of equal weight."""
    problem = _problem(items, vectors, quotes, soft)
    stack = fold_trainer(problem, fold, stacking).fit(inputs)[0]
    stack = _taken_at_their_word(stack, outright) if "stance" in inputs else stack
    logits = stack.logits(problem.data, combiner_inputs)
    learned_from = ", ".join(np.unique(items["dataset"].iloc[fold.train]))
    return Scorer(
        lambda rows: decide(logits[rows])[CLASSES],
        store=storing("agreement", learned_from, encoder.as_used(vectors), stack),
    )
