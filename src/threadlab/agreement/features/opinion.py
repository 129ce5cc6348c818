"""Group 5: opinion in the response, phrase by phrase."""

from collections import Counter

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.phrases import phrases
from threadlab.text.sentiment import valence
from threadlab.text.tokens import ngrams


class Opinion(FeatureGroup):
    """The presence and the share of subjective, positive and negative phrases in the response.

    The group also counts its polar words, singly and in pairs.
    """

    name = "opinion"

    def describe(self, pair: Pair) -> Features:
        response_phrases = phrases(pair["response"])
        counts = {
            "subjective": sum(phrase.subjective for phrase in response_phrases),
            "positive": sum(phrase.polarity > 0 for phrase in response_phrases),
            "negative": sum(phrase.polarity < 0 for phrase in response_phrases),
        }
        polar = [word for phrase in response_phrases for word in phrase.words if valence(word)]
        return {
            **{f"phrases/has_{kind}": count > 0 for kind, count in counts.items()},
            **{
                f"phrases/share_{kind}": count / max(len(response_phrases), 1)
                for kind, count in counts.items()
            },
            **Counter(f"ngram/{gram}" for gram in polar + ngrams(polar, 2)),
        }
