"""Our encoder against plain transformers in fp32, on the ChangeMyView conversations.

`encoding` is every comment once; the peer takes batches of 32 in file order. `prefixes` is the
trained hierarchical model's score after every comment; the peer encodes each prefix's comments
anew, as one batch. Ours starts with an empty cache each time, and its time includes loading the
model, which the peer's does not. Run it in a checkout, after `./reproduce -- derailment`.
"""

import os
import tempfile
from functools import partial

import numpy as np
import pandas as pd
import torch
import transformers
from timing import RUN, say, say_machine, timed
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.models.objective import prefix_scores
from threadlab.derailment.settings import Recipe
from threadlab.derailment.stored import restore
from threadlab.derailment.views import flatten
from threadlab.text.device import pick_device, pick_dtype
from threadlab.text.encoder import Encoder
from threadlab.text.hub import locate
from threadlab.text.settings import EncoderSettings

TEST = RUN / "derailment/cmv_validation"
COMMENTS = 768
CONVERSATIONS = 40
BATCH = 32


class Plain:
    def __init__(self, settings: EncoderSettings) -> None:
        folder, self.limit = locate(settings.name, settings.revision), settings.max_tokens
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        layers = {"num_hidden_layers": settings.layers} if settings.layers else {}
        self.model = AutoModel.from_pretrained(folder, **layers).to(pick_device()).eval()

    @torch.no_grad()
    def batch(self, texts: list[str]) -> Tensor:
        inputs = self.tokenizer(
            texts, padding=True, truncation=True, max_length=self.limit, return_tensors="pt"
        ).to(pick_device())
        mask = inputs["attention_mask"][..., None]
        return ((self.model(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)).cpu()

    def vectors(self, texts: list[str]) -> Tensor:
        return torch.cat([self.batch(texts[n : n + BATCH]) for n in range(0, len(texts), BATCH)])

    def prefixes(self, model: Hierarchical, conversations: list[list[str]]) -> list[float]:
        contexts = (own[: n + 1] for own in conversations for n in range(len(own)))
        return [prefix_scores(model, [self.batch(own)], None)[0][-1] for own in contexts]


def vectors(settings: EncoderSettings, texts: list[str]) -> Tensor:
    with tempfile.TemporaryDirectory() as os.environ["THREADLAB_CACHE"]:
        return Encoder.vectors(settings, texts)


def prefixes(
    settings: EncoderSettings, model: Hierarchical, conversations: list[list[str]]
) -> Tensor:
    found = vectors(settings, flatten(conversations)).split(list(map(len, conversations)))
    return torch.tensor(np.concatenate(prefix_scores(model, found, None)))


if __name__ == "__main__":
    say_machine()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    weights, facts = restore(TEST / "models/hierarchical_full/seed-0-fold-0.safetensors")
    recipe = Recipe(**facts["settings"])
    model = Hierarchical(len(weights["centre"]), recipe.network)
    model.load_state_dict(weights)
    table = pd.read_parquet(TEST / "conversations.parquet")["texts"].map(list)
    texts, some = flatten(list(table))[:COMMENTS], list(table.sample(CONVERSATIONS, random_state=0))
    fast = pick_dtype("auto", pick_device()) == torch.bfloat16
    tolerances = {"fp32": (1e-3, 1e-4)} | ({"bf16": (0.1, 0.02)} if fast else {})
    plain = Plain(recipe.encoder)
    plain.batch(texts[:2])
    peers = {
        "encoding": timed(partial(plain.vectors, texts)),
        "prefixes": timed(lambda: torch.tensor(plain.prefixes(model, some))),
    }
    for precision, allowed in tolerances.items():
        settings = recipe.encoder.model_copy(update={"precision": precision})
        works = partial(vectors, settings, texts), partial(prefixes, settings, model, some)
        for work, name, tolerance in zip(works, peers, allowed, strict=True):
            expected, theirs = peers[name]
            found, ours = timed(work)
            gap = float((found - expected).abs().max())
            say(f"{name}, {precision}", ours, theirs, f"the largest difference is {gap:.1g}")
            assert gap < tolerance
    lengths = [len(own) for own in plain.tokenizer(texts)["input_ids"]]
    filled = np.minimum(lengths, plain.limit).mean() / plain.limit
    print(f"Comments fill {filled:.0%} of the token limit.")
    print(f"The conversations have {np.mean(list(map(len, some))):.1f} comments on average.")
