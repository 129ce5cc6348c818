"""Starting Snakemake."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from threadlab.errors import ThreadlabError
from threadlab.running.locks import gpus, in_use
from threadlab.running.places import RESULTS, WORKFLOW
from threadlab.running.rules import Run
from threadlab.settings import SCALES

RESERVED = (*SCALES, "shared", "reports", "accept")
DRY_RUN = re.compile(r"--dry-?run|-[pqkFf]*n[a-zA-Z]*")
# A study's tables, and its figures, are each one output of Snakemake's.
EXHIBIT = re.compile(r"(.*results/[^/]+/report/(?:tables|figures)/\w+)/[^/]*")
# Lines of Snakemake's that say nothing new. Its own log, under .snakemake/log, has them all.
CHATTER = re.compile(
    r"Select jobs|Execute \d|Finished jobid|\[\w{3} \w{3} [ \d]\d |Shell command: |$"
    r"|SNAKEMAKE$|=+$|  (Date|Workflow ID|Platform|Host|User|\w+ version|Command|Snakefile): "
    r"|  (\w+ directory|Config \S+): |Using (shell|workflow)|Assuming|Rules claiming|Conda env"
    r"|RuleException|CalledProcessError|Command 'set -euo pipefail"
)
ELSEWHERE = ("--profile", "--executor")


def _runs(arguments: Sequence[str]) -> bool:
    return not any(map(DRY_RUN.fullmatch, arguments))


@contextmanager
def snakemake_command(config: dict[str, Any]) -> Iterator[list[str]]:
    """The command for a run, up to the user's own arguments, which override these."""
    RESULTS.mkdir(exist_ok=True)
    # Under results/, so that jobs on a cluster can read it too.
    with tempfile.NamedTemporaryFile("w", dir=RESULTS, prefix=".run-", suffix=".json") as file:
        json.dump(config, file)
        file.flush()
        devices = len(gpus())
        profile = WORKFLOW / "workflow/profiles" / ("gpu" if devices else "cpu")
        yield [
            *(sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")),
            *("--configfile", file.name),
            *(("--resources", f"gpu={devices}") if devices else ()),
            *("--workflow-profile", str(profile)),
        ]


def run_workflow(config: dict[str, Any], arguments: Sequence[str]) -> None:
    """Run Snakemake, and stop with the jobs' own messages if it fails."""
    run = Run(config)
    run.check_data()
    failures = Path(run.folder, "failures")
    shutil.rmtree(failures, ignore_errors=True)
    # Jobs announce themselves in a line each; a dry run is all about the detail.
    quiet = ["--quiet", "rules", "--nolock"] if _runs(arguments) else []
    arguments = [found[1] if (found := EXHIBIT.fullmatch(own)) else own for own in arguments]
    with (
        snakemake_command(config) as command,
        subprocess.Popen(
            [*command, *quiet, *arguments], stderr=subprocess.PIPE, text=True
        ) as process,
    ):
        for line in process.stderr or ():
            if not (quiet and CHATTER.match(line)):
                print(line, end="", file=sys.stderr, flush=True)
    if process.returncode:
        messages = [file.read_text(encoding="utf-8") for file in sorted(failures.glob("*"))]
        raise ThreadlabError("\n".join(dict.fromkeys(messages)) or "Snakemake stopped; see above.")


def reproduce(scale: str, name: str | None, assignments: list[str], arguments: list[str]) -> int:
    if assignments and not name:
        raise ThreadlabError("--set needs --name RUN, so that the default run stays as it is.")
    if name is not None and (not re.fullmatch(r"\w[\w.-]*", name) or name.casefold() in RESERVED):
        raise ThreadlabError(
            f"--name takes letters, digits, _, - and ., and none of {', '.join(RESERVED)}."
        )
    runs = _runs(arguments)
    here = (
        not any(own.startswith(ELSEWHERE) for own in arguments)
        and "SNAKEMAKE_PROFILE" not in os.environ
    )
    if scale == "paper" and runs and here and arguments != ["data"] and not gpus():
        raise ThreadlabError(
            "The paper scale trains every layer of the encoder, which needs a CUDA GPU, and none "
            "was found. `./reproduce` runs every model family on a CPU; `./reproduce paper -- -n` "
            "shows what the paper scale would do."
        )
    with in_use(first=runs):
        run_workflow({"scale": scale, "name": name, "set": assignments}, arguments)
    report = RESULTS / (name or scale) / "report"
    if runs and report.exists():
        page = report / "index.html"
        print(f"The report: {page if page.exists() and not arguments else report}")
    return 0
