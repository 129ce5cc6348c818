"""Phrases: runs of part-of-speech tags that make a noun, verb or modifier chunk."""

import re
from functools import lru_cache
from typing import NamedTuple

from threadlab.text.sentiment import is_subjective, polarity
from threadlab.text.tokens import tagged

CLASSES = {"DT": "d", "CD": "d", "JJ": "j", "NN": "n", "PR": "n", "RB": "r", "VB": "v", "MD": "v"}
# The bounds keep a long run of numbers or adjectives from taking quadratic time.
CHUNK = re.compile(r"d{0,20}(?:r*+j){0,20}n+|r*+v[vr]*(?:j+(?![jn]))?|d{0,20}r*+j+|r+|u")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    polarity: int
    subjective: bool


@lru_cache(maxsize=4096)
def phrases(text: str) -> tuple[Phrase, ...]:
    """Return the chunks of `text`. A verb's chunk includes its predicate, as in `is not good`."""
    found = []
    for sentence in tagged(text):
        classes = "".join("u" if tag == "UH" else CLASSES.get(tag[:2], "-") for _, tag in sentence)
        for chunk in CHUNK.finditer(classes):
            words = tuple(token.lower() for token, _ in sentence[chunk.start() : chunk.end()])
            sign = polarity(words)
            found.append(Phrase(words, sign, bool(sign) or any(map(is_subjective, words))))
    return tuple(found)
