"""The four networks over word vectors: a BiLSTM, with or without a convolution and features."""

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


def train_network(
    sentences: list[Sentence],
    important: pd.Series[bool],
    fit: Rows,
    validation: Rows,
    convolution: bool,
    settings: NetworkSettings,
    seed: int,
) -> SentenceNetwork:
    """Fit a network, stopping at the least validation loss."""
    torch.manual_seed(seed)
    device, (words, features) = pick_device(), sentences[0]
    model = SentenceNetwork(words.shape[1], len(features), convolution, settings).to(device)
    labels = torch.tensor(important.to_numpy(), dtype=torch.float32, device=device)

    def loss(rows: list[int]) -> Tensor:
        return binary_cross_entropy_with_logits(model([sentences[n] for n in rows]), labels[rows])

    held_out = validation.tolist()
    train(model, fit.tolist(), loss, lambda: -loss(held_out).item(), settings.training, seed)
    return model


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
    seed: int,
    convolution: bool,
    groups: list[str],
    settings: NetworkSettings,
    features: Path,
    vectors: Path,
) -> Scorer:
    """Fit a network that reads the word `vectors`, and the feature `groups`, which may be none."""
    words, table = _read(items, features, vectors, settings.max_words)
    values = scale(columns_of(table, groups), fold.fit) if groups else np.empty((len(items), 0))
    inputs = list(zip(words, torch.tensor(values, dtype=torch.float32), strict=True))
    important = items["important"]
    model = train_network(inputs, important, fold.fit, fold.validation, convolution, settings, seed)
    held_out = chances(model, inputs, fold.validation)
    validation = best_weighted_f1(held_out, important.iloc[fold.validation])
    # With no threshold given, the protocol chooses one on the same validation rows.
    return Scorer(lambda rows: chances(model, inputs, rows), validation=validation)
