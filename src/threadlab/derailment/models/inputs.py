"""Reading a hierarchical model's inputs and building it, with a frozen or a trained encoder."""

import copy
from collections.abc import Mapping
from itertools import batched
from pathlib import Path

import pandas as pd
import torch
from safetensors import safe_open

from threadlab.corpora.splits import Rows
from threadlab.derailment.models.network import Conversation, Hierarchical
from threadlab.derailment.settings import Architecture
from threadlab.derailment.views import flatten, regroup, texts_to_encode
from threadlab.encoders.device import pick_device
from threadlab.learning.model import reuse
from threadlab.learning.training import Weights, load_learned

TEXTS_AT_ONCE = 2000


class Inputs:
    """What a hierarchical model reads of each conversation in `table`.

    That is frozen vectors from the file `vectors` or, without one, the states that enter the
    trainable layers of an encoder. `encoding` has the encoder's settings with the precision that
    was used, which a stored model must record.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        settings: Architecture,
        vectors: Path | None,
        joined: bool = False,
    ) -> None:
        self.network = settings.network
        self.encoder = None
        self.conversations: list[Conversation]
        texts = texts_to_encode(table, joined)
        if vectors:
            with safe_open(vectors, "pt") as file:
                matrix = file.get_tensor("vectors")
                self.encoding = settings.encoder.at(file.metadata()["precision"])
            self.width = matrix.shape[1]
            self.conversations = list(torch.split(matrix, [len(comments) for comments in texts]))
        else:
            from threadlab.encoders.encoder import Encoder  # Takes seconds, so only when needed.

            self.encoder = Encoder(settings.encoder, settings.trainable_layers)
            self.width, self.encoding = self.encoder.width, self.encoder.settings
            # A corpus's states take gigabytes, so they are kept at half size.
            states = [
                state.half() if state.is_floating_point() else state
                for some in batched(flatten(texts), TEXTS_AT_ONCE, strict=False)
                for state in self.encoder.states(some, "end" if joined else "start")
            ]
            self.conversations = regroup(states, texts)

    def models(
        self,
        training: Rows,
        starts: Mapping[int, Weights | None],
        same_data: bool = False,
        network: type[Hierarchical] = Hierarchical,
    ) -> dict[int, Hierarchical]:
        """Build a model for each seed in `starts`, new or with that seed's weights.

        They keep the scaling in those weights only if the weights come from the `same_data`.
        Otherwise they learn it from the conversations at `training`.
        """
        models = {}
        for seed, start in starts.items():
            torch.manual_seed(seed)
            models[seed] = network(self.width, self.network, copy.deepcopy(self.encoder))
            models[seed].to(pick_device())
            if start is not None:
                load_learned(models[seed], start)
        first, *others = models.values()
        if not same_data:
            first.standardise([self.conversations[row] for row in training])
        for model in others:
            model.centre.copy_(first.centre)
            model.spread.copy_(first.spread)
        return models


shared_inputs = reuse(Inputs)
