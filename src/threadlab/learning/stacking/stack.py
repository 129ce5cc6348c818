"""A stack is members and their combiner. One class scores test folds and users' threads alike."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from threadlab.corpora.splits import Rows, inner_folds
from threadlab.learning.model import Fold, reuse
from threadlab.learning.out_of_fold import out_of_fold
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.combiner import Combiner, Loss, fit_combiner
from threadlab.learning.stacking.member import Member, fit_member
from threadlab.learning.stacking.settings import ELSEWHERE, StackingSettings

CombinerInputs = Callable[[Data, Sequence[Matrix], Sequence[str]], Matrix]
"""The combiner's inputs, from the data, the members' scores and the candidate's list of inputs."""


class Stack(NamedTuple):
    """A fitted candidate: the names of its inputs, its members, and their combiner."""

    inputs: list[str]
    members: dict[str, Member]
    """The members by the name of their block. A transferred member's name ends in `/elsewhere`."""
    combiner: Combiner

    def logits(self, data: Data, combiner_inputs: CombinerInputs) -> Matrix:
        """Return the logits of the rows of `data`, of shape (rows, outputs)."""
        scores = [
            member.scores(data.blocks[name.partition("/")[0]])
            for name, member in self.members.items()
        ]
        return self.combiner.logits(combiner_inputs(data, scores, self.inputs))


@dataclass(eq=False)
class Problem:
    """What a study asks to be learned from one corpus. Rows need `item`, `group` and `content`."""

    data: Data
    members: Sequence[str]
    """The blocks that are too wide for the combiner, and so get a member each."""
    targets: Matrix
    """What the members learn to predict, of shape (rows, targets)."""
    weights: Matrix
    """How much each row counts in fitting a member, of shape (rows,)."""
    combiner_inputs: CombinerInputs
    outputs: int
    """The number of logits that the combiner gives for a row."""
    loss: Callable[[Rows], Loss]
    """A function that returns the combiner's loss on some of the rows."""
    elsewhere: Mapping[str, Member] = field(default_factory=dict)
    """Members that were fitted on other corpora, by the name of their block."""


class Trainer:
    """Fits stacks on the rows `train` of a problem. They share its inner folds and members."""

    def __init__(
        self, problem: Problem, train: Rows, settings: StackingSettings, seed: int
    ) -> None:
        self.problem, self.train, self.settings = problem, train, settings
        self.inner = inner_folds(problem.data.rows, train, settings.inner_folds, seed)
        self._fitted: dict[str, tuple[Member, Matrix]] = {}

    def member(self, name: str) -> tuple[Member, Matrix]:
        """Return the member of this name and its scores for every row, fitting it on first use."""
        if name not in self._fitted:
            problem, (block, _, transferred) = self.problem, name.partition("/")
            values = problem.data.blocks[block]
            self._fitted[name] = (
                (problem.elsewhere[block], problem.elsewhere[block].scores(values))
                if transferred
                else fit_member(values, problem.targets, problem.weights, self.inner, self.settings)
            )
        return self._fitted[name]

    def fit(self, inputs: Sequence[str]) -> tuple[Stack, Matrix]:
        """Fit a stack over `inputs`, and return it with logits of shape (rows, outputs).

        The logits of the training rows come from members and combiners that left them out.
        """
        problem = self.problem
        names = [name for name in inputs if name in problem.members]
        if ELSEWHERE in inputs:
            names += [f"{name}/{ELSEWHERE}" for name in names if name in problem.elsewhere]
        features = problem.combiner_inputs(
            problem.data, [self.member(name)[1] for name in names], inputs
        )

        def combiner(rows: Rows) -> Combiner:
            penalty = self.settings.combiner_penalty
            return fit_combiner(features[rows], problem.outputs, problem.loss(rows), penalty)

        final = combiner(self.train)
        inner_logits = [combiner(fit).logits(features) for fit, _ in self.inner]
        logits = out_of_fold(inner_logits, self.inner, final.logits(features))
        return Stack(list(inputs), {name: self.member(name)[0] for name in names}, final), logits


@reuse
def fold_trainer(problem: Problem, fold: Fold, settings: StackingSettings) -> Trainer:
    """The trainer for the training side of a fold, shared by the candidates that follow."""
    return Trainer(problem, fold.train, settings, fold.splits.seed)


def transfer_members(
    others: Problem, rows: Rows, blocks: Sequence[str], settings: StackingSettings, seed: int
) -> dict[str, Member]:
    """Fit a member for each of `blocks` on other corpora, for use as `Problem.elsewhere`.

    `rows` are the rows of `others` to learn from, which must share no text with the tested corpus.
    The result is empty if they have too few groups for the inner folds.
    """
    if others.data.rows["group"].iloc[rows].nunique() < settings.inner_folds:
        return {}
    trainer = Trainer(others, np.asarray(rows), settings, seed)
    return {name: trainer.member(name)[0] for name in others.members if name in blocks}


def usable_inputs(inputs: list[str], absent: Collection[str], portable: bool) -> list[str] | None:
    """The candidate's inputs, or None if it needs one that is `absent` and so cannot run.

    The portable candidate always runs, since it is exported: it goes without what is absent.
    """
    present = [name for name in inputs if name not in absent]
    return present if portable or present == inputs else None
