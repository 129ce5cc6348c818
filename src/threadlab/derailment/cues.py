"""Politeness strategies and prompt types, after Zhang et al. (2018), found by our patterns."""

import re
from collections.abc import Sequence
from typing import Self

import numpy as np
import numpy.typing as npt

START = r"(?:^|[.!?]\s+)\W*"
INSIDE = r"\w[\s,]+"
LONG_PUNCTUATION = re.compile(r"(\W{8})\W+")  # `START` would take quadratic time on it.
STRATEGIES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "gratitude": r"\b(?:thanks?|appreciate|grateful)\b",
        "deference": START + r"(?:great|good|nice|excellent|interesting|cool|awesome)\b",
        "greeting": START + r"(?:hi|hello|hey|greetings|dear)\b",
        "apology": r"\b(?:sorry|apolog\w+|oops|forgive me|excuse me|my bad)\b",
        "please": INSIDE + r"please\b",
        "please_start": START + r"please\b",
        "by_the_way": r"\b(?:by the way|btw)\b",
        "direct_question": START + r"(?:what|why|who|how|where|when)\b",
        "direct_start": START + r"(?:so|then|and|but|or)\b",
        "counterfactual": r"\b(?:could|would) you\b",
        "indicative": r"\b(?:can|will) you\b",
        "first_person": INSIDE + r"(?:i|me|my|mine|myself)\b",
        "first_person_start": START + r"(?:i|my)\b",
        "first_person_plural": r"\b(?:we|us|our|ours|let's)\b",
        "second_person": INSIDE + r"(?:you|your|yours|yourself)\b",
        "second_person_start": START + r"(?:you|your)\b",
        "hedge": r"\b(?:maybe|perhaps|possibly|probably|might|seems?|apparently|somewhat)\b",
        "opinion": r"\bi (?:think|believe|suppose|guess|feel|suggest|assume|wonder)\b",
        "factuality": r"\b(?:in fact|actually|really|the point|the truth|the reality|honestly)\b",
        "praise": r"\b(?:agree|helpful|fair|well done|glad|happy|welcome)\b",
        "blame": r"\b(?:wrong|false|bad|nonsense|ridiculous|absurd|stupid|lies?|bias\w*)\b",
    }.items()
}


def politeness(text: str) -> list[float]:
    """Return 1.0 or 0.0 for each of `STRATEGIES`, which says whether `text` uses it."""
    text = LONG_PUNCTUATION.sub(r"\1", text)
    return [float(bool(pattern.search(text))) for pattern in STRATEGIES.values()]


class PromptTypes:
    """Clusters of comments that open their sentences alike, found without labels."""

    def __init__(self, types: int) -> None:
        # Forecasting a user's threads needs this module, and not scikit-learn.
        from sklearn.cluster import KMeans
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline

        self.clusters = make_pipeline(
            TfidfVectorizer(analyzer=_openings, min_df=2), KMeans(types, random_state=0)
        )

    def fit(self, texts: Sequence[str]) -> Self:
        """Find the clusters among `texts`."""
        self.clusters.fit(texts)
        return self

    def transform(self, texts: Sequence[str]) -> npt.NDArray[np.float64]:
        """Return each text's distance from each cluster, in shape (texts, types)."""
        return np.asarray(self.clusters.transform(texts))


def _openings(text: str) -> list[str]:
    pairs = re.findall(START + r"([\w']+)\s+([\w']+)", LONG_PUNCTUATION.sub(r"\1", text.lower()))
    return [phrasing for first, second in pairs for phrasing in (first, f"{first} {second}")]
