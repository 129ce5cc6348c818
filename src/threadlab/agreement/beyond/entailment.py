"""Quote and response read together by a frozen entailment model, under a trained attention head."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu
from torch.nn.utils.rnn import pad_sequence

from threadlab.agreement.beyond.problem import soft_labels, study_folds
from threadlab.agreement.beyond.settings import EntailmentSettings
from threadlab.core.progress import progress
from threadlab.core.writing import write_whole
from threadlab.corpora.splits import Rows, inner_folds
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.training import fit
from threadlab.text.encoder import Encoder

PAIRS_AT_ONCE = 256


class CrossEncoder(Encoder):
    def responses(self, quotes: list[str], responses: list[str], quote_tokens: int) -> list[Tensor]:
        """The state of each token of each response, given the start of its quote. Cached."""
        if self.embeddings.token_type_embeddings.num_embeddings > 1:
            raise ThreadlabError("The entailment model must be like RoBERTa, with no segment ids.")
        premises = (
            torch.cat([own[:-1][: quote_tokens - 1], own[-1:]])
            for own in self._tokenize(quotes, "start")
        )
        # Like RoBERTa's own pairs: <s> quote </s> </s> response </s>.
        joined = [
            torch.cat([quote, quote[-1:], response[1:]])
            for quote, response in zip(premises, self._tokenize(responses, "start"), strict=True)
        ]

        def read(batch: list[Tensor]) -> list[Tensor]:
            starts = [int((ids == ids[-1]).nonzero()[1]) + 1 for ids in batch]
            hidden = self._run(batch, 0, len(self.layers))
            return [own[start:].half() for own, start in zip(hidden, starts, strict=True)]

        return self._cached(f"responses-{len(self.layers)}", joined, joined, read)


class Attention(nn.Module):
    """Pools tokens by learned attention, which starts out on the opening, and by their mean."""

    centre: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor, settings: EntailmentSettings) -> None:
        super().__init__()
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("spread", sample.std(0).clamp_min(1e-3))
        self.project = nn.Linear(sample.shape[1], settings.width)
        self.dropout = nn.Dropout(settings.dropout)
        self.attend = nn.Linear(settings.width, 1)
        self.places = nn.Parameter(-torch.linspace(0, 4, settings.encoder.max_tokens))
        self.classify = nn.Linear(2 * settings.width, 2)

    def forward(self, states: list[Tensor]) -> Tensor:
        sizes = [len(own) for own in states]
        tokens = (torch.cat(states).to(self.centre) - self.centre) / self.spread
        hidden = pad_sequence(list(self.dropout(gelu(self.project(tokens))).split(sizes)), True)
        lengths = torch.tensor(sizes, device=hidden.device)[:, None]
        padding = torch.arange(hidden.shape[1], device=hidden.device) >= lengths
        logits = self.attend(hidden)[..., 0] + self.places[: hidden.shape[1]]
        attended = (logits.masked_fill(padding, -1e4).softmax(1)[..., None] * hidden).sum(1)
        found: Tensor = self.classify(torch.cat([attended, hidden.sum(1) / lengths], dim=1))
        return found


def fit_head(
    states: list[Tensor],
    targets: Tensor,
    train: Rows,
    held_out: Rows,
    settings: EntailmentSettings,
    seed: int,
) -> Tensor:
    """Every pair's logits, from a head that is trained on `train` and stopped on `held_out`."""
    torch.manual_seed(seed)
    sample = torch.cat([states[row] for row in train[:: max(1, len(train) // 256)]]).float()
    model = Attention(sample, settings).to(targets.device)

    def loss(rows: list[int]) -> Tensor:
        return binary_cross_entropy_with_logits(model([states[n] for n in rows]), targets[rows])

    def logits(rows: Rows) -> Tensor:
        parts = np.array_split(rows, len(rows) // PAIRS_AT_ONCE + 1)
        return torch.cat([model([states[n] for n in part]) for part in parts])

    def validate() -> float:
        return -float(binary_cross_entropy_with_logits(logits(held_out), targets[held_out]))

    fit(model, train.tolist(), loss, validate, settings.training, seed)
    with torch.no_grad():
        return logits(np.arange(len(states))).cpu()


def run(
    pairs: Path,
    settings: EntailmentSettings,
    band: float,
    softness: float,
    stacking: StackingSettings,
    seed: int,
    scratch: Path,
    scores: Path,
) -> None:
    """Job: by fold, each pair's two scores.

    As a member's are, they are out of fold in training. The held-out rows also choose the epoch,
    which flatters this input a little on the inner folds, and not on the test fold.
    """
    table = pd.read_parquet(pairs)
    texts = ([" ".join(text.split()) for text in table[name]] for name in ("quote", "response"))
    encoder = CrossEncoder(settings.encoder)
    states = encoder.responses(next(texts), next(texts), settings.quote_tokens)
    targets = torch.tensor(soft_labels(table, band, softness).to_numpy(np.float32))
    by_fold = {}
    for fold, train, _ in progress(list(study_folds(table)), "folds"):
        if not (finished := scratch / f"{fold}.npy").exists():
            inner = inner_folds(table, train, stacking.inner_folds, seed)
            fits = [
                fit_head(states, targets.to(encoder.device), *own, settings, seed + n).sigmoid()
                for n, own in enumerate(inner)
            ]
            found = torch.stack(fits).mean(0)
            for own, (_, held_out) in zip(fits, inner, strict=True):
                found[held_out] = own[held_out]
            np.save(content := io.BytesIO(), found.numpy())
            write_whole(finished, content.getvalue())
        by_fold[str(fold)] = np.load(finished)
    np.savez(scores, allow_pickle=False, **by_fold)
