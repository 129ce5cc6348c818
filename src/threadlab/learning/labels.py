"""The labels that each study's models give."""

LABELS = {
    "agreement": ["agree", "disagree", "none"],
    "summarization": ["important", "unimportant"],
    "derailment": ["derails", "civil"],
}
