"""`beyond.summarization` in `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Literal

from pydantic import PositiveInt

from threadlab.core.section import Section
from threadlab.learning.stacking.settings import Search, Share
from threadlab.text.settings import EncoderSettings

SummarizationInput = Literal[
    "words", "vectors", "deep", "linguistic", "discourse", "neighbours", "trees"
]


class TreeSettings(Section):
    trees: PositiveInt
    min_leaf: PositiveInt
    input_share: Share


class SummarizationSearch(Search[SummarizationInput]):
    deep_encoder: EncoderSettings
    forest: TreeSettings
