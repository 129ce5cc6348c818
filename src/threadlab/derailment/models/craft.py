"""CRAFT, after Chang and Danescu-Niculescu-Mizil (2019): a GRU over words, a GRU over utterances.

Its word vectors are word2vec's, fitted on unlabelled text and then frozen: a thousand labelled
conversations are too few to train them. It is pretrained to generate each next comment of
unlabelled threads, and then learns to classify.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding
from torch.nn.utils.rnn import pad_sequence

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import hold_out
from threadlab.derailment.models.neural import train_forecaster
from threadlab.derailment.settings import CraftNetwork, CraftSettings
from threadlab.derailment.stored import restore, store
from threadlab.derailment.views import flatten
from threadlab.encoders.device import pick_device
from threadlab.encoders.word2vec import commonest, fit_word2vec
from threadlab.learning.layers import GRU, Dropout
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import train
from threadlab.text import tokens

Conversation = list[Tensor]
PADDING, UNKNOWN, BOUNDARY = range(3)
FIRST_WORD = 3
WORDS_GENERATED = 2000  # The decoder writes rarer words as unknown, since its softmax is the cost.


class Craft(nn.Module):
    """The CRAFT network, over the vocabulary `words`."""

    vectors: Tensor

    def __init__(self, words: list[str], settings: CraftNetwork) -> None:
        super().__init__()
        self.ids = {word: number for number, word in enumerate(words, start=FIRST_WORD)}
        self.max_tokens = settings.max_tokens
        size, width = FIRST_WORD + len(words), settings.width
        self.register_buffer("vectors", torch.zeros(size, settings.dimensions))
        self.dropout = Dropout(settings.dropout)
        self.utterance = GRU(settings.dimensions, width, batch_first=True)
        self.norm = nn.LayerNorm(width)
        self.context = GRU(width, width, batch_first=True)
        self.decoder = GRU(settings.dimensions, width, batch_first=True)
        self.next_word = nn.Linear(width, min(size, WORDS_GENERATED))
        self.head = nn.Linear(width, 1)
        nn.init.zeros_(self.head.weight)

    def read(self, texts: Sequence[str]) -> Conversation:
        """Return the ids of each text's first `max_tokens` words, followed by an end mark."""
        openings = (tokens.words(text)[: self.max_tokens] for text in texts)
        return [
            torch.tensor([*(self.ids.get(word, UNKNOWN) for word in words), BOUNDARY])
            for words in openings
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
        hidden, _ = self.decoder(embedding(shifted, self.vectors), before[None].contiguous())
        written = target != PADDING
        target = target.masked_fill(target >= WORDS_GENERATED, UNKNOWN)
        return cross_entropy(self.next_word(hidden[written]), target[written])

    def _pad(self, utterances: list[Tensor]) -> Tensor:
        return pad_sequence(utterances, batch_first=True).to(self.vectors.device)

    def _encode(self, utterances: list[Tensor]) -> Tensor:
        """Return the mean of the word-level GRU's states over each utterance."""
        ids = self._pad(utterances)
        hidden: Tensor = self.utterance(self.dropout(embedding(ids, self.vectors)))[0]
        written = (ids != PADDING)[..., None]
        return (hidden * written).sum(1) / written.sum(1)

    def _contexts(self, conversations: Sequence[Conversation]) -> Tensor:
        vectors = self.norm(self._encode(flatten(conversations)))
        sizes = [len(conversation) for conversation in conversations]
        contexts: Tensor = self.context(pad_sequence(vectors.split(sizes), batch_first=True))[0]
        return contexts


def pretrain(
    items: Path,
    network: CraftNetwork,
    training: TrainingSettings,
    splits: SplitSettings,
    scratch: Path,
    pretrained: Path,
    forum: Path | None = None,
) -> None:
    """Job: pretrain CRAFT on the training part of `items`, and write it to `pretrained`.

    The word vectors also learn from the text `forum`, which has a post on each line. The file holds
    the vocabulary too, and all seeds start from it.
    """
    table = pd.read_parquet(items)
    usable = (table["part"] == "train") & (table["texts"].map(len) > 1)
    rows, validation = hold_out(table, np.flatnonzero(usable), splits)
    comments = list(map(tokens.words, flatten(list(table["texts"].iloc[rows]))))
    comments += map(str.split, forum.read_text(encoding="utf-8").splitlines()) if forum else []
    words = commonest(comments, network.vocabulary)
    vectors = fit_word2vec(
        comments, words, network.dimensions, network.word2vec_epochs, splits.seed
    )
    vectors -= vectors.mean(axis=0)
    torch.manual_seed(splits.seed)
    model = Craft(words, network)
    model.vectors[FIRST_WORD:] = torch.tensor(vectors / vectors.std())
    model.to(pick_device())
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
    on_prefixes: bool,
    pretrained: Path,
    checkpoint: Path | None = None,
) -> Scorer:
    """Train the `pretrained` network to classify whole contexts or, `on_prefixes`, every prefix."""
    weights, facts = restore(pretrained)
    words = facts["words"]
    inputs = _read(items, words, settings.network)
    torch.manual_seed(seed)
    model = Craft(words, settings.network)
    model.load_state_dict(weights)
    model.to(pick_device())
    derails, alpha = items["derails"], 0.0 if on_prefixes else None
    return train_forecaster(
        model, inputs, derails, fold, seed, settings, checkpoint, alpha, words=words
    )
