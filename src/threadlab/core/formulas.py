"""Keeping text from running as a formula in a spreadsheet."""

import re


def defused(text: str) -> str:
    """With an apostrophe before anything but a whole number that starts like a formula."""
    starts = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if starts and not re.fullmatch(r"-[0-9]+", text) else text
