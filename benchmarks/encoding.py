"""Frozen encoding against sentence-transformers and plain transformers, on whole comments.

All three run the same model with the same token limit, in this process and on the same threads.
sentence-transformers runs `encode` with its defaults, and plain transformers takes padded batches
of 32 in file order. Both compute in fp32. Loading a model is not timed for any of them, and ours
starts with no cached vector. The three take turns, so that a busy machine slows them alike.

    pip install sentence-transformers
    OMP_NUM_THREADS=1 python benchmarks/encoding.py [CORPUS]

The texts are a corpus's first comments. The default corpus is ChangeMyView's; `iac_spans` has
longer ones, which leave the peers less padding to waste time on.
"""

import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

import threadlab
from threadlab.core.places import user_cache_root
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.hub import locate
from threadlab.encoders.int8_network import thread_count
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tensor_cache import Array
from threadlab.registry.parameters import load_settings
from threadlab.running.record import hardware

CORPUS = "cmv_validation"
TURNS = 2
TEXTS_PER_TURN = 128
BATCH = 32
TOLERANCES = {"fp32": 1e-4, "bf16": 0.15, "int8": 0.15}
"""The error that is allowed, as a share of the spread of the exact vectors about their mean."""

Encode = Callable[[list[str]], Array]


def cut(settings: EncoderSettings) -> dict[str, int]:
    return {"num_hidden_layers": settings.layers} if settings.layers else {}


def plain_transformers(settings: EncoderSettings) -> Encode:
    folder = locate(settings.name, settings.revision)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder, **cut(settings)).eval()
    limits = {"padding": True, "truncation": True, "max_length": settings.max_tokens}

    @torch.no_grad()
    def batch(texts: list[str]) -> Array:
        inputs = tokenizer(texts, return_tensors="pt", **limits)
        mask = inputs["attention_mask"][..., None]
        return ((model(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()

    return lambda texts: np.vstack(
        [batch(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
    )


def sentence_transformers(settings: EncoderSettings) -> Encode:
    model = SentenceTransformer(
        settings.name, revision=settings.revision, device="cpu", config_kwargs=cut(settings)
    )
    model.max_seq_length = settings.max_tokens
    return model.encode


def error(found: Array, expected: Array) -> float:
    """Compare directions, since some sentence-transformers models scale vectors to length one."""
    found, expected = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (found, expected))
    return float(np.linalg.norm(found - expected) / np.linalg.norm(expected - expected.mean(0)))


def compare(settings: EncoderSettings, texts: list[str]) -> None:
    ours = FrozenEncoder(settings, user_cache_root())
    peers = {
        "sentence-transformers": sentence_transformers(settings),
        "plain transformers": plain_transformers(settings),
    }
    rivals: dict[str, Encode] = {"ours": ours.vectors, **peers}
    seconds, vectors = Counter[str](), defaultdict(list)
    clock = time.process_time if thread_count() == 1 else time.perf_counter
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, THREADLAB_CACHE=cache):
        for encode in rivals.values():
            encode(["A first call warms each one up."])
        for turn in range(TURNS):
            for name, encode in rivals.items():
                started = clock()
                vectors[name].append(encode(texts[turn * TEXTS_PER_TURN :][:TEXTS_PER_TURN]))
                seconds[name] += clock() - started
    tokens, precision = sum(len(ours.tokenize(text)) for text in texts), ours.settings.precision
    print(
        f"{settings.name}, {settings.layers or 'all'} layers, {precision}: {len(texts)} comments "
        f"fill {tokens / len(texts) / settings.max_tokens:.0%} of {settings.max_tokens} tokens; "
        f"{tokens / seconds['ours']:,.0f} tokens a second"
    )
    for name in peers:
        gap = error(np.vstack(vectors["ours"]), np.vstack(vectors[name]))
        print(
            f"  against {name}: {seconds['ours']:.1f} s and {seconds[name]:.1f} s, "
            f"{seconds[name] / seconds['ours']:.2f} times; the error is {gap:.1%} of the spread"
        )
        if not gap < TOLERANCES[precision]:
            raise SystemExit(f"The vectors differ by more than {TOLERANCES[precision]:.2%}.")


if __name__ == "__main__":
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(f"{hardware()['processor']}, threads: {thread_count()}")
    corpus = threadlab.load_corpus(sys.argv[1] if sys.argv[1:] else CORPUS)
    comments = (
        corpus.items["texts"].explode() if "texts" in corpus.items else corpus.utterances.text
    )
    # Without copies, which only ours would encode once.
    sample = list(comments.drop_duplicates()[: TURNS * TEXTS_PER_TURN])
    study = load_settings().derailment
    for encoder in (study.hierarchical.encoder, study.concatenation.encoder):
        compare(encoder, sample)
