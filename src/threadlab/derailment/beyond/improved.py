"""A candidate for the `improved` forecaster."""

from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from threadlab.corpora.overlap import overlaps
from threadlab.corpora.splits import Rows
from threadlab.derailment.beyond.inputs import describe, parents, previous, risk
from threadlab.derailment.beyond.problem import make_problem
from threadlab.derailment.beyond.tone import Comments
from threadlab.encoders.pieces import Pieces, cut
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.stacking.blocks import Data, pooled
from threadlab.learning.stacking.settings import ELSEWHERE, StackingSettings
from threadlab.learning.stacking.stack import Problem, Trainer, transfer_members, usable_inputs
from threadlab.learning.stacking.stored import restore_members, storing


def unshared(others: pd.DataFrame, tested: pd.DataFrame) -> Rows:
    """Return the positions of the comments in `others` that may be learned from.

    They are the training comments of conversations that share no text with `tested`.
    """
    copied = others.loc[overlaps(others["text"], tested["text"]), "conversation_id"]
    usable = others["part"].isin(["train", "folds"]) & ~others["conversation_id"].isin(copied)
    return np.flatnonzero(usable)


@reuse
def _problem(
    items: pd.DataFrame,
    comments: dict[str, Path],
    vectors: Path,
    frozen: dict[str, dict[str, Path]],
    agreement: Path,
    tone: Path,
    borrowed: list[str],
    stacking: StackingSettings,
    seed: int,
) -> Problem:
    def read(name: str) -> Data:
        rows = pd.read_parquet(comments[name])
        pieces = Pieces.load(vectors, name)
        blocks = dict(describe(rows, pieces.mean()).blocks)
        if name == tested:
            blocks["tone"] = Comments(list(map(cut, rows["text"])), pieces).tone(members)
        blocks |= {view: load_file(file)["vectors"] for view, file in frozen[name].items()}
        stance = pd.read_parquet(agreement, filters=[("corpus", "==", name)])
        return Data(rows, blocks | {"agreement": stance[["agree", "disagree"]].to_numpy()})

    (tested, *others), members = comments, restore_members(tone)
    rows, blocks = read(tested)
    outcomes = items.set_index("item")["derails"]
    problem = make_problem(Data(rows.assign(derails=rows["item"].map(outcomes)), blocks))
    if borrowed and others:
        foreign = make_problem(pooled({name: read(name) for name in others}))
        usable = unshared(foreign.data.rows, rows)
        problem.elsewhere = transfer_members(foreign, usable, borrowed, stacking, seed)
    return problem


@reuse
def _trainer(
    problem: Problem, items: pd.DataFrame, fold: Fold, stacking: StackingSettings
) -> Trainer:
    """A trainer on the comments of the fold's training conversations."""
    train = np.flatnonzero(problem.data.rows["item"].isin(items["item"].iloc[fold.train]))
    return Trainer(problem, train, stacking, fold.splits.seed)


def _absent(problem: Problem) -> list[str]:
    """The inputs that a corpus cannot supply."""
    rows = problem.data.rows
    lacks = {
        "speakers": rows["speaker"].isna().all(),
        "replies": (parents(rows) == previous(rows)).all(),  # In a chain, links add nothing.
        ELSEWHERE: not problem.elsewhere,
    }
    return [name for name, lacking in lacks.items() if lacking]


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    portable: bool,
    borrowed: list[str],
    encoder: EncoderSettings,
    stacking: StackingSettings,
    comments: dict[str, Path],
    vectors: Path,
    frozen: dict[str, dict[str, Path]],
    agreement: Path,
    tone: Path,
) -> Scorer | None:
    """Fit a stack over `inputs`. Returns None if one is absent, unless the stack is `portable`.

    `comments` has a table for the tested data set, and then for each one that the inputs named in
    `borrowed` also learn from. `frozen` has the replicated models' vectors for the same data sets,
    `agreement` the agreement model's scores, and `tone` the members that make that block.
    """
    problem = _problem(
        items, comments, vectors, frozen, agreement, tone, borrowed, stacking, fold.splits.seed
    )
    if (usable := usable_inputs(inputs, _absent(problem), portable)) is None:
        return None
    stack, logits = _trainer(problem, items, fold, stacking).fit(usable)
    scores = np.split(risk(logits).astype(float), list(items["texts"].map(len).cumsum()))
    return Scorer(
        lambda rows: [scores[row] for row in rows],
        out_of_fold=True,
        store=storing(
            "derailment",
            next(iter(comments)),
            encoder.as_used(vectors),
            stack,
            tone=restore_members(tone) if "tone" in usable else {},
        ),
    )
