"""Comments put together from `phrases.yaml`, the same on every machine."""

import random
import re
from pathlib import Path

import yaml

PHRASES: dict[str, list[str]] = yaml.safe_load(
    (Path(__file__).parent / "phrases.yaml").read_bytes()
)
NOISE = 0.25  # How often a comment's tone is not the one that its label suggests.


class Writer(random.Random):
    """A seeded random generator that also makes up sentences, comments and speakers."""

    def sentence(self, kind: str) -> str:
        """Return a random phrase of this `kind`, with its slots filled in."""

        def fill(slot: re.Match[str]) -> str:
            return (
                str(self.randint(2, 999)) if slot[1] == "count" else self.choice(PHRASES[slot[1]])
            )

        text = re.sub(r"{(\w+)}", fill, self.choice(PHRASES[kind]))
        return text[0].upper() + text[1:]

    def comment(self, tone: str, *others: str) -> str:
        """Return a sentence in `tone`, or now and then in one of the `others`, and then a claim."""
        if others and self.random() < NOISE:
            tone = self.choice(others)
        return f"{self.sentence(tone)} {self.sentence('claim')}"

    def reply(self, label: str) -> str:
        """Return a response that mostly has the tone of the agreement `label`."""
        return self.comment(label, "agree", "disagree", "none")

    def context(self, derails: bool, comments: int) -> list[str]:
        """Return this many `comments`, which are mostly tense if the conversation `derails`."""
        return [
            self.comment("tense" if derails else "civil", "tense", "civil") for _ in range(comments)
        ]

    def speaker(self) -> str:
        """Return a random user name."""
        return self.choice(PHRASES["speakers"])
