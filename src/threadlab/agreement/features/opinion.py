"""Group 5: opinion in the response, phrase by phrase."""

from collections import Counter

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.phrases import phrases
from threadlab.text.sentiment import valence
from threadlab.text.tokens import ngrams


class Opinion(FeatureGroup):
    """Subjective, positive and negative phrases: any, and their share; n-grams of polar words."""

    name = "opinion"

    def describe(self, pair: Pair) -> Features:
        own = phrases(pair["response"])
        counts = {
            "subjective": sum(phrase.subjective for phrase in own),
            "positive": sum(phrase.polarity > 0 for phrase in own),
            "negative": sum(phrase.polarity < 0 for phrase in own),
        }
        polar = [word for phrase in own for word in phrase.words if valence(word)]
        return {
            **{f"phrases/has_{kind}": count > 0 for kind, count in counts.items()},
            **{f"phrases/share_{kind}": count / max(len(own), 1) for kind, count in counts.items()},
            **Counter(f"ngram/{gram}" for gram in polar + ngrams(polar, 2)),
        }
