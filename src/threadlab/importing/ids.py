"""Comparing ids, which exports write in more than one way."""

import re

from threadlab.importing.fields import ABSENT

# How exports say that there is no parent, unless a comment has such an id.
NO_PARENT = (*ABSENT, "0", "0.0", "-1", "-1.0", "root", "false")
COMMENT_PREFIX, POST_PREFIX = "t1_", "t3_"  # Reddit's links have them, and its ids do not.
WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0+")
ROUNDED = r"\d(?:[.,]\d+)?[eE]\+\d\d|\d{16,}\.0"  # A long number that has been through a float.


def bare(name: str) -> str:
    """Return an id without Reddit's prefix, and without the `.0` that a column with gaps gets."""
    if name.startswith((COMMENT_PREFIX, POST_PREFIX)):
        return name[len(POST_PREFIX) :]
    whole = name.endswith("0") and WITH_DECIMALS.fullmatch(name)
    return whole[1] if whole else name
