"""The network that finds which earlier utterance of a thread each one answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn

from threadlab.derailment.models.network import Conversation, Hierarchical
from threadlab.learning.layers import Linear

NEAREST = 4  # A parent up to this many comments back has an indicator of its distance.
HIDDEN = 32
# The scorer's output and the cosines are multiplied by this. Its few weights would otherwise take
# far more steps to grow than the reader has before it overfits.
GAIN = 4.0
TEXT_FEATURES = 4  # The reader's two cosines, and how far each falls short of the reply's highest.


class Thread(NamedTuple):
    """What the network reads of a thread."""

    utterances: Conversation
    pairs: Tensor
    """The `place_features` of each reply with each earlier utterance, a row for each pair."""


def place_features(speakers: npt.ArrayLike, parents: npt.ArrayLike) -> Tensor:
    """Describe each utterance as the parent of each other, in shape (replies, parents, features).

    The features are of their positions, of who speaks, and of the links among the utterances
    before the reply. None reads any text, or a link of the reply or of a later utterance.
    `speakers` has a number for each utterance, or −1 if unknown, and `parents` a position or −1.
    """
    speaker, link = np.asarray(speakers), np.asarray(parents)
    reply, parent = np.indices((len(speaker), len(speaker)))
    earlier = parent < reply
    same = (speaker[reply] == speaker[parent]) & (speaker[reply] >= 0)
    last_turn = np.where(same & earlier, parent, -1).max(1)[reply]
    next_turn = np.where(same & (parent > reply), parent, len(speaker)).min(1)[parent]
    first_answer = np.where(link[reply] == parent, reply, len(speaker)).min(0)[parent]
    features = [
        *(reply - parent == distance for distance in range(1, NEAREST + 1)),
        np.log1p(np.abs(reply - parent)),
        np.log1p(reply),
        parent == 0,
        same,
        same[reply, 0],
        same[0, parent],
        last_turn >= 0,
        parent > last_turn,
        (parent == last_turn + 1) & (last_turn >= 0),
        next_turn >= reply,
        (link[parent] >= 0) & same[reply, link[parent]],
        first_answer < reply,
        link[parent] == parent - 1,
        link[reply - 1] == reply - 2,
        link[reply - 1] == parent,
    ]
    return torch.tensor(np.stack(features, -1) * earlier[..., None], dtype=torch.float32)


class ParentFinder(nn.Module):
    """Scores parents by their place and, if it has a `reader`, by their text too.

    The text passes only through the reader, which is the part that a forecaster goes on from. What
    the reader adds to the places alone is therefore what pretraining has taught it.
    """

    def __init__(self, features: int, reader: Hierarchical | None) -> None:
        super().__init__()
        inputs = features + (TEXT_FEATURES if reader else 0)
        self.scorer = nn.Sequential(Linear(inputs, HIDDEN), nn.ReLU(), Linear(HIDDEN, 1))
        self.reader = reader

    def forward(self, threads: Sequence[Thread]) -> Tensor:
        """Return logits of shape (threads, replies, parents), with later parents masked out."""
        device, sizes = (
            next(self.parameters()).device,
            [len(thread.utterances) for thread in threads],
        )
        steps = torch.arange(max(sizes), device=device)
        is_reply = steps[:, None] < torch.tensor(sizes, device=device)[:, None, None]
        is_pair = is_reply & (steps < steps[:, None])
        inputs = torch.cat([thread.pairs for thread in threads]).to(device)
        if self.reader:
            cosines = self.reader.similarities([thread.utterances for thread in threads])
            highest = cosines.masked_fill(~is_pair[..., None], -1).amax(2, keepdim=True)
            inputs = torch.cat(
                [inputs, GAIN * torch.cat([cosines, cosines - highest], -1)[is_pair]], -1
            )
        logits: Tensor = GAIN * self.scorer(inputs)[:, 0].float()
        return logits.new_full(is_pair.shape, -1e4).masked_scatter(is_pair, logits)
