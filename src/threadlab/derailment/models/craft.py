"""CRAFT, after Chang and Danescu-Niculescu-Mizil (2019): a GRU over words, a GRU over utterances.

It is pretrained to generate each next comment, and then learns to classify the whole context.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import hold_out
from threadlab.derailment.models.neural import train_forecaster
from threadlab.derailment.settings import CraftNetwork, CraftSettings
from threadlab.derailment.stored import restore, store
from threadlab.derailment.views import flatten
from threadlab.learning.dropout import Dropout
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import train
from threadlab.text.device import pick_device

Conversation = list[Tensor]
PADDING, UNKNOWN, BOUNDARY = range(3)
TOKEN = re.compile(r"\w+|[^\w\s]")


class Craft(nn.Module):
    """The CRAFT network, over the vocabulary `words`."""

    def __init__(self, words: list[str], settings: CraftNetwork) -> None:
        super().__init__()
        self.ids = {word: number for number, word in enumerate(words, start=BOUNDARY + 1)}
        self.max_tokens = settings.max_tokens
        size, width = len(words) + BOUNDARY + 1, settings.width
        self.embed = nn.Embedding(size, width, padding_idx=PADDING)
        self.dropout = Dropout(settings.dropout)
        self.utterance = nn.GRU(width, width, batch_first=True)
        self.context = nn.GRU(width, width, batch_first=True)
        self.decoder = nn.GRU(width, width, batch_first=True)
        self.next_word = nn.Linear(width, size)
        self.head = nn.Sequential(nn.Linear(width, width), nn.LeakyReLU(), nn.Linear(width, 1))

    def read(self, texts: Sequence[str]) -> Conversation:
        """Return the ids of each text's first `max_tokens` tokens, followed by an end mark."""
        tokens = (TOKEN.findall(text.lower())[: self.max_tokens] for text in texts)
        return [
            torch.tensor([*(self.ids.get(t, UNKNOWN) for t in words), BOUNDARY]) for words in tokens
        ]

    def forward(self, conversations: Sequence[Conversation]) -> Tensor:
        """Return the logits of derailing, padded to the shape (conversations, prefixes, 1)."""
        logits: Tensor = self.head(self.dropout(self._contexts(conversations)))
        return logits

    def generation_loss(self, conversations: Sequence[Conversation]) -> Tensor:
        """Return the mean cross-entropy per word of each comment, given the comments before it."""
        contexts = self._contexts([conversation[:-1] for conversation in conversations])
        before = torch.cat(
            [contexts[n, : len(conversation) - 1] for n, conversation in enumerate(conversations)]
        )
        target = self._pad(flatten([conversation[1:] for conversation in conversations]))
        shifted = nn.functional.pad(target[:, :-1], (1, 0), value=BOUNDARY)
        hidden, _ = self.decoder(self.embed(shifted), before[None].float().contiguous())
        written = target != PADDING
        return cross_entropy(self.next_word(hidden[written]), target[written])

    def _pad(self, utterances: list[Tensor]) -> Tensor:
        return pad_sequence(utterances, batch_first=True).to(self.embed.weight.device)

    def _contexts(self, conversations: Sequence[Conversation]) -> Tensor:
        ids = self._pad(flatten(conversations))
        hidden, _ = self.utterance(self.dropout(self.embed(ids)))
        written = (ids != PADDING)[..., None]
        vectors = (hidden * written).sum(1) / written.sum(1)
        sizes = [len(conversation) for conversation in conversations]
        contexts: Tensor = self.context(pad_sequence(list(vectors.split(sizes)), True))[0]
        return contexts


def pretrain(
    items: Path,
    network: CraftNetwork,
    training: TrainingSettings,
    splits: SplitSettings,
    scratch: Path,
    pretrained: Path,
) -> None:
    """Job: pretrain CRAFT on the training part of `items`, and write it to `pretrained`.

    The file holds the vocabulary too, and all seeds start from it.
    """
    table = pd.read_parquet(items)
    usable = (table["part"] == "train") & (table["texts"].map(len) > 1)
    rows, validation = hold_out(table, np.flatnonzero(usable), splits)
    counts = Counter(TOKEN.findall(" ".join(flatten(list(table["texts"].iloc[rows]))).lower()))
    words = [word for word, _ in counts.most_common(network.vocabulary)]
    torch.manual_seed(splits.seed)
    model = Craft(words, network).to(pick_device())
    examples, held_out = (
        [model.read(t) for t in table["texts"].iloc[r]] for r in (rows, validation)
    )

    def validate() -> float:
        size = training.batch_size
        batches = (held_out[start : start + size] for start in range(0, len(held_out), size))
        return -sum(model.generation_loss(batch).item() for batch in batches)

    checkpoint = scratch / "checkpoint"
    train(model, examples, model.generation_loss, validate, training, splits.seed, checkpoint)
    store(pretrained, model, settings=network.model_dump(), words=words)


@reuse
def _read(items: pd.DataFrame, words: list[str], network: CraftNetwork) -> list[Conversation]:
    return list(map(Craft(words, network).read, items["texts"]))


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    settings: CraftSettings,
    pretrained: Path,
    checkpoint: Path | None = None,
) -> Scorer:
    """Give the `pretrained` network a new head, and train it to classify whole conversations."""
    weights, facts = restore(pretrained)
    words = facts["words"]
    inputs = _read(items, words, settings.network)
    torch.manual_seed(seed)
    model = Craft(words, settings.network)
    body = {name: value for name, value in weights.items() if not name.startswith("head.")}
    model.load_state_dict(body, strict=False)
    model.to(pick_device())
    derails = items["derails"]
    return train_forecaster(model, inputs, derails, fold, seed, settings, checkpoint, words=words)
