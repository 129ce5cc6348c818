"""Aligning text in columns, for a terminal."""

from collections.abc import Callable, Sequence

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
