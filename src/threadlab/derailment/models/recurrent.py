"""The multi-task forecaster with a GRU in place of its Transformer layers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from torch import Tensor

from threadlab.derailment.models import hierarchical
from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.settings import NetworkSettings, Recipe
from threadlab.learning.layers import Sequences
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.recurrent import GRU


class Recurrent(Hierarchical):
    """A hierarchical model with a GRU, so that a comment costs the same however late it comes."""

    def __init__(
        self,
        inputs: int,
        settings: NetworkSettings,
        encoder: Callable[[Sequence[Tensor]], Tensor] | None = None,
    ) -> None:
        super().__init__(inputs, settings.model_copy(update={"layers": 0}), encoder)
        self.recurrence = GRU(settings.width, settings.width)

    def _in_context(self, hidden: Tensor, sequences: Sequences) -> Tensor:
        contexts: Tensor = self.recurrence(super()._in_context(hidden, sequences), sequences)
        return contexts


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seeds: Sequence[int],
    recipe: Recipe,
    vectors: Path | None = None,
    checkpoint: Path | None = None,
) -> list[Scorer]:
    """Train the recurrent network with the inputs and the loss of the hierarchical one."""
    return hierarchical.fit(
        items, fold, seeds, recipe, vectors, checkpoint=checkpoint, network=Recurrent
    )
