"""Writing the sample's files, with comments from `phrases.yaml` that are the same everywhere."""

import csv
import json
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from threadlab.core.calls import Call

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


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` as UTF-8, creating its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_table(
    path: Path, header: str, rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    """Write `rows` as a CSV file. `header` has the names of the columns, separated by spaces."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header.split(), *rows])


def json_lines(records: Iterable[Any]) -> str:
    """Return `records` as JSON, one on each line."""
    return "".join(f"{json.dumps(record)}\n" for record in records)


def write(corpus: str, layout: Call, folder: Path) -> None:
    """Job: call `layout(folder, writer)` with a writer that the name of the `corpus` seeds."""
    folder.mkdir(parents=True)
    layout.bind()(folder, Writer(corpus))
