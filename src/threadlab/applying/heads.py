"""Finding the exported models, and the encoder that they read through."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from threadlab.core.places import MODELS, user_cache_root
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.blocks import Matrix
from threadlab.learning.stacking.stored import Head, restore
from threadlab.text.settings import EncoderSettings

if TYPE_CHECKING:
    from threadlab.text.frozen import FrozenEncoder


class Models:
    """Loads the shipped models, or those at `place`: a run's folder, its `models`, or one file."""

    def __init__(self, place: str | PathLike[str] | None = None) -> None:
        self.place = MODELS if place is None else Path(place)
        self._encoders: dict[EncoderSettings, tuple[FrozenEncoder, dict[str, Matrix]]] = {}

    def head(self, study: str) -> Head:
        """Return the exported model of `study`."""
        name = f"{study}.safetensors"
        files = [self.place, self.place / name, self.place / "models" / name]
        if not (file := next(filter(Path.is_file, files), None)):
            raise ThreadlabError(
                f"{self.place} holds no {name}. Name a finished run's folder, such as results/cpu."
            )
        head = restore(file)
        if head.study != study:
            raise ThreadlabError(f"{file} is a model of {head.study}, not of {study}.")
        if head.encoder.revision is None:
            # A folder that a run names is relative to where it ran, above its results.
            folders = (above / head.encoder.name for above in file.resolve().parents)
            name = str(next(filter(Path.is_dir, folders), head.encoder.name))
            head = head._replace(encoder=head.encoder.model_copy(update={"name": name}))
        return head

    def vectors(self, head: Head, texts: Sequence[str]) -> Matrix:
        """Return a vector for each text. Each is encoded once, and none is cached on disk."""
        if head.encoder not in self._encoders:
            from threadlab.text.frozen import FrozenEncoder  # Only once the input has been read.

            self._encoders[head.encoder] = FrozenEncoder(head.encoder, user_cache_root()), {}
        encoder, known = self._encoders[head.encoder]
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, encoder.embed(new), strict=True))
        return np.array([known[text] for text in texts])

    def forget_vectors(self) -> None:
        """Free the memory of the vectors so far. The encoders stay loaded."""
        for _, known in self._encoders.values():
            known.clear()
