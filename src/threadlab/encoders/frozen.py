"""A pretrained encoder that is not trained: texts to vectors, or to a state for each token."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from threadlab.core.places import cache_root
from threadlab.core.progress import meter
from threadlab.encoders.checkpoint import check_settings
from threadlab.encoders.hub import locate
from threadlab.encoders.precision import frozen_precision
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tensor_cache import Array, TensorCache
from threadlab.encoders.tokenizer import Ids, Keep, Tokenizer

TEXTS_AT_ONCE = 4096
SHARD_TOKENS = 16384  # An interrupted job loses at most this much work.


class Network(Protocol):
    """What runs an encoder's layers."""

    tokenizer: str
    """The tokenizer's JSON."""
    depth: int
    """How many layers' states it can give, counted from the top."""

    @property
    def identity(self) -> str:
        """A digest of all that a state depends on, but for its tokens and its precision."""

    def run(self, texts: Sequence[Ids], below: Sequence[int]) -> Iterator[tuple[int, list[Array]]]:
        """Yield each text's position, and its states so many layers `below` the top."""


class Output(NamedTuple):
    """One kind of result that is cached for a text."""

    name: str
    """It names the cache's folder, so another way to `reduce` needs another name."""
    reduce: Callable[[Ids, Array], Array]
    """Makes the result from the text's token ids and their states."""
    below: int = 0
    """How many layers below the top the states are taken."""


VECTORS = Output("vectors", lambda _, states: states.mean(0))


def _states(below: int) -> Output:
    return Output(f"states-{below}", lambda _, states: states, below)


class FrozenEncoder:
    """Encodes texts in the precision that `settings` ask for. A result depends on its text alone.

    The attribute `settings` has the precision that is used, and so never `auto`. An int8 export
    is kept under `exports`, which by default is the workflow's cache.
    """

    def __init__(self, settings: EncoderSettings, exports: Path | None = None) -> None:
        self.folder = locate(settings.name, settings.revision)
        check_settings(settings, self.folder)
        self.settings = settings.at(frozen_precision(settings.precision))
        self.network: Network
        if self.settings.precision == "int8":
            from threadlab.encoders.int8_network import Int8Network

            self.network = Int8Network(self.settings, self.folder, exports or cache_root())
        else:
            from threadlab.encoders.torch_network import TorchNetwork

            self.network = TorchNetwork(self.settings, self.folder)
        self.tokenize = Tokenizer(self.network.tokenizer, settings.max_tokens)

    def embed(self, texts: Sequence[str]) -> Array:
        """Return the mean of each text's states, as a row. Nothing is written to disk."""
        found: dict[int, Array] = {}
        with meter("encoding", total=len(texts), unit="texts") as done:
            for start in range(0, len(texts), TEXTS_AT_ONCE):
                tokens = [self.tokenize(text) for text in texts[start : start + TEXTS_AT_ONCE]]
                for position, [states] in self.network.run(tokens, [0]):
                    found[start + position] = VECTORS.reduce(tokens[position], states)
                    done.update()
        return self._matrix([found[position] for position in range(len(texts))])

    def vectors(self, texts: Sequence[str], keep: Keep = "start", tune: int = 0) -> Array:
        """Return what `embed` does, through the cache. `keep` names the part that is read.

        If the top `tune` layers will be trained later, their input is cached on the way. The same
        network runs either way, so `tune` cannot change a vector.
        """
        tokens = [self.tokenize(text, keep) for text in texts]
        # When every layer trains, the input of the lowest is the tokens themselves.
        also = [_states(tune)] if 0 < tune < self.network.depth else []
        return self._matrix(self.cached(tokens, VECTORS, *also))

    def states(self, texts: Sequence[str], keep: Keep, below: int) -> list[Array]:
        """Return each token's state so many layers `below` the top, through the cache."""
        return self.cached([self.tokenize(text, keep) for text in texts], _states(below))

    def cached(self, tokens: Sequence[Ids], output: Output, *also: Output) -> list[Array]:
        """Return `output` for each text, and cache `also`. Each distinct text is encoded once."""
        keys = [hashlib.sha256(ids.tobytes()).hexdigest()[:32] for ids in tokens]
        found = self._cache(output).get(keys)
        held = {output: set(found)} | {other: self._cache(other).held() for other in also}
        missing = {
            key: ids
            for key, ids in zip(keys, tokens, strict=True)
            if any(key not in known for known in held.values())
        }
        self._encode(missing, held)
        # Read back at the end: results that are held between batches fragment memory severalfold.
        found |= self._cache(output).get(missing.keys() - found.keys())
        return [found[key] for key in keys]

    def _encode(self, texts: dict[str, Ids], held: dict[Output, set[str]]) -> None:
        """Add each output to the cache, for those `texts` whose keys it has not `held`."""
        keys, tokens = list(texts), list(texts.values())
        shards: dict[Output, dict[str, Array]] = {output: {} for output in held}
        unsaved = 0

        def save() -> None:
            for output, shard in shards.items():
                if shard:
                    self._cache(output).put(shard)
                    shard.clear()

        with meter("encoding", total=sum(map(len, tokens)), unit="tokens") as done:
            for position, layers in self.network.run(tokens, [output.below for output in held]):
                key, ids = keys[position], tokens[position]
                for output, states in zip(held, layers, strict=True):
                    if key not in held[output]:
                        shards[output][key] = output.reduce(ids, states).copy()
                done.update(len(ids))
                if (unsaved := unsaved + len(ids)) >= SHARD_TOKENS:
                    save()
                    unsaved = 0
        save()

    def _cache(self, output: Output) -> TensorCache:
        name = f"{self.network.identity}-{self.settings.precision}-{output.name}"
        return TensorCache(cache_root() / "encoder" / name)

    def _matrix(self, vectors: list[Array]) -> Array:
        """Stack `vectors`. Without any, the matrix still has the encoder's width."""
        return np.stack(vectors) if vectors else self.embed([""])[:0]
