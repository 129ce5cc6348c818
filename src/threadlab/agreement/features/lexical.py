"""Group 2: the response's words."""

from collections import Counter

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.agreement.terms import OPENING, TERMS
from threadlab.text.tokens import ngrams, tagged


class Lexical(FeatureGroup):
    """The response's words, word pairs, part-of-speech tags, cue terms and question mark.

    The words and word pairs of its opening are also counted separately.
    """

    name = "lexical"

    def describe(self, pair: Pair) -> Features:
        sentences = tagged(pair["response"])
        tokens = [token.lower() for sentence in sentences for token, _ in sentence]
        opening = tokens[:OPENING]
        grams = Counter(tokens + ngrams(tokens, 2))
        return {
            **{f"ngram/{gram}": count for gram, count in grams.items()},
            **Counter(f"opening/{gram}" for gram in opening + ngrams(opening, 2)),
            **Counter(f"tag/{tag}" for sentence in sentences for _, tag in sentence),
            **{
                f"cue/{kind}": sum(grams[t] for t in terms.split(", "))
                for kind, terms in TERMS.items()
            },
            "cue/question": "?" in tokens,
        }
