"""Group 6: sentences and phrases that the quote and the response have in common."""

import numpy as np

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.encoders.latent import LatentSpace
from threadlab.text.phrases import phrases
from threadlab.text.tokens import sentences

POLARITY = {1: "positive", 0: "neutral", -1: "negative"}


class Similarity(FeatureGroup):
    """Whether the posts share a sentence, and the polarity and differing words of similar phrases.

    Each phrase of the response is matched with the nearest of the quote. Without a `space`,
    similarity is word overlap.
    """

    name = "similarity"

    def __init__(
        self, min_pairs: int = 1, space: LatentSpace | None = None, threshold: float = 0.66
    ) -> None:
        super().__init__(min_pairs)
        self.space = space
        self.threshold = threshold

    def describe(self, pair: Pair) -> Features:
        shared = self._matches(sentences(pair["quote"]), sentences(pair["response"]))
        features = {"shared/sentence": float(bool(shared))}
        quoted, said = phrases(pair["quote"]), phrases(pair["response"])
        for q, r in self._matches(*([" ".join(p.words) for p in post] for post in (quoted, said))):
            quote, response = quoted[q], said[r]
            names = [
                "shared/phrase",
                f"polarity/quote_{POLARITY[quote.polarity]}",
                f"polarity/response_{POLARITY[response.polarity]}",
                *(f"only/quote/{word}" for word in quote.words if word not in response.words),
                *(f"only/response/{word}" for word in response.words if word not in quote.words),
            ]
            features |= dict.fromkeys(names, 1.0)
        return features

    def _matches(self, quoted: list[str], said: list[str]) -> list[tuple[int, int]]:
        if not quoted or not said:
            return []
        space = self.space or LatentSpace()
        cosines = space.embed(quoted) @ space.embed(said).T
        near = np.flatnonzero(cosines.max(axis=0) >= self.threshold)
        return list(zip(cosines.argmax(axis=0)[near].tolist(), near.tolist(), strict=True))
