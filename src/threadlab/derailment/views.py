"""The texts that an encoder reads for each conversation."""

from collections.abc import Sequence
from itertools import accumulate, islice

import pandas as pd


def texts_to_encode(conversations: pd.DataFrame, joined: bool) -> list[list[str]]:
    """Return each conversation's comments or, if `joined`, each of its prefixes as one text."""
    if not joined:
        return [list(texts) for texts in conversations["texts"]]
    return [prefixes(texts) for texts in conversations["texts"]]


def prefixes(texts: Sequence[str]) -> list[str]:
    """Return the text of the conversation so far after each comment, with a line break between."""
    return list(accumulate(texts, lambda earlier, text: f"{earlier}\n{text}"))


def flatten[T](nested: Sequence[Sequence[T]]) -> list[T]:
    """Concatenate a sequence of sequences into one list."""
    return [value for inner in nested for value in inner]


def regroup[T](flat: Sequence[T], like: Sequence[Sequence[object]]) -> list[list[T]]:
    """Undo `flatten`: cut `flat` into lists that are as long as those in `like`."""
    values = iter(flat)
    return [list(islice(values, len(inner))) for inner in like]
