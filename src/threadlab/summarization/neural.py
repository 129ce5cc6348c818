"""The four networks, over seeds and folds."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from threadlab.core.progress import progress
from threadlab.core.writing import write_whole
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, cross_validation, hold_out
from threadlab.learning.predictions import write_predictions
from threadlab.learning.threshold import objective_at, weighted_f1
from threadlab.learning.training import fit
from threadlab.summarization.inputs import Matrix, WordVectors, columns_of, scale
from threadlab.summarization.network import Sentence, SentenceNetwork
from threadlab.summarization.plan import NETWORKS, with_vectors
from threadlab.summarization.sentences import predicted, read_sentences
from threadlab.summarization.settings import NetworkSettings
from threadlab.text.device import pick_device

SENTENCES_AT_ONCE = 256


def train_network(
    sentences: list[Sentence],
    important: "pd.Series[bool]",
    train: Rows,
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
    fit(model, train.tolist(), loss, lambda: -loss(held_out).item(), settings.training, seed)
    return model


@torch.no_grad()
def chances(model: SentenceNetwork, sentences: list[Sentence], rows: Rows) -> Matrix:
    batches = np.split(rows, range(SENTENCES_AT_ONCE, len(rows), SENTENCES_AT_ONCE))
    logits = torch.cat([model([sentences[row] for row in batch]) for batch in batches])
    return logits.double().sigmoid().cpu().numpy()


def run(
    tables: Path,
    features: Path,
    vectors: Path,
    groups: list[str],
    settings: NetworkSettings,
    splits: SplitSettings,
    scratch: Path,
    predictions: Path,
) -> None:
    """Job: every network on one corpus, with one kind of word vectors."""
    table, known = read_sentences(tables), WordVectors(vectors)
    columns, important = columns_of(pd.read_parquet(features), groups), table["important"]
    words = [
        torch.tensor(known.matrix[known.lookup(t)[: settings.max_words]]) for t in table["text"]
    ]
    parts = []
    fits = list(product(cross_validation(table, splits), NETWORKS, range(settings.seeds)))
    for (fold, train, test), name, seed in progress(fits, "fits"):
        finished = scratch / f"{name}-{seed}-{fold}.parquet"
        if not finished.exists():
            rows, validation = hold_out(table, train, splits)
            values = torch.tensor(scale(columns, rows), dtype=torch.float32)
            cnn, with_features = NETWORKS[name]
            inputs = list(zip(words, values if with_features else values[:, :0], strict=True))
            model = train_network(inputs, important, rows, validation, cnn, settings, seed)
            held_out, scores = chances(model, inputs, validation), chances(model, inputs, test)
            [reached] = objective_at(held_out, important.iloc[validation], [0.5], weighted_f1)
            named = {"model": with_vectors(name, vectors.stem), "seed": seed, "fold": fold}
            own = predicted(table.iloc[test], scores, scores > 0.5, validation=reached, **named)
            write_whole(finished, own.to_parquet())
        parts.append(pd.read_parquet(finished))
    write_predictions(parts, "summarization", predictions)
