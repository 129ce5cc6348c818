"""The summarization paper, and what the front page and the model card say of this study."""

from pathlib import Path

TITLE = "Summarizing arguments"
SOURCE = Path(__file__).parent / "paper.typ"
FINDING = Path(__file__).parent / "finding.typ"
CARD_PURPOSE = (
    "`threadlab summarize` scores how likely each sentence is to belong in a summary of its "
    "conversation. It picks sentences, and does not check that they are true. The scores below are"
    " of its ranking, cut at the number of sentences that are labelled important."
)
CARD_METRICS = ["weighted_f1", "auroc"]
