"""Group 3: how the response is written."""

import re
import string
from functools import lru_cache

from threadlab.agreement.features.group import FeatureGroup, Features, Pair
from threadlab.text.dictionary import known_words
from threadlab.text.tokens import LINK, WORD, straighten

ACRONYMS = frozenset(
    "afaik aka asap brb btw ftw fwiw fyi idk iirc imho imo irl jk lmao "
    "lol omg rofl smh tbh wtf".split()
)
PUNCTUATION = f"[{re.escape(string.punctuation)}]"
PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "emoticons": r"(?<!\S)(?:[:;=][-']?[)(DPp/|]+|<3|[xX]D)(?!\w)|\bemoticon_?\w*|:[a-z]+:"
        "|[\U0001f600-\U0001f64f]",
        "punctuation_marks": PUNCTUATION,
        "repeated_punctuation": PUNCTUATION + "{2,}",
        "exclamation_marks": "!",
        "repeated_exclamations": "!{2,}",
        "question_marks": r"\?",
        "repeated_questions": r"\?{2,}",
        "ellipses": r"\.{3,}|…",
    }.items()
}
LENGTHENED = re.compile(r"([^\W\d])\1\1")


@lru_cache(maxsize=4096)
def style_counts(text: str) -> dict[str, float]:
    """Return the study's sixteen style features. A link counts only as a link, not as text."""
    plain, links = LINK.subn(" ", straighten(text))
    words = WORD.findall(plain)
    stems = [word.lower().removesuffix("n't").partition("'")[0] for word in words]
    counts: dict[str, float] = {
        name: len(pattern.findall(plain)) for name, pattern in PATTERNS.items()
    }
    return counts | {
        "all_caps": sum(len(word) > 1 and word.isupper() for word in words),
        "capitalised": sum(word[0].isupper() and not word.isupper() for word in words),
        "out_of_vocabulary": sum(stem.isalpha() and stem not in known_words() for stem in stems),
        "acronyms": sum(stem in ACRONYMS for stem in stems),
        "has_punctuation": counts["punctuation_marks"] > 0,
        "links_and_images": links,
        "lengthened": sum(bool(LENGTHENED.search(stem)) for stem in stems),
        "mean_word_length": sum(map(len, words)) / max(len(words), 1),
    }


class Style(FeatureGroup):
    """Capitals, punctuation, emoticons and the like."""

    name = "style"

    def describe(self, pair: Pair) -> Features:
        return {f"count/{name}": value for name, value in style_counts(pair["response"]).items()}
