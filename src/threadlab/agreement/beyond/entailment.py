"""The input `entailment`: an attention head, trained over a frozen entailment model.

The entailment model reads the quote and the response together.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu

from threadlab.agreement.beyond.problem import soft_labels
from threadlab.agreement.beyond.settings import EntailmentSettings, SoftLabels
from threadlab.agreement.protocol import Agreement
from threadlab.corpora.splits import Rows, inner_folds
from threadlab.encoders.checkpoint import read_config
from threadlab.encoders.device import pick_device
from threadlab.encoders.frozen import FrozenEncoder, Output
from threadlab.encoders.tensor_cache import Array
from threadlab.encoders.tokenizer import Ids
from threadlab.errors import ThreadlabError
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.out_of_fold import out_of_fold
from threadlab.learning.protocol import Decisions
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.training import train

PAIRS_AT_ONCE = 256


def _after_quote(ids: Ids, states: Array) -> Array:
    """Return the states of the response, which follows the second separator, at half size."""
    return states[np.flatnonzero(ids == ids[-1])[1] + 1 :].astype(np.float16)


class CrossEncoder(FrozenEncoder):
    """An encoder that reads a quote and its response as one sequence."""

    def responses(self, quotes: list[str], responses: list[str], quote_tokens: int) -> list[Tensor]:
        """Return the token states of each response, of shape (tokens, width), using the cache.

        Each response is read after the first `quote_tokens` tokens of its quote.
        """
        if read_config(self.settings.name, self.folder).get("type_vocab_size", 0) > 1:
            raise ThreadlabError("The entailment model must be like RoBERTa, with no segment ids.")
        # The layout is that of RoBERTa's sentence pairs: <s> quote </s> </s> response </s>.
        pairs = zip(map(self.tokenize, quotes), map(self.tokenize, responses), strict=True)
        joined = [
            np.concatenate([quote[:-1][: quote_tokens - 1], quote[-1:], quote[-1:], response[1:]])
            for quote, response in pairs
        ]
        return list(map(torch.from_numpy, self.cached(joined, Output("responses", _after_quote))))


class Attention(nn.Module):
    """A head that pools a response's token states, by learned attention and by their mean.

    The attention starts out on the opening tokens. `sample` has token states of shape (tokens,
    width), by whose mean and spread the inputs are standardised.
    """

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
        """Return the logits of agreeing and of disagreeing, of shape (responses, 2)."""
        sizes = [len(state) for state in states]
        tokens = torch.cat(states).to(self.centre).sub_(self.centre).div_(self.spread)
        projected = self.dropout(gelu(self.project(tokens)))
        lengths = torch.tensor(sizes, device=tokens.device)[:, None]
        padding = torch.arange(max(sizes), device=tokens.device) >= lengths
        hidden = projected.new_zeros(*padding.shape, projected.shape[1])
        hidden[~padding] = projected  # The gradient of `pad_sequence` is ten times as slow here.
        logits = self.attend(hidden)[..., 0] + self.places[: hidden.shape[1]]
        attended = (logits.masked_fill(padding, -1e4).softmax(1)[..., None] * hidden).sum(1)
        found: Tensor = self.classify(torch.cat([attended, hidden.sum(1) / lengths], dim=1))
        return found


def fit_head(
    states: list[Tensor],
    targets: Tensor,
    fit: Rows,
    held_out: Rows,
    settings: EntailmentSettings,
    seed: int,
) -> Tensor:
    """Train a head on the rows `fit`, and return every pair's logits, of shape (pairs, 2).

    `targets` has the soft labels, in the same shape. The rows `held_out` choose the best epoch.
    """
    torch.manual_seed(seed)
    sample = torch.cat([states[row] for row in fit[:: max(1, len(fit) // 256)]]).float()
    model = Attention(sample, settings).to(targets.device)

    def loss(_: Attention, rows: list[int]) -> Tensor:
        return binary_cross_entropy_with_logits(model([states[n] for n in rows]), targets[rows])

    def logits(rows: Rows) -> Tensor:
        parts = np.array_split(rows, len(rows) // PAIRS_AT_ONCE + 1)
        return torch.cat([model([states[n] for n in part]) for part in parts])

    def validate(_: Attention) -> float:
        return -float(binary_cross_entropy_with_logits(logits(held_out), targets[held_out]))

    train({seed: model}, fit.tolist(), loss, validate, settings.training)
    with torch.no_grad():
        return logits(np.arange(len(states))).cpu()


class EveryPair(Agreement):
    """A protocol that scores every pair in each fold, to give the candidates an input."""

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        return Decisions(scorer.score(np.arange(len(self.items))))

    def write(self, decisions: pd.DataFrame, path: Path) -> None:
        decisions[["fold", "agree", "disagree"]].to_parquet(path, index=False)


@reuse
def _states(items: pd.DataFrame, settings: EntailmentSettings) -> list[Tensor]:
    quotes, responses = (
        [" ".join(text.split()) for text in items[name]] for name in ("quote", "response")
    )
    return CrossEncoder(settings.encoder).responses(quotes, responses, settings.quote_tokens)


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    settings: EntailmentSettings,
    soft: SoftLabels,
    stacking: StackingSettings,
) -> Scorer:
    """Score each pair for agreement and for disagreement, out of fold on the training side.

    The held-out rows of an inner fold also choose its epoch. That flatters this input a little on
    the inner folds, and not on the test fold.
    """
    labels = soft_labels(items, soft.band, soft.softness)
    targets = torch.tensor(labels.to_numpy(np.float32), device=pick_device())
    states, start = _states(items, settings), fold.splits.seed
    inner = inner_folds(items, fold.train, stacking.inner_folds, start)
    fits = [
        fit_head(states, targets, *sides, settings, start + number).sigmoid().numpy()
        for number, sides in enumerate(inner)
    ]
    scores = pd.DataFrame(out_of_fold(fits, inner), columns=labels.columns)
    return Scorer(lambda rows: scores.iloc[rows], out_of_fold=True)
