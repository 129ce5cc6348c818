"""The derailment paper, and what the front page and the model card say of this study."""

from pathlib import Path

TITLE = "Forecasting derailment"
SOURCE = Path(__file__).parent / "paper.typ"
FINDING = Path(__file__).parent / "finding.typ"
CARD_PURPOSE = (
    "`threadlab forecast` scores, after each comment, how likely a conversation is to end in a "
    "personal attack. It mostly reads how hostile the comment and its ancestors are. It says "
    "nothing about who will make an attack."
)
CARD_METRICS = ["auroc", "recall", "false_positive_rate"]
