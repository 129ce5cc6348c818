"""Keeping text from taking over a terminal."""

import re

# Control characters, line separators, and the marks that reverse the direction of writing.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return `text` on one line, with a space for each control character.

    A byte of a file's name that is not UTF-8 becomes a question mark.
    """
    return CONTROLS.sub(" ", text).encode(errors="replace").decode()


def printable_lines(text: str) -> str:
    """Return `text` with its line breaks, and with each line made printable."""
    return "\n".join(map(printable, text.split("\n")))
