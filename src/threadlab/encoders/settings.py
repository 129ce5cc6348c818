"""Settings of the pretrained encoder, importable without torch."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveInt

from threadlab.core.section import Section

Precision = Literal["auto", "int8", "fp32", "bf16"]
PRECISION_FILE = "precision.txt"


class EncoderSettings(Section):
    """Which pretrained encoder is used, and how."""

    name: str
    """A text encoder on the Hugging Face hub, or a folder that holds one."""
    revision: str | None
    """The hub commit. Null is for a folder, or looks up the newest commit once and records it."""
    layers: PositiveInt | None
    """Use only this many layers, counted from the bottom; null uses all."""
    max_tokens: int = Field(ge=3)
    """The most tokens that are read of a text. Longer texts are cut."""
    precision: Precision
    """`auto` is int8 on a CPU, and bf16 or fp32 on a GPU. `fp32` gives exact vectors."""

    def at(self, precision: str) -> Self:
        """Return these settings with another precision."""
        return self.model_validate(dict(self) | {"precision": precision})

    def record(self, vectors: Path) -> None:
        """Note in a folder of `vectors` that they were computed in this precision."""
        (vectors / PRECISION_FILE).write_text(self.precision, encoding="utf-8")

    def as_used(self, vectors: Path) -> Self:
        """Return these settings with the precision that a folder of `vectors` was computed in.

        The job that computed them may have had another device than the job that reads them.
        """
        return self.at((vectors / PRECISION_FILE).read_text(encoding="utf-8"))

    def as_stored(self) -> Self:
        """Return the settings that a stored model was trained with, given those in its file.

        A file names the precision that was used. Only those of version 0.1 say `auto`, which was
        never int8 then.
        """
        return self.at("fp32") if self.precision == "auto" else self
