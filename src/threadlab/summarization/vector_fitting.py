"""Word vectors for the study: fitted on forum text, or cut from a user's pretrained file."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.encoders.glove import cooccurrences, fit_glove
from threadlab.encoders.word2vec import commonest, fit_word2vec
from threadlab.encoders.word_vectors import read_vectors
from threadlab.errors import ThreadlabError
from threadlab.summarization.settings import VectorFitting
from threadlab.text.tokens import words


def fit(kind: str, text: Path, settings: VectorFitting, seed: int, vectors: Path) -> None:
    """Job: fit `vectors` of a `kind`, word2vec or GloVe, for the commonest words of `text`."""
    posts = [line.split() for line in text.read_text(encoding="utf-8").splitlines()]
    vocabulary = commonest(posts, settings.vocabulary)
    if kind == "word2vec":
        size, epochs = settings.dimensions, settings.word2vec_epochs
        matrix = fit_word2vec(posts, vocabulary, size, epochs, seed, settings.window)
    else:
        ids = {word: number for number, word in enumerate(vocabulary)}
        numbered = [[ids.get(word, -1) for word in post] for post in posts]
        together = cooccurrences(numbered, len(ids), settings.window)
        matrix = fit_glove(together, settings.dimensions, settings.glove_epochs, seed)
    np.savez(vectors, words=np.array(vocabulary), vectors=matrix)


def cut(kind: str, file: Path, tested: list[Path], vectors: Path) -> None:
    """Job: copy to `vectors` the part of a pretrained `file` that the `tested` corpora use."""
    texts = pd.concat(pd.read_parquet(tables / "sentences.parquet")["text"] for tables in tested)
    by_word = read_vectors(file, kind == "word2vec", dict.fromkeys(words(" ".join(texts))))
    if not by_word:
        raise ThreadlabError(f"{file} has a vector for none of the corpora's words.")
    np.savez(vectors, words=np.array(list(by_word)), vectors=np.stack(list(by_word.values())))
