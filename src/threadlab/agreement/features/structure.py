"""Group 1: thread structure."""

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.tokens import sentences


class ThreadStructure(FeatureGroup):
    """Where the pair stands in its thread, and the response's length."""

    name = "structure"

    def describe(self, pair: Pair) -> Features:
        return {
            "quote_is_root": pair["quote_is_root"],
            "same_author": pair["same_author"],
            "depth": pair["depth"],
            "sentences": len(sentences(pair["response"])),
        }
