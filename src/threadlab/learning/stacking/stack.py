"""A stack is members and their combiner. One class scores test folds and users' threads alike."""

from collections.abc import Callable, Mapping, Sequence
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
    inputs: list[str]
    members: dict[str, Member]
    """By block; a twin's name goes on with `/elsewhere`."""
    combiner: Combiner

    def logits(self, data: Data, combiner_inputs: CombinerInputs) -> Matrix:
        scores = [
            own.scores(data.blocks[name.partition("/")[0]]) for name, own in self.members.items()
        ]
        return self.combiner.logits(combiner_inputs(data, scores, self.inputs))


@dataclass(eq=False)
class Problem:
    """What a study asks to be learned from one corpus. Rows need `item`, `group` and `content`."""

    data: Data
    members: Sequence[str]
    """The blocks that are too wide for the combiner, and so get a member each."""
    targets: Matrix
    weights: Matrix
    """What members learn, and how much each row counts."""
    combiner_inputs: CombinerInputs
    outputs: int
    loss: Callable[[Rows], Loss]
    """The combiner's loss on some of the rows."""
    elsewhere: Mapping[str, Member] = field(default_factory=dict)


class Trainer:
    """One training side, whose inner folds and members all candidates share."""

    def __init__(
        self, problem: Problem, train: Rows, settings: StackingSettings, seed: int
    ) -> None:
        self.problem, self.train, self.settings = problem, train, settings
        self.inner = inner_folds(problem.data.rows, train, settings.inner_folds, seed)
        self._fitted: dict[str, tuple[Member, Matrix]] = {}

    def member(self, name: str) -> tuple[Member, Matrix]:
        if name not in self._fitted:
            own, (block, _, twin) = self.problem, name.partition("/")
            values = own.data.blocks[block]
            self._fitted[name] = (
                (own.elsewhere[block], own.elsewhere[block].scores(values))
                if twin
                else fit_member(values, own.targets, own.weights, self.inner, self.settings)
            )
        return self._fitted[name]

    def fit(self, inputs: Sequence[str]) -> tuple[Stack, Matrix]:
        """A candidate, and every row's logits: out of fold on the training side."""
        problem = self.problem
        names = [name for name in inputs if name in problem.members]
        if ELSEWHERE in inputs:
            names += [f"{name}/{ELSEWHERE}" for name in names if name in problem.elsewhere]
        arranged = problem.combiner_inputs(
            problem.data, [self.member(name)[1] for name in names], inputs
        )

        def combiner(rows: Rows) -> Combiner:
            penalty = self.settings.combiner_penalty
            return fit_combiner(arranged[rows], problem.outputs, problem.loss(rows), penalty)

        whole = combiner(self.train)
        fits = [combiner(fit).logits(arranged) for fit, _ in self.inner]
        logits = out_of_fold(fits, self.inner, whole.logits(arranged))
        return Stack(list(inputs), {name: self.member(name)[0] for name in names}, whole), logits


@reuse
def fold_trainer(problem: Problem, fold: Fold, settings: StackingSettings) -> Trainer:
    """The trainer for the training side of a fold, shared by the candidates that follow."""
    return Trainer(problem, fold.train, settings, fold.splits.seed)


def transfer_members(
    others: Problem, rows: Rows, blocks: Sequence[str], settings: StackingSettings, seed: int
) -> dict[str, Member]:
    """Members for `Problem.elsewhere`, from the `rows` of other corpora that share no text."""
    if others.data.rows["group"].iloc[rows].nunique() < settings.inner_folds:
        return {}
    trainer = Trainer(others, np.asarray(rows), settings, seed)
    return {name: trainer.member(name)[0] for name in others.members if name in blocks}
