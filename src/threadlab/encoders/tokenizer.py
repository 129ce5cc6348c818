"""An encoder's token ids for a text, with the `tokenizers` library alone."""

from typing import Literal

import numpy as np
import numpy.typing as npt
import tokenizers

Keep = Literal["start", "end"]
Ids = npt.NDArray[np.int64]

CHARACTERS_PER_TOKEN = 6  # More than prose needs, so a long text is seldom tokenized twice.
SPARE_TOKENS = 16  # The tokens next to a cut may differ from the whole text's, so none is used.


class Tokenizer:
    """Cuts texts to `max_tokens`, special tokens included. `definition` is a tokenizer's JSON."""

    def __init__(self, definition: str, max_tokens: int) -> None:
        self._backend = tokenizers.Tokenizer.from_str(definition)
        self._backend.no_padding()
        self._backend.no_truncation()
        # A comment that spells out a special token, such as <pad>, is still only text.
        self._backend.encode_special_tokens = True
        probe = self._backend.encode("a")
        words = [place for place, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self._opening, self._closing = probe.ids[: words[0]], probe.ids[words[-1] + 1 :]
        self._room = max_tokens - len(self._opening) - len(self._closing)

    def __call__(self, text: str, keep: Keep = "start") -> Ids:
        """Return the ids of the part of `text` that `keep` names."""
        needed = self._room + SPARE_TOKENS
        part = _part(text, needed * CHARACTERS_PER_TOKEN, keep)
        ids = self._ids(part)
        if len(ids) < needed and len(part) < len(text):
            ids = self._ids(text)
        kept = ids[: self._room] if keep == "start" else ids[max(0, len(ids) - self._room) :]
        # Without special tokens, an empty text would leave nothing to average.
        return np.array([*self._opening, *kept, *self._closing] or [0], dtype=np.int64)

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._backend.encode(text, add_special_tokens=False).ids
        return ids


def _part(text: str, characters: int, keep: Keep) -> str:
    """Return at least this many characters from one end of `text`, cut at a space."""
    if keep == "start":
        cut = text.find(" ", characters)
        return text if cut < 0 else text[:cut]
    return text[max(0, text.rfind(" ", 0, max(0, len(text) - characters))) :]
