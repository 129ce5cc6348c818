"""Processor time and peak memory of reading a user's file, without markup or models.

    python benchmarks/reading.py [BASELINE]

BASELINE is the `src` folder of a checkout of commit b6a90ad, which is then measured too. The files
are generated from a fixed seed. Each is read in a new process, on Linux, under a 4 GiB cap on its
address space.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from memory import PEAK_KIB, cap_address_space

CURRENT = """from threadlab.importing.comments import read_threads
from threadlab.importing.inputs import from_file
"""
BASELINE = """from functools import partial
from threadlab.corpora.records import from_file
from threadlab.corpora.threads import read_threads
from_file = partial(from_file, required=["text"])
"""
MEASURED = f"""import pathlib, sys, time
from threadlab.errors import ThreadlabError
started, outcome = time.process_time(), "read"
try:
    read_threads(from_file(pathlib.Path(sys.argv[1])))
except ThreadlabError:
    outcome = "refused"
peak = {PEAK_KIB}
print(f"{{outcome}}, {{time.process_time() - started:.2f}} s, {{peak / 1024:,.0f}} MiB")
"""


def comments(count: int, words: int) -> Iterator[dict[str, object]]:
    """Yield comments in threads of 20, under the names that both versions read."""
    generator = random.Random(0)
    vocabulary = ["".join(generator.choices("etaoinshrdlu", k=4)) for _ in range(5000)]
    for number in range(count):
        yield {
            "conversation_id": number // 20,
            "id": number,
            "reply_to": number - 1 if number % 20 else "",
            "speaker": f"u{number % 997}",
            "timestamp": 1_700_000_000 + number,
            "text": " ".join(generator.choices(vocabulary, k=words)),
        }


def table(count: int, words: int) -> Iterator[str]:
    yield "conversation_id,id,reply_to,speaker,timestamp,text\n"
    for comment in comments(count, words):
        yield ",".join(map(str, comment.values())) + "\n"


def dump(count: int, words: int) -> Iterator[str]:
    """Yield JSON Lines with 40 fields that are not needed, as a dump of Reddit has."""
    unneeded = {f"field_{n}": [None, False, 0, "some value"][n % 4] for n in range(40)}
    for comment in comments(count, words):
        yield json.dumps(comment | unneeded) + "\n"


FILES: dict[str, Callable[[], Iterator[str]]] = {
    "1,000 comments of 50 words.csv": lambda: table(1000, 50),
    "75,000 comments of 50 words.csv": lambda: table(75_000, 50),
    "500,000 comments of 2 words.csv": lambda: table(500_000, 2),
    "100,000 comments with 46 fields.jsonl": lambda: dump(100_000, 50),
    "1,000,000 comments of 32 words.csv": lambda: table(1_000_000, 32),
    "8,000,000 comments of 1 word.csv": lambda: iter(["text\n", "word\n" * 8_000_000]),
}


def measure(imports: str, file: Path, source: Path) -> str:
    """Return the outcome, time and peak memory of reading `file` with the code in `source`."""
    finished = subprocess.run(
        [sys.executable, "-B", "-c", imports + MEASURED, str(file)],
        env=os.environ | {"PYTHONPATH": str(source)},
        preexec_fn=cap_address_space,
        capture_output=True,
        text=True,
    )
    return finished.stdout.strip() or f"failed ({finished.stderr.strip().splitlines()[-1:]})"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in FILES.items():
            with (file := Path(folder, name)).open("w", encoding="utf-8") as saved:
                saved.writelines(lines())
            print(f"{name}, {file.stat().st_size / 1e6:.1f} MB")
            print(f"  now: {measure(CURRENT, file, Path(__file__).parents[1] / 'src')}", flush=True)
            for baseline in sys.argv[1:2]:
                print(f"  baseline: {measure(BASELINE, file, Path(baseline))}", flush=True)
            file.unlink()
