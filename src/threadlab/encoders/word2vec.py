"""word2vec (Mikolov et al. 2013), as a continuous bag of words with negative sampling.

The mean vector of a word's neighbours learns to tell that word from a few random ones, which are
called negatives. The constants are the usual ones for this method.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from threadlab.core.progress import progress

type Posts = Sequence[Sequence[str]]
type Numbers = npt.NDArray[np.int64]

NEGATIVES = 5
NEGATIVE_POWER = 0.75  # A negative is drawn in proportion to this power of its count.
COMMON_SHARE = 1e-3  # Words with a larger share of the text are thinned out in each epoch.
FIRST_RATE, LAST_RATE = 0.025, 0.0001
GROUP = 8  # This many words share their negatives, which makes the arithmetic a matrix product.
LARGEST_BATCH = 1024


def commonest(posts: Posts, size: int) -> list[str]:
    """Return the `size` commonest words of `posts`, each of which is a list of words."""
    counts = Counter(word for post in posts for word in post)
    return [word for word, _ in counts.most_common(size)]


def fit_word2vec(
    posts: Posts, vocabulary: list[str], dimensions: int, epochs: int, seed: int, window: int = 5
) -> npt.NDArray[np.float32]:
    """Return a vector for each word of `vocabulary`. The other words of `posts` are skipped.

    It always runs on the CPU, where the same seed gives the same vectors.
    """
    random, size = np.random.default_rng(seed), len(vocabulary)
    if not size:
        return np.zeros((0, dimensions), np.float32)
    ids = {word: number for number, word in enumerate(vocabulary)}
    numbered = [[ids[word] for word in post if word in ids] for post in posts]
    text = np.array([word for post in numbered for word in post], np.int64)
    post = np.repeat(np.arange(len(numbered)), list(map(len, numbered)))
    counts = np.bincount(text, minlength=size)
    rarity = COMMON_SHARE * len(text) / counts[text]
    noise = counts**NEGATIVE_POWER
    vectors = torch.from_numpy(random.uniform(-1, 1, (size, dimensions)) / dimensions).float()
    outputs = torch.zeros_like(vectors)
    # The steps of a batch add up, so with few words a large batch would overshoot.
    batch = GROUP * max(1, min(LARGEST_BATCH, size) // GROUP)
    for epoch in progress(range(epochs), "word2vec epochs"):
        kept = random.random(len(text)) < np.sqrt(rarity) + rarity
        steps = int(kept.sum()) // batch
        drawn = random.choice(size, (steps, batch // GROUP, NEGATIVES), p=noise / noise.sum())
        for step, examples in enumerate(_batches(text[kept], post[kept], window, batch, random)):
            rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * (epoch + step / steps) / epochs
            _descend(vectors, outputs, *map(torch.from_numpy, (*examples, drawn[step])), rate=rate)
    return vectors.numpy()


def _batches(
    text: Numbers, post: Numbers, window: int, size: int, random: np.random.Generator
) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """Yield random words of `text`, all their neighbours in one array, and how many each has.

    A word's neighbours are in its own `post`. Each word draws how far it looks, up to `window`, so
    that near words count for more.
    """
    offsets = np.delete(np.arange(-window, window + 1), window)
    text, post = np.pad(text, window), np.pad(post, window, constant_values=-1)
    order = random.permutation(np.flatnonzero(post >= 0))
    for places in order[: len(order) // size * size].reshape(-1, size):
        around = places[:, None] + offsets
        reach = random.integers(1, window + 1, (size, 1))
        near = (post[around] == post[places, None]) & (abs(offsets) <= reach)
        yield text[places], text[around[near]], near.sum(1)


def _descend(
    vectors: Tensor,
    outputs: Tensor,
    words: Tensor,
    neighbours: Tensor,
    sizes: Tensor,
    negatives: Tensor,
    *,
    rate: float,
) -> None:
    """Take one step down the logistic loss of a batch, in both tables of vectors."""
    context = embedding_bag(neighbours, vectors, sizes.cumsum(0) - sizes, mode="mean")
    right, wrong = outputs[words], outputs[negatives]
    groups = context.view(len(negatives), GROUP, -1)
    pull = rate * torch.sigmoid(-(context * right).sum(1, keepdim=True))
    push = -rate * torch.sigmoid(groups @ wrong.mT)
    change = pull * right + (push @ wrong).view_as(context)
    outputs.index_add_(0, words, pull * context)
    outputs.index_add_(0, negatives.flatten(), (push.mT @ groups).flatten(0, 1))
    vectors.index_add_(0, neighbours, change.repeat_interleave(sizes, 0))
