"""Scores of an extract as a whole."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from threadlab.corpora.overlap import normalise

Grams = Counter[tuple[str, ...]]


def grams(text: str, size: int) -> Grams:
    words = normalise(text).split()
    return Counter(zip(*(words[start:] for start in range(size)), strict=False))


def rouge(extract: Grams, summaries: Sequence[Grams]) -> float:
    """ROUGE-N F1, without stemming, as a mean over the human summaries."""
    scores = [
        2 * (extract & summary).total() / max(extract.total() + summary.total(), 1)
        for summary in summaries
    ]
    return sum(scores) / len(scores)


def pyramid_score(expressed: Iterable[str], weights: Mapping[str, int]) -> float:
    """The share of the pyramid's weight that the extract covers; a unit counts once."""
    return sum(weights[unit] for unit in set(expressed)) / sum(weights.values())
