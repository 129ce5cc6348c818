"""Quote and response read together, by a frozen cross-encoder that was trained on entailment."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from threadlab.stacking.settings import EntailmentSettings
from threadlab.text.encoder import Encoder


class CrossEncoder(Encoder):
    def pairs(self, quotes: list[str], responses: list[str], quote_tokens: int) -> Tensor:
        """For each pair, the first token's vector and the response's mean vector, cached."""
        cut = self._tokenize(responses, "start")
        self.max_tokens, kept = quote_tokens, self.max_tokens
        premises = self._tokenize(quotes, "start")
        self.max_tokens = kept
        # Like RoBERTa's own pairs: <s> quote </s> </s> response </s>.
        joined = [torch.cat([q, q[-1:], r[1:]]) for q, r in zip(premises, cut, strict=True)]

        def pool(batch: list[Tensor]) -> list[Tensor]:
            starts = [int((ids == ids[-1]).nonzero()[1]) + 1 for ids in batch]
            hidden = self._run(batch, 0, len(self.layers))
            return [torch.cat([h[0], h[n:].mean(0)]) for h, n in zip(hidden, starts, strict=True)]

        return torch.stack(self._cached(f"pairs-{len(self.layers)}", joined, joined, pool))


def encode(pairs: Path, settings: EntailmentSettings, vectors: Path) -> None:
    """Job."""
    table = pd.read_parquet(pairs, columns=["quote", "response"]).map(lambda t: " ".join(t.split()))
    encoder = CrossEncoder(settings.encoder)
    found = encoder.pairs(list(table["quote"]), list(table["response"]), settings.quote_tokens)
    np.save(vectors, found.numpy())
