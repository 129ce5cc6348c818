"""A candidate for the `improved` agreement model, and adaptation from the other data sets."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.inputs import CLASSES, decide, in_thread
from threadlab.agreement.beyond.problem import describe_labelled, learn, make_problem
from threadlab.agreement.beyond.settings import SoftLabels
from threadlab.corpora.splits import Rows
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.stacking.blocks import Data, pooled
from threadlab.learning.stacking.settings import ELSEWHERE, StackingSettings
from threadlab.learning.stacking.stack import Problem, Trainer, transfer_members, usable_inputs
from threadlab.learning.stacking.stored import storing

BORROWED = ["words", "scoped", "opening", "vectors", "first"]  # These also learn from elsewhere.


def _borrowed(sources: dict[str, Data], shared: Path) -> tuple[Problem, Rows]:
    """Pool the other data sets, and return their problem with the rows that may be learned from.

    Those are the pairs that have some weight and share no text with another corpus.
    """
    data, labels = pooled(sources), ["agree", "disagree"]
    rows, copies = data.rows, pd.MultiIndex.from_frame(pd.read_parquet(shared))
    usable = ~pd.MultiIndex.from_frame(rows[["corpus", "item"]]).isin(copies) & (rows["weight"] > 0)
    # Each data set's targets are centred, because otherwise a member would learn to tell the
    # corpora apart by their shares of agreement.
    rows[labels] -= rows[labels].where(usable).groupby(rows["corpus"]).transform("mean")
    return make_problem(data), np.flatnonzero(usable)


@reuse
def _problem(
    items: pd.DataFrame,
    tables: Path,
    vectors: Path,
    quotes: Path,
    sources: dict[str, Path],
    shared: Path | None,
    soft: SoftLabels,
    stacking: StackingSettings,
    seed: int,
) -> Problem:
    rows, blocks = describe_labelled(items, vectors, soft, quotes)
    if rows["threaded"].all():
        rows["speakers"], shape = in_thread(rows, pd.read_parquet(tables / "utterances.parquet"))
        blocks = {**blocks, "thread": shape}
    problem = make_problem(Data(rows, blocks))
    if sources and shared:
        others = {
            name: describe_labelled(pd.read_parquet(file), vectors, soft, inputs=BORROWED)
            for name, file in sources.items()
        }
        problem.elsewhere = transfer_members(*_borrowed(others, shared), BORROWED, stacking, seed)
    return problem


def _few(pairs: pd.DataFrame, train: Rows, share: float, folds: int, seed: int) -> Rows:
    """A random share of a training side, with enough discussions for the inner folds."""
    shuffled = np.random.default_rng(seed).permutation(train)
    enough = np.argmax((~pairs["group"].iloc[shuffled].duplicated()).cumsum() >= folds) + 1
    return np.sort(shuffled[: max(int(enough), round(share * len(train)))])


@reuse
def _trainer(
    problem: Problem, fold: Fold, share: float, entailment: Path | None, stacking: StackingSettings
) -> Trainer:
    rows, blocks = problem.data
    if entailment:
        scores = pd.read_parquet(entailment, filters=[("fold", "==", fold.number)])
        blocks = {**blocks, "entailment": scores[["agree", "disagree"]].to_numpy()}
    train = _few(rows, fold.train, share, stacking.inner_folds, fold.number)
    return Trainer(replace(problem, data=Data(rows, blocks)), train, stacking, fold.splits.seed)


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    soft: SoftLabels,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    tables: Path,
    vectors: Path,
    quotes: Path,
    sources: dict[str, Path],
    shared: Path | None = None,
    entailment: Path | None = None,
    portable: bool = False,
    share: float | None = None,
) -> Scorer | None:
    """Fit a stack over `inputs`. Returns None if one is absent, unless the stack is `portable`.

    The input `elsewhere` learns from the items of the `sources`, without those that `shared` lists.
    With a `share`, the stack is part of an adaptation experiment and no candidate: it learns from
    that share of the training side, and runs only where there is something to adapt from.
    """
    problem = _problem(
        items, tables, vectors, quotes, sources, shared, soft, stacking, fold.splits.seed
    )
    absent = [] if problem.elsewhere else [ELSEWHERE]
    if not entailment:
        absent.append("entailment")
    if "thread" not in problem.data.blocks:
        absent += ["thread", "speakers"]
    usable = usable_inputs(inputs, absent, portable)
    if usable is None or (share and not problem.elsewhere):
        return None
    trainer = _trainer(problem, fold, share or 1, entailment, stacking)
    stack, logits, validation = learn(trainer, usable)
    return Scorer(
        lambda rows: decide(logits[rows])[CLASSES],
        validation=None if share else validation,
        store=storing("agreement", fold.trained_on, encoder.as_used(vectors), stack),
    )
