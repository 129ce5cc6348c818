"""Arrays on disk, by key. The cache is safe to share between jobs and to interrupt."""

import hashlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy.typing as npt
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save

from threadlab.core.writing import write_whole

Array = npt.NDArray[Any]


class TensorCache:
    """A folder of immutable shards, each named by its digest. A damaged shard counts as absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, tensors: dict[str, Array]) -> None:
        """Store `tensors` as one shard."""
        content = save(tensors)
        write_whole(self.folder / f"{hashlib.sha256(content).hexdigest()}.safetensors", content)

    def get(self, keys: Collection[str]) -> dict[str, Array]:
        """Return the arrays that are stored for any of `keys`."""
        wanted = set(keys)
        found: dict[str, Array] = {}
        for shard, held in self._shards():
            if (here := wanted.intersection(held)) and (tensors := self._read(shard)):
                found |= {key: tensors[key] for key in here}
                wanted -= here
        return found

    def held(self) -> set[str]:
        """Return every key, without reading the arrays or checking them."""
        return {key for _, keys in self._shards() for key in keys}

    def _shards(self) -> Iterator[tuple[Path, list[str]]]:
        for shard in sorted(self.folder.glob("*.safetensors")):
            try:
                with safe_open(shard, "np") as header:
                    keys = header.keys()
            except SafetensorError, FileNotFoundError:
                shard.unlink(missing_ok=True)
            else:
                yield shard, keys

    @staticmethod
    def _read(shard: Path) -> dict[str, Array]:
        """Return a shard's arrays; or delete it, and return none, if it is damaged."""
        try:
            content = shard.read_bytes()
        except FileNotFoundError:  # Another job has found it damaged.
            return {}
        if hashlib.sha256(content).hexdigest() != shard.stem:
            shard.unlink(missing_ok=True)
            return {}
        return load(content)
