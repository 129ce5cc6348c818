"""`beyond.summarization` in `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Literal

from pydantic import PositiveInt

from threadlab.core.section import Section
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.stacking.settings import Search, Share

SummarizationInput = Literal[
    "words",
    "vectors",
    "semantic",
    "deep",
    "elsewhere",
    "linguistic",
    "discourse",
    "neighbours",
    "trees",
]


class TreeSettings(Section):
    """The forest of extra trees behind the input `trees`."""

    trees: PositiveInt
    """The number of trees."""
    min_leaf: PositiveInt
    """The fewest sentences in a leaf."""
    input_share: Share
    """The share of the inputs that each split considers."""


class SummarizationSearch(Search[SummarizationInput]):
    """The summarization study's candidates, and the settings of their inputs."""

    semantic_encoder: EncoderSettings
    """The encoder behind the input `semantic`."""
    deep_encoder: EncoderSettings
    """The encoder behind the input `deep`."""
    forest: TreeSettings
