"""Telling a line that someone says from a line of code, a name or an address."""

import re

ADDRESSING = re.compile(r"\b(?:you|your|youre|yours|yourself|u|ur)\b", re.IGNORECASE)
GRAMMAR = re.compile(
    r"\b(?:i|we|he|she|they|it|this|that|these|what|who|a|an|the|is|are|was|were|am|be|not|no|do"
    r"|have|has|will|go|me|my|him|her|them|so|and|but)\b",
    re.IGNORECASE,
)
WORD = re.compile(r"[(\"'“‘*@]*[^\W\d_](?:[^\W\d_]|['’*-])*+[\W]{0,6}")
CODE_SIGN = re.compile(r"[={}\\|$]|\w\(|\w\[|[;:]$|^\W*(?:#|//|--\w)")


def is_prose(line: str) -> bool:
    """Say whether a line reads as a sentence: mostly words, with a small word or a stop."""
    tokens = line.split()
    words = sum(bool(WORD.fullmatch(token)) for token in tokens)
    if words < 2 or 3 * words < 2 * len(tokens):
        return False
    if ADDRESSING.search(line):
        return True
    ends = line.rstrip().endswith((".", "!", "?"))
    return words > 2 and not CODE_SIGN.search(line) and (ends or bool(GRAMMAR.search(line)))
