"""Peak memory of the applying commands on inputs at their limits.

    python benchmarks/limits.py [COMMAND...]

The files are generated from a fixed seed. Each command runs in a new process, on Linux, under a
4 GiB cap on its address space. The encoder is loaded and reads a few texts. After those, random
vectors take the place of its output, since real ones would take hours and no more memory.
"""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from memory import PEAK_KIB, cap_address_space

MEASURED = f"""import numpy
from threadlab.cli import main
from threadlab.encoders.frozen import FrozenEncoder
real, random = FrozenEncoder.embed, numpy.random.default_rng(0)
def embed(encoder, texts):
    width = real(encoder, texts[:32]).shape[1]
    rows = [random.random(width, "f") for _ in texts]
    return numpy.stack(rows) if rows else numpy.empty((0, width), "f")
FrozenEncoder.embed = embed
assert main() == 0
print({PEAK_KIB})
"""


class Input(NamedTuple):
    """A generated file, and the commands that are measured on it."""

    commands: tuple[str, ...]
    comments: int
    sentences: int
    """Of each comment."""
    words: int
    """Of each sentence."""
    conversations: int = 1


INPUTS = [
    Input(("forecast", "agreement"), comments=100_000, sentences=3, words=15),
    Input(("forecast", "agreement"), comments=100_000, sentences=15, words=3),
    Input(("summarize", "analyze"), comments=100_000, sentences=1, words=45),
    Input(("forecast",), comments=1_000_000, sentences=1, words=32, conversations=10),
]


def write(shape: Input, file: Path) -> None:
    generator = random.Random(0)
    vocabulary = ["".join(generator.choices("etaoinshrdlu", k=4)) for _ in range(20_000)]
    with file.open("w", encoding="utf-8", newline="") as saved:
        rows = csv.writer(saved)
        rows.writerow(["conversation_id", "id", "speaker", "text"])
        for number in range(shape.comments):
            said = (generator.choices(vocabulary, k=shape.words) for _ in range(shape.sentences))
            text = " ".join(" ".join(words).capitalize() + "." for words in said)
            rows.writerow([number % shape.conversations, number, f"u{number % 97}", text])


def measure(command: str, file: Path) -> str:
    """Return the peak memory of `command` on `file`, or its last message if it fails."""
    output = file.with_name("output.html" if command == "analyze" else "output.csv")
    finished = subprocess.run(
        [sys.executable, "-c", MEASURED, command, str(file), "-o", str(output)],
        preexec_fn=cap_address_space,
        capture_output=True,
        text=True,
    )
    if finished.returncode:
        return f"failed: {finished.stderr[-400:]}"
    return f"{int(finished.stdout) / 2**20:.1f} GiB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for shape in INPUTS:
            write(shape, file := Path(folder, "comments.csv"))
            print(f"{shape}, {file.stat().st_size / 1e6:.0f} MB")
            for command in shape.commands:
                if command in (sys.argv[1:] or [command]):
                    print(f"  {command}: {measure(command, file)}", flush=True)
