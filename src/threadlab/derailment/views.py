"""The texts that an encoder reads for each conversation."""

from collections.abc import Sequence
from itertools import accumulate, islice
from typing import TypeVar

import pandas as pd

T = TypeVar("T")


def texts_to_encode(conversations: pd.DataFrame, joined: bool) -> list[list[str]]:
    """Each comment; or, if `joined`, each prefix as one text."""
    if not joined:
        return [list(texts) for texts in conversations["texts"]]
    return [prefixes(texts) for texts in conversations["texts"]]


def prefixes(texts: Sequence[str]) -> list[str]:
    """The conversation so far, after each comment."""
    return list(accumulate(texts, lambda earlier, text: f"{earlier}\n{text}"))


def flatten(nested: Sequence[Sequence[T]]) -> list[T]:
    return [value for own in nested for value in own]


def regroup(flat: Sequence[T], like: Sequence[Sequence[object]]) -> list[list[T]]:
    """Undo `flatten`."""
    values = iter(flat)
    return [list(islice(values, len(own))) for own in like]
