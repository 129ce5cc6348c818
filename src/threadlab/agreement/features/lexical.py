"""Group 2: the response's words."""

from collections import Counter

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.tokens import ngrams, tagged

# These lists are model-written, and each has as many terms as the study's.
TERMS = {
    "negation": "not, n't, no, never, none, nobody, nothing, nowhere, neither, nor, cannot",
    "disagreement": "disagree, wrong, incorrect, false, untrue, nonsense, mistaken, absurd, "
    "ridiculous, doubt, however, but, nope, actually",
    "agreement": "agree, agreed, yes, yeah, yep, exactly, indeed, correct, right, true, "
    "absolutely, definitely, concur, thanks, good point, well said",
}
OPENING = 5  # The number of tokens that count as the opening of a response.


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
