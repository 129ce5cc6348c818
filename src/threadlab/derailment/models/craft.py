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

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import hold_out
from threadlab.derailment.models.neural import train_forecasters
from threadlab.derailment.settings import CraftNetwork, CraftSettings
from threadlab.derailment.stored import restore, store
from threadlab.derailment.views import flatten
from threadlab.encoders.device import pick_device
from threadlab.encoders.word2vec import commonest, fit_word2vec
from threadlab.learning.layers import Dropout, Sequences
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.recurrent import GRU
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import train
from threadlab.text import tokens

Conversation = list[Tensor]
UNKNOWN, BOUNDARY, FIRST_WORD = 1, 2, 3  # The id 0 is not used.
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
        self.utterance = GRU(settings.dimensions, width)
        self.norm = nn.LayerNorm(width)
        self.context = GRU(width, width)
        self.decoder = GRU(settings.dimensions, width)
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
        contexts, threads = self._contexts(conversations)
        return threads.pad(self.head(self.dropout(contexts)))

    def generation_loss(self, conversations: Sequence[Conversation]) -> Tensor:
        """Return the mean cross-entropy per word of each comment, given the comments before it."""
        before, _ = self._contexts([conversation[:-1] for conversation in conversations])
        target, replies = self._packed(
            flatten([conversation[1:] for conversation in conversations])
        )
        # Each comment ends in the boundary, which then stands before the next one's first word.
        hidden = self.decoder(embedding(target.roll(1), self.vectors), replies, before)
        target = target.masked_fill(target >= WORDS_GENERATED, UNKNOWN)
        return cross_entropy(self.next_word(hidden), target)

    def _packed(self, utterances: list[Tensor]) -> tuple[Tensor, Sequences]:
        device = self.vectors.device
        return torch.cat(utterances).to(device), Sequences(list(map(len, utterances)), device)

    def _contexts(self, conversations: Sequence[Conversation]) -> tuple[Tensor, Sequences]:
        """Return the state after each utterance, whose vector is the mean of its words' states."""
        ids, utterances = self._packed(flatten(conversations))
        hidden = self.utterance(self.dropout(embedding(ids, self.vectors)), utterances)
        threads = Sequences(list(map(len, conversations)), ids.device)
        return self.context(self.norm(utterances.reduce(hidden, "mean")), threads), threads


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

    def validate(model: Craft) -> float:
        size = training.batch_size
        batches = (held_out[start : start + size] for start in range(0, len(held_out), size))
        return -sum(model.generation_loss(batch).item() for batch in batches)

    checkpoint = scratch / "checkpoint"
    train({splits.seed: model}, examples, Craft.generation_loss, validate, training, checkpoint)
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
    model = Craft(words, settings.network)
    model.load_state_dict(weights)
    model.to(pick_device())
    derails, alpha = items["derails"], 0.0 if on_prefixes else None
    # A batch has thousands of words, so CRAFT would gain nothing from training its seeds as one.
    [scorer] = train_forecasters(
        {seed: model}, inputs, derails, fold, settings, checkpoint, alpha, words=words
    )
    return scorer
