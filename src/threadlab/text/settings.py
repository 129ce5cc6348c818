"""Settings of the pretrained encoder, importable without torch."""

from typing import Literal

from pydantic import Field, PositiveInt

from threadlab.core.section import Section


class EncoderSettings(Section):
    """Which pretrained encoder is used, and how."""

    name: str
    """A BERT-like model on the Hugging Face hub, or a folder that holds one."""
    revision: str | None
    """The hub commit; null for a folder."""
    layers: PositiveInt | None
    """Use only this many layers, counted from the bottom; null uses all."""
    max_tokens: int = Field(ge=3)
    """The most tokens that are read of a text. Longer texts are cut."""
    precision: Literal["auto", "fp32", "bf16"]
    """`auto` is bf16 where the hardware computes in it, and fp32 elsewhere."""
