"""The four networks over word vectors: a BiLSTM, with or without a convolution and features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from threadlab.corpora.splits import Rows
from threadlab.encoders.device import pick_device
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.training import train
from threadlab.summarization.models.inputs import Matrix, WordVectors, columns_of, scale
from threadlab.summarization.models.network import Sentence, SentenceNetwork
from threadlab.summarization.selection import best_weighted_f1
from threadlab.summarization.settings import NetworkSettings

SENTENCES_AT_ONCE = 256


def train_networks(
    sentences: list[Sentence],
    important: pd.Series[bool],
    fit: Rows,
    validation: Rows,
    convolution: bool,
    settings: NetworkSettings,
    seeds: Sequence[int],
) -> list[SentenceNetwork]:
    """Fit a network for each seed, stopping at its least validation loss."""
    device, (words, features), models = pick_device(), sentences[0], {}
    for seed in seeds:
        torch.manual_seed(seed)
        models[seed] = SentenceNetwork(words.shape[1], len(features), convolution, settings)
        models[seed].to(device)
    labels = torch.tensor(important.to_numpy(), dtype=torch.float32, device=device)

    def loss(network: SentenceNetwork, rows: list[int]) -> Tensor:
        return binary_cross_entropy_with_logits(network([sentences[n] for n in rows]), labels[rows])

    def validate(model: SentenceNetwork) -> float:
        return -loss(model, validation.tolist()).item()

    sizes = [len(sentences[row][0]) for row in fit]
    train(models, fit.tolist(), loss, validate, settings.training, sizes=sizes)
    return list(models.values())


@torch.no_grad()
def chances(model: SentenceNetwork, sentences: list[Sentence], rows: Rows) -> Matrix:
    """The probability that each of the sentences at `rows` is important."""
    batches = np.split(rows, range(SENTENCES_AT_ONCE, len(rows), SENTENCES_AT_ONCE))
    logits = torch.cat([model([sentences[row] for row in batch]) for batch in batches])
    return logits.double().sigmoid().cpu().numpy()


@reuse
def _read(
    items: pd.DataFrame, features: Path, vectors: Path, max_words: int
) -> tuple[list[Tensor], pd.DataFrame]:
    """Return the word vectors of each of the `items` as the table `features` words it, and that."""
    known, table = WordVectors(vectors), pd.read_parquet(features)
    words = [torch.tensor(known.matrix[known.lookup(text)[:max_words]]) for text in table["text"]]
    return words, table


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seeds: Sequence[int],
    convolution: bool,
    groups: list[str],
    settings: NetworkSettings,
    features: Path,
    vectors: Path,
) -> list[Scorer]:
    """Fit networks that read the word `vectors`, and the feature `groups`, which may be none."""
    words, table = _read(items, features, vectors, settings.max_words)
    values = scale(columns_of(table, groups), fold.fit) if groups else np.empty((len(items), 0))
    inputs = list(zip(words, torch.tensor(values, dtype=torch.float32), strict=True))
    important = items["important"]

    def scorer(model: SentenceNetwork) -> Scorer:
        held_out = chances(model, inputs, fold.validation)
        validation = best_weighted_f1(held_out, important.iloc[fold.validation])
        # With no threshold given, the protocol chooses one on the same validation rows.
        return Scorer(lambda rows: chances(model, inputs, rows), validation=validation)

    sides = fold.fit, fold.validation
    return list(
        map(scorer, train_networks(inputs, important, *sides, convolution, settings, seeds))
    )
