"""`beyond.derailment` in `params.yaml`. docs/beyond.md explains each input of a candidate."""

from typing import Literal

from threadlab.learning.stacking.settings import Search

DerailmentInput = Literal[
    "words",
    "cues",
    "vectors",
    "comments",
    "joined",
    "agreement",
    "elsewhere",
    "speakers",
    "replies",
]
DerailmentSearch = Search[DerailmentInput]
