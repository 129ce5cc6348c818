"""The multi-task forecaster with a GRU in place of its Transformer layers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from torch import Tensor, nn

from threadlab.corpora.settings import SplitSettings
from threadlab.derailment.hierarchical import Conversation, Hierarchical
from threadlab.derailment.inputs import Inputs
from threadlab.derailment.neural import cross_fit
from threadlab.derailment.protocols import Fold
from threadlab.derailment.settings import HierarchicalSettings, NetworkSettings
from threadlab.learning.predictions import write_predictions


class Recurrent(Hierarchical):
    """It has no positions and no attention, so a comment costs the same however late it comes."""

    def __init__(
        self,
        inputs: int,
        settings: NetworkSettings,
        encoder: Callable[[Sequence[Tensor]], Tensor] | None = None,
    ) -> None:
        super().__init__(inputs, settings.model_copy(update={"layers": 0}), encoder)
        self.recurrence = nn.GRU(settings.width, settings.width, batch_first=True)

    def _contexts(self, conversations: Sequence[Conversation]) -> Tensor:
        contexts: Tensor = self.recurrence(super()._contexts(conversations))[0]
        return contexts


def run(
    test: str,
    conversations: Path,
    settings: HierarchicalSettings,
    alpha: float,
    splits: SplitSettings,
    scratch: Path,
    predictions: Path,
    models: Path,
    vectors: Path | None = None,
) -> None:
    """Job: with the inputs, loss, seeds and training of `hierarchical_multi`."""
    table = pd.read_parquet(conversations)
    inputs = Inputs(table, settings, vectors)

    def build(seed: int, fold: Fold) -> Hierarchical:
        return inputs.model(fold.fit, kind=Recurrent)

    known = inputs.conversations
    rows = cross_fit(test, table, known, build, settings, splits, scratch, models, alpha)
    write_predictions([rows.assign(experiment="recurrent", model="gru")], "derailment", predictions)
