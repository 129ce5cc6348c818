"""The sentences, words and part-of-speech tags of plain text."""

import re
from functools import cache, lru_cache

from threadlab.text.segmentation import split_line

LINK = re.compile(r"(?:https?://|www\.)\S+|\[(?:img|url)\b[^\]\[]*\]", re.IGNORECASE)
TOKEN = re.compile(rf"{LINK.pattern}|\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+|[^\w\s]", re.I)
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def straighten(text: str) -> str:
    """Return `text` with typed apostrophes in place of typographic and spaced-out ones."""
    return re.sub(r"(?<=\w) ?' ?(?=(?:s|t|m|d|re|ve|ll)\b)", "'", text.replace("’", "'"))


def words(text: str) -> list[str]:
    """Return the words of `text` in lower case. A contraction is one word."""
    return WORD.findall(straighten(text).lower())


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # It takes a second to import.

    return frozenset(ENGLISH_STOP_WORDS)


def content_words(text: str) -> list[str]:
    """Return the `words` of `text` that are neither stop words nor contractions."""
    stop_words = _stop_words()
    return [word for word in words(text) if word not in stop_words and "'" not in word]


def sentences(text: str) -> list[str]:
    """Return the sentences of plain text, in which every line end also ends a sentence.

    `quotations.split_quotations` makes such text from a raw comment.
    """
    return [sentence for line in text.split("\n") for sentence in split_line(line)]


@lru_cache(maxsize=4096)
def tagged(text: str) -> tuple[tuple[tuple[str, str], ...], ...]:
    """Return each sentence as (token, Penn Treebank tag) pairs, from TextBlob's tagger."""
    from textblob.en import parser  # It brings all of NLTK, which most jobs do not need.

    tokenized = (TOKEN.findall(sentence) for sentence in sentences(straighten(text)))
    return tuple(tuple(map(tuple, parser.find_tags(tokens))) for tokens in tokenized)


def ngrams(tokens: list[str], size: int) -> list[str]:
    """Return every run of `size` tokens, joined by spaces."""
    return [" ".join(tokens[start : start + size]) for start in range(len(tokens) - size + 1)]
