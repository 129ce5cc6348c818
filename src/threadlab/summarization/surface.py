"""Features of a sentence's surface: where it stands, and how readable it is."""

import re
from typing import Any

import numpy as np
import pandas as pd

from threadlab.text.tokens import words


def position(sentences: pd.DataFrame) -> pd.DataFrame:
    """Return the features of each sentence's position in its turn and in its dialogue.

    They are the share and the log of the number of sentences before it, and whether it comes first
    or last.
    """
    columns: dict[str, Any] = {}
    for name, key in (("turn", "id"), ("dialogue", "conversation_id")):
        within = sentences.groupby(key)
        before, after = within.cumcount(), within.cumcount(ascending=False)
        columns[f"in_{name}"] = before / (before + after).clip(lower=1)
        columns[f"into_{name}"] = before.map(np.log1p)
        columns[f"opens_{name}"], columns[f"closes_{name}"] = before == 0, after == 0
    return pd.DataFrame(columns)


def syllables(word: str) -> int:
    """Estimate a word's syllables as its runs of vowels, not counting a silent final e."""
    return max(1, len(re.findall("[aeiouy]+", re.sub(r"(?<=[^laeiouy])e$", "", word))))


def readability(sentence: str) -> dict[str, float]:
    """Return seven standard readability scores, and the numbers of words and letters, by name."""
    tokens = words(sentence)
    count, divisor = len(tokens), max(len(tokens), 1)
    letters = sum(map(len, tokens))
    per_word = sum(map(syllables, tokens)) / divisor
    polysyllabic = sum(syllables(word) >= 3 for word in tokens)
    return {
        "words": count,
        "letters": letters,
        "flesch": 206.835 - 1.015 * count - 84.6 * per_word,
        "kincaid": 0.39 * count + 11.8 * per_word - 15.59,
        "automated": 4.71 * letters / divisor + 0.5 * count - 21.43,
        "coleman_liau": (5.88 * letters - 29.6) / divisor - 15.8,
        "fog": 0.4 * (count + 100 * polysyllabic / divisor),
        "smog": 1.043 * (30 * polysyllabic) ** 0.5 + 3.1291,
        "lix": count + 100 * sum(len(word) > 6 for word in tokens) / divisor,
    }
