"""Settings of the training loop, importable without torch."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from threadlab.core.section import Section


class TrainingSettings(Section):
    epochs: PositiveInt
    patience: PositiveInt
    """Stop after this many epochs without a better validation score."""
    batch_size: PositiveInt
    """Examples per optimiser step."""
    accumulation: PositiveInt
    """Parts in which a batch passes through the device; more parts need less memory."""
    learning_rate: PositiveFloat
    encoder_learning_rate: PositiveFloat
    """For the trainable layers of a pretrained encoder."""
    weight_decay: NonNegativeFloat
    precision: Literal["auto", "fp32", "bf16"]
