"""The tone of a single comment, learned from rated comments and from no derailment label."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.corpora.overlap import normalise, overlaps
from threadlab.corpora.splits import inner_folds
from threadlab.encoders.pieces import Pieces
from threadlab.learning.stacking.blocks import Block, Matrix, hashed, tokens
from threadlab.learning.stacking.member import Member, fit_member
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stored import store_members

WHOLE = 1 / 3  # The weight of a comment as a whole, beside that of its highest piece.
FEW = 3  # The score of this many tokens counts half.


def learn(
    source: str,
    tables: Path,
    vectors: Path,
    tested: list[Path],
    stacking: StackingSettings,
    seed: int,
    members: Path,
) -> None:
    """Job: write to `members` a regression on words, and one on vectors, for the corpus `source`.

    They learn its rated comments, without any that shares text with the `tested` corpora.
    """
    rated = pd.read_parquet(tables / "tones.parquet")
    known = [pd.read_parquet(t / "utterances.parquet")["text"] for t in tested]
    usable = np.flatnonzero(~overlaps(rated["text"], (text for texts in known for text in texts)))
    rows = rated.assign(content=rated["text"].map(normalise))
    inner = inner_folds(rows, usable, stacking.inner_folds, seed)
    targets = rated.drop(columns=["item", "group", "text"]).to_numpy()
    blocks: dict[str, Block] = {
        "words": hashed(map(tokens, rated["text"])),
        "vectors": Pieces.load(vectors, source).mean(),
    }
    fitted = {
        f"{source}/{name}": fit_member(block, targets, np.ones(len(rows)), inner, stacking)[0]
        for name, block in blocks.items()
    }
    store_members(fitted, members)


class Comments:
    """What the members read of some comments: the words of the whole, and of each piece."""

    def __init__(self, texts: Sequence[Sequence[str]], pieces: Pieces) -> None:
        """`texts` has the pieces of each comment, and `pieces` their vectors."""
        words = [[tokens(piece) for piece in text] for text in texts]
        self.pieces, self.sizes = pieces, np.array([[len(p)] for text in words for p in text])
        self.whole = hashed([word for piece in text for word in piece] for text in words)
        self.apart = hashed(piece for text in words for piece in text)

    def rate(self, members: Mapping[str, Member], source: str) -> Matrix:
        """Return a score for each tone that `source` rates, in shape (comments, tones).

        It is mostly that of the comment's highest piece, so that an insult is not lost in a long
        comment. The score of very few words is drawn toward the average, which is zero.
        """
        words, pieces = members[f"{source}/words"], self.pieces
        by_vector = members[f"{source}/vectors"].scores(pieces.vectors)
        lengths = np.add.reduceat(self.sizes, pieces.starts)
        whole = (words.scores(self.whole) + pieces.mean(by_vector)) * lengths / (lengths + FEW)
        apart = (words.scores(self.apart) + by_vector) * self.sizes / (self.sizes + FEW)
        return np.asarray((WHOLE * whole + (1 - WHOLE) * pieces.peak(apart)) / 2)

    def tone(self, members: Mapping[str, Member]) -> Matrix:
        """Return the block `tone`: for each source of `members`, the mean of its scores."""
        sources = dict.fromkeys(name.partition("/")[0] for name in members)
        return np.column_stack([self.rate(members, source).mean(axis=1) for source in sources])
