"""Finding the exported models, and the encoder that they read through."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from threadlab.core.places import MODELS, user_cache_root
from threadlab.corpora.entries import STUDIES
from threadlab.encoders.pieces import Pieces, cut
from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.blocks import Matrix
from threadlab.learning.stacking.stored import Head, restore

if TYPE_CHECKING:
    from threadlab.encoders.frozen import FrozenEncoder

PORTION_PIECES = 20_000  # About this many pieces are encoded and scored at once.
KEPT_VECTORS = 150_000  # No more are kept for reuse. That is room for the largest page's sentences.

log = logging.getLogger("threadlab")


class Models:
    """Loads the shipped models, or those at `place`: a run's folder, its `models`, or one file.

    With `fill_in`, a study that has no model at `place` gets the shipped one.
    """

    def __init__(self, place: str | PathLike[str] | None = None, fill_in: bool = False) -> None:
        self.place, self.fill_in = MODELS if place is None else Path(place), fill_in
        self._heads: dict[str, Head] = {}
        self._restore = cache(restore)  # One file may be asked for the model of each study.
        self._encoders: dict[EncoderSettings, tuple[FrozenEncoder, dict[str, Matrix]]] = {}

    def _find(self, study: str) -> Path | None:
        """Return the file at `place` that may be a model of `study`."""
        name = f"{study}.safetensors"
        for file in (self.place, self.place / name, self.place / "models" / name):
            if file.is_file():
                return file
        # A run of a user's corpora alone exports nothing, but has a model of each corpus.
        kept = sorted(self.place.glob(f"beyond/{study}/*/model.safetensors"))
        own = [file for file in kept if (self.place / "report/own" / file.parent.name).is_dir()]
        if len(own) > 1:
            raise ThreadlabError(f"Name one of these models: {', '.join(map(str, own))}.")
        return own[0] if own else None

    def head(self, study: str) -> Head:
        """Return the exported model of `study`."""
        if study not in self._heads:
            self._heads[study] = self._load(study)
        return self._heads[study]

    def _load(self, study: str) -> Head:
        file = self._find(study)
        head = self._restore(file) if file else None
        if not (file and head and head.study == study):
            if self.fill_in and any(map(self._find, STUDIES)):
                log.info(f"{self.place} has no model of {study}, so the shipped one is used.")
                return Models().head(study)
            raise ThreadlabError(
                f"{file} is a model of {head.study}, not of {study}."
                if head
                else f"{self.place} holds no {study}.safetensors. Name a model's file, or the "
                "folder of a run, such as results/cpu after `./reproduce -- models`."
            )
        if Path(head.encoder.name).name == "sample_encoder":
            log.warning(f"{file} is from the sample run, so its scores mean nothing.")
        if head.encoder.revision is None:
            # A folder that a run names is relative to where it ran, above its results.
            folders = (above / head.encoder.name for above in file.resolve().parents)
            name = str(next(filter(Path.is_dir, folders), head.encoder.name))
            head = head._replace(encoder=head.encoder.model_copy(update={"name": name}))
        return head

    def cut(self, head: Head, texts: Iterable[str], most: int | None = None) -> list[list[str]]:
        """Return the pieces in which `head` reads each text, or the first `most` of them."""
        return [cut(text, most) if head.in_pieces else [text] for text in texts]

    def portions(self, head: Head, texts: pd.Series[str]) -> Iterator[dict[Hashable, list[str]]]:
        """Yield the pieces of `texts`, by their index, in portions whose vectors fit in memory.

        A vector takes over a kilobyte, and one conversation may have millions of short pieces.
        """
        portion: dict[Hashable, list[str]] = {}
        size = 0
        for label, text in texts.items():
            if size >= PORTION_PIECES:
                yield portion
                portion, size = {}, 0
            [portion[label]] = self.cut(head, [text])
            size += len(portion[label])
        if portion:
            yield portion

    def encode(self, head: Head, pieces: Sequence[Sequence[str]]) -> Pieces:
        """Return the vectors of some texts' `pieces`. Recent ones are reused, from memory."""
        if head.encoder not in self._encoders:
            from threadlab.encoders.frozen import (
                FrozenEncoder,  # Only once the input has been read.
            )

            self._encoders[head.encoder] = FrozenEncoder(head.encoder, user_cache_root()), {}
        encoder, known = self._encoders[head.encoder]
        if len(known) > KEPT_VECTORS:
            known.clear()

        def vectors(texts: list[str]) -> Matrix:
            new = [text for text in dict.fromkeys(texts) if text not in known]
            known.update(zip(new, encoder.embed(new), strict=True))
            return np.array([known[text] for text in texts])

        return Pieces.of(pieces, vectors)

    def forget_vectors(self) -> None:
        """Free the memory of the vectors so far. The encoders stay loaded."""
        for _, known in self._encoders.values():
            known.clear()
