"""Reading a hierarchical model's inputs and building it, with a frozen or a trained encoder."""

import copy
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
            states = self.encoder.states(flatten(texts), "end" if joined else "start")
            self.conversations = regroup(states, texts)

    def model(
        self,
        training: Rows,
        start: Weights | None = None,
        same_data: bool = False,
        network: type[Hierarchical] = Hierarchical,
    ) -> Hierarchical:
        """Build a model for the conversations at `training`, new or with the weights `start`.

        It keeps the scaling in `start` only if those weights come from the `same_data`.
        """
        model = network(self.width, self.network, copy.deepcopy(self.encoder)).to(pick_device())
        if start is not None:
            load_learned(model, start)
        if not same_data:
            model.standardise([self.conversations[row] for row in training])
        return model


shared_inputs = reuse(Inputs)
