"""Sentiment from VADER's lexicon, and subjectivity from TextBlob's."""

from collections.abc import Sequence
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

NEGATORS = frozenset({"not", "n't", "no", "never", "hardly", "cannot", "neither"})


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def valence(word: str) -> float:
    """From −4 to 4; zero for a word that the lexicon lacks."""
    return float(_vader().lexicon.get(word, 0.0))


def polarity(words: Sequence[str]) -> int:
    """The sign of a phrase's summed valence, turned round by a negator before its polar words."""
    total, sign = 0.0, 1
    for word in words:
        if word in NEGATORS:
            sign = -sign
        else:
            total += sign * valence(word)
    return (total > 0) - (total < 0)


@cache
def is_subjective(word: str) -> bool:
    """Whether the word's senses are, on average, at least half subjective."""
    from textblob.en import sentiment as opinion_words  # It brings all of NLTK.

    return word in opinion_words and bool(opinion_words[word][None][1] >= 0.5)


def sentence_sentiment(text: str) -> dict[str, float]:
    """VADER's shares of positive and negative text, and its overall score from −1 to 1."""
    scores = _vader().polarity_scores(text)
    return {"positive": scores["pos"], "negative": scores["neg"], "compound": scores["compound"]}
