"""Group 4: lexicon categories of the response."""

from pathlib import Path

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.lexicon import load_lexicon


class Categories(FeatureGroup):
    """The response's word counts by category of a LIWC `dictionary`, or of the open lexicon."""

    name = "categories"

    def __init__(self, min_pairs: int = 1, dictionary: Path | None = None) -> None:
        super().__init__(min_pairs)
        self.dictionary = dictionary

    def describe(self, pair: Pair) -> Features:
        counts = load_lexicon(self.dictionary).count(pair["response"])
        return {f"count/{category}": count for category, count in counts.items()}
