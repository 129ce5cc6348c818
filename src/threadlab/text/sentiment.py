"""Sentiment from VADER's lexicon, and subjectivity from TextBlob's."""

from collections.abc import Sequence
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

NEGATORS = frozenset({"not", "n't", "no", "never", "hardly", "cannot", "neither"})
SENTENCE_CHARACTERS = 3000  # VADER takes quadratic time, so it reads no more of a sentence.


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def valence(word: str) -> float:
    """Return the word's valence, from −4 to 4, or zero if the lexicon lacks it."""
    return float(_vader().lexicon.get(word, 0.0))


def polarity(words: Sequence[str]) -> int:
    """Return the sign of a phrase's summed valence. A negator reverses the words after it."""
    total, sign = 0.0, 1
    for word in words:
        if word in NEGATORS:
            sign = -sign
        else:
            total += sign * valence(word)
    return (total > 0) - (total < 0)


@cache
def is_subjective(word: str) -> bool:
    """Say whether the word's senses are, on average, at least half subjective."""
    from textblob.en import sentiment as opinion_words  # It brings all of NLTK.

    return word in opinion_words and bool(opinion_words[word][None][1] >= 0.5)


def sentence_sentiment(text: str) -> dict[str, float]:
    """Return VADER's shares of positive and negative text, and its score from −1 to 1."""
    scores = _vader().polarity_scores(text[:SENTENCE_CHARACTERS])
    return {"positive": scores["pos"], "negative": scores["neg"], "compound": scores["compound"]}
