"""Sentences, words and part-of-speech tags. Forum text is messy and long, so the rules are few."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

LINK = re.compile(r"(?:https?://|www\.)\S+|\[(?:img|url)\b[^\]]*\]", re.IGNORECASE)
TOKEN = re.compile(rf"{LINK.pattern}|\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+|[^\w\s]", re.I)
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
SENTENCE_END = re.compile(
    r"(?<!\b(?:mr|ms|dr|st|vs))(?<!\b(?:mrs|e\.g|i\.e|u\.s))(?<![.!?])([.!?]++[\"')\]]*)\s+|\n",
    re.IGNORECASE,
)


def straighten(text: str) -> str:
    """Typographic apostrophes, and those that a tokenizer left spaced out, as typed ones."""
    return re.sub(r"(?<=\w) ?' ?(?=(?:s|t|m|d|re|ve|ll)\b)", "'", text.replace("’", "'"))


def words(text: str) -> list[str]:
    """Lower-case words; a contraction is one word."""
    return WORD.findall(straighten(text).lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in ENGLISH_STOP_WORDS and "'" not in word]


def sentences(text: str) -> list[str]:
    """Cut after closing punctuation and at line ends."""
    cut = SENTENCE_END.sub(lambda end: f"{end[1] or ''}\n", text).split("\n")
    return [sentence.strip() for sentence in cut if sentence.strip()]


@lru_cache(maxsize=4096)
def tagged(text: str) -> tuple[tuple[tuple[str, str], ...], ...]:
    """Each sentence as (token, Penn Treebank tag) pairs, from TextBlob's bundled tagger."""
    from textblob.en import parser  # It brings all of NLTK, which most jobs do not need.

    tokens = (TOKEN.findall(sentence) for sentence in sentences(straighten(text)))
    return tuple(tuple((token, tag) for token, tag in parser.find_tags(own)) for own in tokens)


def ngrams(tokens: list[str], size: int) -> list[str]:
    return [" ".join(tokens[start : start + size]) for start in range(len(tokens) - size + 1)]
