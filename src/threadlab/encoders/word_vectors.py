"""Word vectors from a word2vec or GloVe file, in text or binary form."""

import io
import lzma
import zlib
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import numpy.typing as npt
from smart_open import open as open_unpacked

from threadlab.errors import ThreadlabError

type Vector = npt.NDArray[np.float32]


def read_vectors(path: Path, header: bool, wanted: Collection[str]) -> dict[str, Vector]:
    """The vectors of the `wanted` words. word2vec's files have a `header` line; GloVe's do not.

    The file may be compressed. Of a word that it repeats, the first vector counts.
    """
    words, found, count = {word.encode(): word for word in wanted}, dict[str, Vector](), 0
    binary = header and ".bin" in path.suffixes
    try:
        with open_unpacked(path, "rb") as file:
            if header:
                stated, size = map(int, file.readline().split())
                records = _binary(file, size) if binary else _lines(file, size)
            else:
                first = file.readline()
                stated, size = None, len(first.split()) - 1
                records = _lines(chain([first], file), size)
            if size < 2:
                raise ValueError("its first line gives no vector")
            for word, values in records:
                count += 1
                if word in words and words[word] not in found:
                    found[words[word]] = np.array(values, np.float32)
        if stated not in (None, count):
            raise ValueError(f"it has {count} words, and its first line says {stated}")
        return found
    except (ValueError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        kind = "word2vec" if header else "GloVe"
        raise ThreadlabError(f"{path} is not a file of {kind} vectors: {error}") from error


def _lines(lines: Iterator[bytes], size: int) -> Iterator[tuple[bytes, list[bytes]]]:
    """Yield each line's word, which in GloVe's files may hold spaces, and its `size` numbers."""
    for line in filter(None, map(bytes.rstrip, lines)):
        word, *values = line.rsplit(b" ", size)
        if len(values) != size:
            raise ValueError("its lines differ in length")
        yield word, values


def _binary(file: io.BufferedIOBase, size: int) -> Iterator[tuple[bytes, Vector]]:
    """Yield each word, which ends at a space, and the `size` 32-bit numbers that follow it."""
    content, width = b"", 4 * size
    while chunk := file.read(1 << 20):
        content, start = content + chunk, 0
        while 0 <= (space := content.find(b" ", start)) < len(content) - width:
            yield content[start:space].lstrip(b"\n"), np.frombuffer(content, "<f4", size, space + 1)
            start = space + 1 + width
        content = content[start:]
