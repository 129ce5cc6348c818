"""A cache of tensors on disk, by key. Jobs can safely share it, and be interrupted."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from torch import Tensor

from threadlab.core.writing import write_whole


class TensorCache:
    """A folder of immutable shards, each named by its digest. A damaged shard counts as absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, tensors: dict[str, Tensor]) -> None:
        """Store `tensors`, by key, as one new shard."""
        content = save(tensors)
        write_whole(self.folder / f"{hashlib.sha256(content).hexdigest()}.safetensors", content)

    def get(self, keys: Collection[str]) -> dict[str, Tensor]:
        """Return the stored tensors for those of `keys` that the cache has."""
        wanted = set(keys)
        found: dict[str, Tensor] = {}
        for shard in sorted(self.folder.glob("*.safetensors")):
            try:
                with safe_open(shard, "pt") as header:
                    here = wanted.intersection(header.keys())
                if here:
                    tensors = self._read(shard)
                    found |= {key: tensors[key] for key in here}
                    wanted -= here
            except (SafetensorError, FileNotFoundError):
                shard.unlink(missing_ok=True)
        return found

    @staticmethod
    def _read(shard: Path) -> dict[str, Tensor]:
        content = shard.read_bytes()
        if hashlib.sha256(content).hexdigest() != shard.stem:
            raise SafetensorError("the shard does not match its digest")
        return load(content)
