"""Phrases: runs of tags that make a noun, verb or modifier chunk."""

import re
from functools import lru_cache
from typing import NamedTuple

from threadlab.text.sentiment import is_subjective, polarity
from threadlab.text.tokens import tagged

CLASSES = {"DT": "d", "CD": "d", "JJ": "j", "NN": "n", "PR": "n", "RB": "r", "VB": "v", "MD": "v"}
CHUNK = re.compile(r"d*(?:r*j)*n+|r*v[vr]*(?:j+(?![jn]))?|d*r*j+|r+|u")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    polarity: int
    subjective: bool


@lru_cache(maxsize=4096)
def phrases(text: str) -> tuple[Phrase, ...]:
    """The chunks of `text`. A verb takes its predicate along, so `is not good` is one phrase."""
    found = []
    for sentence in tagged(text):
        classes = "".join("u" if tag == "UH" else CLASSES.get(tag[:2], "-") for _, tag in sentence)
        for chunk in CHUNK.finditer(classes):
            own = tuple(token.lower() for token, _ in sentence[chunk.start() : chunk.end()])
            sign = polarity(own)
            found.append(Phrase(own, sign, bool(sign) or any(map(is_subjective, own))))
    return tuple(found)
