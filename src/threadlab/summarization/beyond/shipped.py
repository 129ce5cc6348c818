"""The recipe of the shipped summarizer, and the protocol that chooses its inputs."""

from pathlib import Path

import pandas as pd

from threadlab.encoders.pieces import Pieces
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.shipping import FamilyFolds
from threadlab.learning.stacking.blocks import pooled
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Problem, fold_trainer
from threadlab.learning.stacking.stored import storing
from threadlab.learning.threshold import metric_at
from threadlab.summarization.beyond.inputs import describe, importance
from threadlab.summarization.beyond.problem import make_problem
from threadlab.summarization.protocol import Summarization


class Families(FamilyFolds, Summarization):
    """Leaves out one site at a time."""

    def texts(self) -> pd.Series[str]:
        return self.items["text"]

    def merit(self, decisions: pd.DataFrame) -> float:
        chosen, labels = (decisions[column] == "important" for column in ("prediction", "label"))
        return float(metric_at(chosen, labels, [0.5], weighted_f1)[0])


@reuse
def _problem(items: pd.DataFrame, vectors: Path) -> Problem:
    datasets = {
        str(name): describe(
            rows.assign(id=f"{name}/" + rows["id"]).reset_index(drop=True),
            Pieces.load(vectors, str(name)).mean(),
        )
        for name, rows in items.groupby("dataset", sort=False)
    }
    return make_problem(pooled(datasets))


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    encoder: EncoderSettings,
    stacking: StackingSettings,
    vectors: Path,
) -> Scorer:
    """Fit a stack over `inputs`. A summary has a set length, so the scores only rank sentences."""
    stack, logits = fold_trainer(_problem(items, vectors), fold, stacking).fit(inputs)
    scores, learned_from = importance(logits), items["dataset"].iloc[fold.train].unique()
    return Scorer(
        lambda rows: scores[rows],
        ranks=True,
        store=storing("summarization", ", ".join(learned_from), encoder.as_used(vectors), stack),
    )
