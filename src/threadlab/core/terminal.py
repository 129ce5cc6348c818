"""Printing to a terminal: text that cannot take it over, in aligned columns."""

import re
from collections.abc import Callable, Sequence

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


GAP = 2


def aligned(rows: Sequence[Sequence[str]], width_of: Callable[[str], int] = len) -> list[str]:
    """Return a line for each row, with every cell padded to the width of its column and a gap.

    The last cell is padded too, so that more text can follow it in a column of its own.
    """
    widths = [max(map(width_of, column)) + GAP for column in zip(*rows, strict=True)]
    return [
        "".join(
            cell + " " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in rows
    ]
