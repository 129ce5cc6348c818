"""Hiding punctuation from the parsers where it is text and not markup.

The 32 ASCII punctuation marks map to the 32 code points that Unicode reserves for a program's
internal use. Unlike a backslash or an entity, these mean the same in every kind of markup.
"""

import re
import string

FIRST_STAND_IN = 0xFDD0
STAND_IN = re.compile("[\ufdd0-\ufdef]")
HIDDEN = {ord(mark): FIRST_STAND_IN + place for place, mark in enumerate(string.punctuation)}


def hide(text: str) -> str:
    """Return `text` with a stand-in for each punctuation mark."""
    return text.translate(HIDDEN)


def hide_match(found: re.Match[str]) -> str:
    """Apply `hide` to a match, for use with `re.sub`."""
    return hide(found[0])


def reveal(text: str) -> str:
    """Return `text` with its punctuation back in place."""
    if text.isascii():
        return text
    return STAND_IN.sub(lambda found: string.punctuation[ord(found[0]) - FIRST_STAND_IN], text)
