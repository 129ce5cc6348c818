"""Scores of an extract as a whole."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from threadlab.corpora.overlap import normalise

Grams = Counter[tuple[str, ...]]


def grams(text: str, size: int) -> Grams:
    """Count the runs of `size` words in a normalised text."""
    words = normalise(text).split()
    return Counter(zip(*(words[start:] for start in range(size)), strict=False))


def rouge(extract: Grams, summaries: Sequence[Grams]) -> float:
    """Return the ROUGE-N F1 of an extract, without stemming, as a mean over the human summaries."""
    scores = [
        2 * (extract & summary).total() / max(extract.total() + summary.total(), 1)
        for summary in summaries
    ]
    return sum(scores) / len(scores)


def pyramid_score(expressed: Iterable[str], weights: Mapping[str, int]) -> float:
    """Return the share of the pyramid's `weights` that the `expressed` units cover, each once."""
    return sum(weights[unit] for unit in set(expressed)) / sum(weights.values())
