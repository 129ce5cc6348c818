"""Reading a whole text at linear cost: it is cut into pieces, and each is encoded alone.

A piece is a sentence, or part of a long one. The cut is simpler than that of `tokens.sentences`,
so that it also works on text that has lost its capitals, as some corpora have.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import numpy.typing as npt

Vectors = npt.NDArray[np.floating]

BREAK = re.compile(r"\n|(?<=[.!?])\s+(?=[^\s.!?])|(?<=[。！？])")
MOST_WORDS = 40
MOST_CHARACTERS = 400  # For text without spaces.


def cut(text: str, most: int | None = None) -> list[str]:
    """Return the pieces of `text`, or the first `most` of them. There is always at least one."""

    def parts() -> Iterable[str]:
        for sentence in BREAK.split(text):
            words = sentence.split()
            size = -(-len(words) // -(-len(words) // MOST_WORDS)) if words else 1
            for start in range(0, len(words), size):
                part = " ".join(words[start : start + size])
                for first in range(0, len(part), MOST_CHARACTERS):
                    yield part[first : first + MOST_CHARACTERS]

    return list(islice(parts(), most)) or [""]


class Pieces(NamedTuple):
    """The vectors of the pieces of some texts."""

    vectors: Vectors
    """A row for each piece, text after text."""
    counts: npt.NDArray[np.intp]
    """The number of pieces of each text."""

    @classmethod
    def of(cls, pieces: Sequence[Sequence[str]], encode: Callable[[list[str]], Vectors]) -> Self:
        """Encode the `pieces` of each of some texts."""
        counts = np.fromiter(map(len, pieces), np.intp)
        return cls(encode([piece for text in pieces for piece in text]), counts)

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        """Read what `save` wrote."""
        with np.load(folder / f"{name}.npz") as stored:
            return cls(stored["vectors"], stored["counts"])

    @classmethod
    def joined(cls, folder: Path, names: Iterable[str]) -> Self:
        """Read several files that `save` wrote, as one."""
        parts = [cls.load(folder, name) for name in names]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def save(self, folder: Path, name: str) -> None:
        """Write the vectors to a file of this `name` in `folder`."""
        np.savez(folder / f"{name}.npz", vectors=self.vectors, counts=self.counts)

    @property
    def starts(self) -> npt.NDArray[np.intp]:
        """The row of each text's first piece."""
        return np.asarray(self.counts.cumsum() - self.counts)

    def mean(self, values: Vectors | None = None) -> Vectors:
        """Return each text's mean of `values`, which have a row per piece, or of `vectors`."""
        values = self.vectors if values is None else values
        totals = np.add.reduceat(values, self.starts)
        return np.asarray(totals / self.counts[:, None].astype(values.dtype))

    def peak(self, values: Vectors) -> Vectors:
        """Return each text's maximum of `values`, which have a row per piece."""
        return np.asarray(np.maximum.reduceat(values, self.starts))

    def first(self) -> Vectors:
        """Return the vector of each text's first piece."""
        return self.vectors[self.starts]

    def take(self, texts: npt.ArrayLike) -> Pieces:
        """Return the pieces of the texts at these positions."""
        counts = self.counts[np.asarray(texts)]
        shift = self.starts[np.asarray(texts)] - (counts.cumsum() - counts)
        return Pieces(self.vectors[np.repeat(shift, counts) + np.arange(counts.sum())], counts)
