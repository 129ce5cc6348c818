"""What a model is: a function `fit(items, fold, seed)` that returns a scorer.

`items` is the table of a data set, with a row for each thing to label, and the `fold` says which
rows the model may learn from. Any further parameters of `fit` are filled from the model's entry in
`STUDY/entries.py`. A function that has a parameter `checkpoint` also gets a file that survives a
kill. It returns None where the model cannot run, as when a corpus lacks one of its inputs.

A network that trains several seeds at once has a parameter `seeds` in place of `seed`, and returns
a scorer for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows

ACROSS = -1
"""The number of a fold that trains on one corpus and tests on another."""


@dataclass(frozen=True, eq=False)
class Fold:
    """One split into training and test rows, given as positions in the table of items.

    The training rows are also called the training side. A model may learn from nothing else.
    """

    number: int
    trained_on: str
    """The name of the data set that the training side is from."""
    train: Rows
    test: Rows
    splits: SplitSettings
    cut: Callable[[], tuple[Rows, Rows]]
    """A function that divides the training side into `fit` and `validation` when first needed."""

    @cached_property
    def _parts(self) -> tuple[Rows, Rows]:
        return self.cut()

    @property
    def fit(self) -> Rows:
        """The part of the training side to fit on, when the rest validates."""
        return self._parts[0]

    @property
    def validation(self) -> Rows:
        """The part of the training side on which to stop training and to choose a threshold."""
        return self._parts[1]

    def known(self, scorer: Scorer) -> Rows:
        """The training rows whose scores from `scorer` are fair, and so can choose a threshold."""
        return self.train if scorer.out_of_fold else self.validation


@dataclass(frozen=True)
class Scorer:
    """A fitted model. Only `score` is required; the study's protocol turns scores into labels."""

    score: Callable[[Rows], Any]
    """The scores of some rows of one data set, or None if the model does not apply to it.

    For summarization they are an array with a number for each sentence; for derailment, a list
    with an array for each conversation, of the score after each comment; and for agreement, a
    DataFrame with a row for each pair and a column for each label.
    """
    threshold: float | None = None
    """A higher score is positive. If there is none, it is chosen on the fold's validation rows."""
    validation: float | None = None
    """How well the model did on the training side, for choosing among models."""
    out_of_fold: bool = False
    """Whether training rows are scored by fits that left them out, so that all can validate."""
    ranks: bool = False
    """Whether the scores only rank a conversation's sentences.

    The protocol then selects as many of the best as the labels call important.
    """
    exact: bool = False
    """Whether its scores are kept unrounded, as a user's are, since they may be of any size."""
    predict: Callable[[Rows], Any] | None = None
    """A function from rows to decisions, for a model whose scores do not imply them."""
    store: Callable[[Path, float | None], None] | None = None
    """A function that saves the model to a file, with its threshold."""
    notes: Callable[[Rows], list[dict[str, Any]]] | None = None
    """A function from the scored rows to records for a side table, such as the training size."""

    def stored(self, scores: Any, decimals: int) -> Any:
        """Return an array of its `scores` as they are compared and stored."""
        return scores if self.exact else scores.round(decimals)


Fit = Callable[..., Scorer | list[Scorer] | None]


def model_file(seed: int, fold: int) -> str:
    """The name under which the model of one seed and fold is stored."""
    return f"seed-{seed}-fold-{fold}.safetensors"


_VALUES = (str, bytes, int, float, Path, list, dict, BaseModel)


def reuse[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Keep a function's last result for as long as its arguments stay the same.

    The fits of one job share costly work this way: what depends on the items alone is done once,
    and what depends on the fold is done once in each fold. Settings and paths are compared by
    value, and tables and folds by identity.
    """
    last: list[tuple[tuple[Any, ...], T]] = []

    def same(old: Any, new: Any) -> bool:
        return old is new or (isinstance(old, _VALUES) and bool(old == new))

    @wraps(function)
    def remembering(*positional: P.args, **named: P.kwargs) -> T:
        arguments = (named, *positional)
        if not (
            last
            and len(last[0][0]) == len(arguments)
            and all(map(same, last[0][0], arguments, strict=True))
        ):
            last.clear()  # Frees the old result before the new one is made.
            last.append((arguments, function(*positional, **named)))
        return last[0][1]

    return remembering
