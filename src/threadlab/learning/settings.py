"""Settings of the training loop, importable without torch."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from threadlab.core.section import Section


class TrainingSettings(Section):
    """How a neural network is trained."""

    epochs: PositiveInt
    """The most passes over the training examples."""
    patience: PositiveInt
    """Stop after this many epochs without a better validation score."""
    batch_size: PositiveInt
    """Examples per optimiser step."""
    accumulation: PositiveInt
    """The number of parts in which a batch passes through the device. More need less memory."""
    learning_rate: PositiveFloat
    """AdamW's step size for the layers that are not a pretrained encoder's."""
    encoder_learning_rate: PositiveFloat
    """The learning rate of the trainable layers of a pretrained encoder.

    Where there are such layers, both rates are peaks: they rise over the first tenth of the
    planned steps, and then fall towards zero.
    """
    weight_decay: NonNegativeFloat
    """AdamW's weight decay."""
    precision: Literal["auto", "fp32", "bf16"]
    """The precision of the forward pass. `auto` is bf16 where the hardware supports it."""
