"""Time and peak memory of the applying commands, from start to exit, as the input grows.

    python benchmarks/applying.py COMMENTS WORDS [COMMAND...]

The comments are those of the IAC forum, in their threads, each cut at WORDS words. Run it in a
checkout, after `./reproduce -- data`.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from timing import RUN, say_machine, timed

from threadlab.cli import APPLYING

# The kernel's own mark of the peak. `ru_maxrss` would start from that of this process.
MEASURED = """import sys
from threadlab.cli import main
assert main() == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def run(command: str, file: Path) -> float:
    """Peak memory in GiB, on Linux."""
    output = file.with_suffix(".html" if command == "analyze" else ".jsonl")
    words = [sys.executable, "-c", MEASURED, command, str(file), "-o", str(output)]
    peak = subprocess.run(words, capture_output=True, check=True).stdout
    assert output.stat().st_size
    return int(peak) / 2**20


if __name__ == "__main__":
    say_machine()
    count, words = map(int, sys.argv[1:3])
    posts = pd.read_parquet(RUN / "tables/iac/utterances.parquet").head(count)
    posts["text"] = [" ".join(text.split()[:words]) for text in posts["text"]]
    print(f"{len(posts):,} comments of {posts['text'].str.split().map(len).mean():.0f} words")
    with tempfile.TemporaryDirectory() as folder:
        posts.to_csv(file := Path(folder, "comments.csv"), index=False)
        del posts
        for command in sys.argv[3:] or APPLYING:
            memory, seconds = timed(partial(run, command, file))
            print(f"{command}: {seconds:.0f} s, {memory:.1f} GiB", flush=True)
