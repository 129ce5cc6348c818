"""Word vectors from a word2vec or GloVe file, in text or binary form."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import numpy.typing as npt
from gensim.models import KeyedVectors

from threadlab.errors import ThreadlabError


def read_vectors(
    path: Path, header: bool, wanted: Collection[str]
) -> dict[str, npt.NDArray[np.float32]]:
    """The vectors of the `wanted` words. word2vec's files have a `header` line; GloVe's do not."""
    try:
        if header:
            stored = KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes)
            return {word: stored[word] for word in wanted if word in stored}
        # Some of GloVe's keys hold spaces, which gensim cannot read.
        with path.open(encoding="utf-8") as lines:
            size = len(next(lines).split()) - 1
            lines.seek(0)
            rows = (line.rstrip().rsplit(" ", size) for line in lines)
            found = {word: np.array(values, np.float32) for word, *values in rows if word in wanted}
        if size < 2 or any(len(vector) != size for vector in found.values()):
            raise ValueError("its lines differ in length")
        return found
    except (ValueError, EOFError, StopIteration) as error:
        kind = "word2vec" if header else "GloVe"
        raise ThreadlabError(f"{path} is not a file of {kind} vectors: {error}") from error
