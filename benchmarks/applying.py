"""Time and peak memory of the applying commands and functions, from start to exit.

    python benchmarks/applying.py COMMENTS [NAME...] [--baseline SRC]

The comments are whole posts of the IAC forum, in their threads; with 0, they are those of
`examples/threads.csv`. A NAME is a command, or a Python function such as `forecast()`. `--baseline`
also times the `src` folder of another commit. Run it in a checkout, after `./reproduce -- data`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from memory import PEAK_KIB
from timing import RUN, say_machine, timed

from threadlab.cli import APPLYING

EXAMPLE = Path("examples/threads.csv")
COMMAND = "from threadlab.cli import main; assert main() == 0"
FUNCTION = (
    "import pandas, sys, threadlab.applying as applying;"
    "table = pandas.read_csv(sys.argv[2], dtype=str, keep_default_na=False);"
    "assert len(getattr(applying, sys.argv[1])(table))"
)


def run(name: str, file: Path, folder: str, source: str | None = None) -> float:
    """Run a command or a function in a new process, and return its peak memory in GiB, on Linux."""
    output = Path(folder, "output.html" if name == "analyze" else "output.jsonl")
    code = f"{FUNCTION if name.endswith('()') else COMMAND}\nprint({PEAK_KIB})"
    words = [sys.executable, "-c", code, name.removesuffix("()"), str(file), "-o", str(output)]
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    peak = subprocess.run(words, capture_output=True, check=True, env=environment).stdout
    return int(peak) / 2**20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comments", type=int)
    parser.add_argument("names", nargs="*", default=[n for n in APPLYING if n != "train"])
    parser.add_argument("--baseline")
    options = parser.parse_args()
    say_machine()
    with tempfile.TemporaryDirectory() as scratch:
        run("forecast", comments := EXAMPLE, scratch)  # This fetches and exports the encoder.
        if options.comments:
            posts = pd.read_parquet(RUN / "tables/iac/utterances.parquet").tail(options.comments)
            print(
                f"{len(posts):,} comments of {posts['text'].str.split().map(len).mean():.0f} words"
            )
            posts.to_csv(comments := Path(scratch, "comments.csv"), index=False)
        for asked in options.names:
            memory, seconds = timed(partial(run, asked, comments, scratch))
            line = f"{asked}: {seconds:.1f} s, {memory:.1f} GiB"
            if options.baseline:
                _, before = timed(partial(run, asked, comments, scratch, options.baseline))
                line += f"; the baseline takes {before:.1f} s, {before / seconds:.1f} times as long"
            print(line, flush=True)
