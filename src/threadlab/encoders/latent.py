"""A latent space for sentence similarity, in place of Guo and Diab's."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import numpy.typing as npt
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from threadlab.text.tokens import content_words

Matrix = npt.NDArray[np.float32]


class LatentSpace:
    """Word directions from latent semantic analysis, each as long as the word is rare.

    A word that the space has not seen gets a fixed random direction, so that it still matches
    itself. An empty space therefore measures plain word overlap.
    """

    def __init__(self, vocabulary: Sequence[str] = (), vectors: Matrix | None = None) -> None:
        self.vocabulary = vocabulary
        self.vectors = np.empty((0, 256), np.float32) if vectors is None else vectors
        self._by_word = dict(zip(vocabulary, self.vectors, strict=True))
        self._rarest = float(np.linalg.norm(self.vectors, axis=1).max(initial=1.0))

    @classmethod
    def fit(cls, texts: Iterable[str], dimensions: int) -> Self:
        weighting = TfidfVectorizer(analyzer=content_words, min_df=3, sublinear_tf=True)
        matrix = weighting.fit_transform(texts)
        svd = TruncatedSVD(min(dimensions, min(matrix.shape) - 1), random_state=0).fit(matrix)
        vectors = normalize(svd.components_.T) * weighting.idf_[:, None]
        return cls(list(weighting.get_feature_names_out()), vectors.astype(np.float32))

    def save(self, path: Path) -> None:
        np.savez(path, vocabulary=np.array(self.vocabulary, dtype=str), vectors=self.vectors)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["vocabulary"].tolist(), stored["vectors"])

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A unit vector per text; zero for a text with no content word."""
        sums = np.zeros((len(texts), self.vectors.shape[1]), np.float32)
        for row, text in zip(sums, texts, strict=True):
            for word in content_words(text):
                row += self._vector(word)
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9))

    def _vector(self, word: str) -> Matrix:
        if word not in self._by_word:
            size = self.vectors.shape[1]
            bits = np.frombuffer(hashlib.shake_128(word.encode()).digest(size), np.uint8) & 1
            self._by_word[word] = (bits.astype(np.float32) * 2 - 1) * self._rarest / size**0.5
        return np.asarray(self._by_word[word])
