"""SumBasic, KL-Sum and LexRank. Each gives one score per sentence, from its content words.

By default they agree with `sumy` on the same tokens, except that a sentence with no content word
always comes last, and a repeated sentence is ranked at each place where it stands. sumy's SumBasic
and KL-Sum each leave out a part of the published algorithm, and so prefer short sentences; the
functions whose names end in `_published` have those parts.
"""

from collections.abc import Callable, Sequence

import numpy as np
import numpy.typing as npt
from scipy.sparse import coo_array, csr_array, diags_array

Sentences = Sequence[Sequence[str]]
Vector = npt.NDArray[np.float64]

# Like sumy, stop the power iteration early. Run to the end, it would only count neighbours.
LEXRANK_TOLERANCE = 0.1
SMOOTHING = 0.01  # The count that KL-Sum adds to every word of the summary.


def _counts(sentences: Sentences) -> csr_array:
    ids: dict[str, int] = {}
    columns = [ids.setdefault(word, len(ids)) for sentence in sentences for word in sentence]
    rows = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    shape = (len(sentences), max(len(ids), 1))
    return coo_array((np.ones(len(columns)), (rows, columns)), shape=shape).tocsr()


def _greedy(
    counts: csr_array, merit: Callable[[], Vector], take: Callable[[slice], None]
) -> Vector:
    """Pick sentences one by one by their `merit`, and score them so that earlier picks are higher.

    Of equals, the earlier sentence is picked. `take` is told the entries of `counts` of each pick.
    """
    excluded = np.where(np.diff(counts.indptr), 0, -np.inf)
    scores, starts = np.zeros(len(excluded)), counts.indptr.tolist()
    for waiting in range(np.count_nonzero(excluded == 0), 0, -1):
        values = merit() + excluded
        top = values.item(values.argmax())
        best = int((values >= top - 1e-12 * abs(top)).argmax())
        scores[best], excluded[best] = waiting / len(scores), -np.inf
        take(slice(starts[best], starts[best + 1]))
    return scores


def _lengths_and_shares(counts: csr_array) -> tuple[Vector, Vector]:
    """Return each sentence's length, at least one, and each word's share of all the words."""
    return np.maximum(counts.sum(axis=1), 1), counts.sum(axis=0) / max(counts.sum(), 1)


def word_frequency(sentences: Sentences) -> Vector:
    """Score each sentence by its mean word probability: SumBasic before it picks anything.

    The scores are scaled by the number of distinct words, so that they are near one.
    """
    counts = _counts(sentences)
    lengths, probability = _lengths_and_shares(counts)
    return np.asarray(counts @ probability / lengths * len(probability))


def sumbasic(sentences: Sentences) -> Vector:
    """Score each sentence, a list of words, by how early sumy's SumBasic picks it.

    It picks the sentence with the highest mean word probability, and then squares the probability
    of each of its words.
    """
    counts = _counts(sentences)
    lengths, probability = _lengths_and_shares(counts)
    word, powers = counts.indices, 2.0 ** np.minimum(counts.data, 64)

    def take(entries: slice) -> None:
        probability[word[entries]] **= powers[entries]

    return _greedy(counts, lambda: counts @ probability / lengths, take)


def sumbasic_published(sentences: Sentences) -> Vector:
    """Score as `sumbasic` does, but pick only among the sentences with the likeliest word."""
    counts = _counts(sentences)
    lengths, probability = _lengths_and_shares(counts)
    word, holds = counts.indices, (counts > 0).astype(float)
    unpicked = holds.sum(axis=0)

    def merit() -> Vector:
        available = np.where(unpicked > 0, probability, -1)
        has_likeliest = holds @ (available == available.max()) > 0
        return np.asarray(np.where(has_likeliest, counts @ probability / lengths, -1))

    def take(entries: slice) -> None:
        probability[word[entries]] **= 2
        unpicked[word[entries]] -= 1

    return _greedy(counts, merit, take)


def klsum_published(sentences: Sentences) -> Vector:
    """Score as `klsum` does, but by the divergence over every word, with the summary smoothed."""
    counts = _counts(sentences)
    lengths, share = _lengths_and_shares(counts)
    used = np.full_like(share, SMOOTHING)
    word, row = counts.indices, np.repeat(np.arange(len(lengths)), np.diff(counts.indptr))

    def merit() -> Vector:
        # Σ p·log(q), without the part that is the same for every sentence.
        gains = np.bincount(row, share[word] * np.log1p(counts.data / used[word]), len(lengths))
        return np.asarray(gains - np.log(used.sum() + lengths))

    def take(entries: slice) -> None:
        used[word[entries]] += counts.data[entries]

    return _greedy(counts, merit, take)


def klsum(sentences: Sentences) -> Vector:
    """Score each sentence, a list of words, by how early sumy's KL-Sum picks it.

    It picks the sentence that leaves the summary least divergent from the document, over the
    words that the summary holds.
    """
    counts = _counts(sentences)
    lengths = counts.sum(axis=1)
    share = (counts.sum(axis=0) / max(counts.sum(), 1)).clip(1e-300)
    used = np.zeros_like(share)
    word, row = counts.indices, np.repeat(np.arange(len(lengths)), np.diff(counts.indptr))

    def terms(shares: Vector, uses: Vector) -> Vector:
        return np.where(uses > 0, shares * np.log(shares / np.maximum(uses, 1)), 0)

    def merit() -> Vector:
        # Σ p·log(p/q) = Σ p·log(p/uses) + Σ p·log(length); a sentence changes only its own words.
        now = terms(share, used)
        changed = terms(share[word], used[word] + counts.data) - now[word]
        new_mass = np.bincount(row, share[word] * (used[word] == 0), len(lengths))
        mass, length = share[used > 0].sum() + new_mass, np.maximum(used.sum() + lengths, 1)
        return np.asarray(
            -now.sum() - np.bincount(row, changed, len(lengths)) - mass * np.log(length)
        )

    def take(entries: slice) -> None:
        used[word[entries]] += counts.data[entries]

    return _greedy(counts, merit, take)


def lexrank(sentences: Sentences, threshold: float = 0.1) -> Vector:
    """Score each sentence, a list of words, by its centrality in the graph of sentences.

    Two are linked if their TF-IDF cosine is above `threshold`.
    """
    counts, size = _counts(sentences), len(sentences)
    if not counts.nnz:
        return np.zeros(size)
    weighted = counts @ diags_array(np.log(size / (1 + (counts > 0).sum(axis=0))))
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    unit = diags_array(1 / np.where(lengths > 0, lengths, 1)) @ weighted
    links = (unit @ unit.T > threshold).astype(float)
    degrees = np.maximum(links.sum(axis=1), 1)
    centrality, change = np.full(size, 1 / size), np.inf
    while links.nnz and change > LEXRANK_TOLERANCE:
        spread = links.T @ (centrality / degrees)
        spread /= np.linalg.norm(spread)
        centrality, change = spread, float(np.linalg.norm(spread - centrality))
    # Words that every other sentence has carry no weight, but still beat having no words.
    return np.where(np.diff(counts.indptr), centrality, -1.0 if centrality.min() == 0 else 0.0)
