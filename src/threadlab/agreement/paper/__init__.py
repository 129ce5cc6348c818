"""The agreement paper, and what the front page and the model card say of this study."""

from pathlib import Path

TITLE = "Detecting agreement"
SOURCE = Path(__file__).parent / "paper.typ"
FINDING = Path(__file__).parent / "finding.typ"
CARD_PURPOSE = (
    "`threadlab agreement` labels a reply as agreeing with what it quotes, or else with its "
    "parent; as disagreeing; or as neither. It is reliable on a short reply that says so outright,"
    " and much less so on a long one that only argues. It misses sarcasm. Its score is for classes"
    " of equal weight. Corpora that are labelled by sides are tested on agreeing against "
    "disagreeing alone."
)
CARD_METRICS = ["macro_f1", "auroc"]
