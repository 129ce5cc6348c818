"""Starting Snakemake."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from pathlib import Path
from typing import Any

from threadlab.core.disk import FULL, is_full, says_full
from threadlab.core.places import KNOWN_RUNS, RESULTS, WORKFLOW
from threadlab.errors import ThreadlabError
from threadlab.registry.parameters import SCALES
from threadlab.running.encoders import prepare_encoders
from threadlab.running.fork_server import fork_server
from threadlab.running.gpus import gpus
from threadlab.running.locks import in_use
from threadlab.running.run import Run

RESERVED = (*SCALES, "shared", "reports", "accept")
DRY_RUN = re.compile(r"--dry-?run|-[pqkFf]*n[a-zA-Z]*")
# A study's tables, and its figures, are each one output of Snakemake's.
EXHIBIT = re.compile(r"(.*results/[^/]+/report/(?:tables|figures|own)/\w+)/[^/]*")
# Lines of Snakemake's that say nothing new. Its own log, under .snakemake/log, has them all.
CHATTER = re.compile(
    r"Select jobs|Execute \d|Finished jobid|\[\w{3} \w{3} [ \d]\d |Shell command: |$"
    r"|SNAKEMAKE$|=+$|  (Date|Workflow ID|Platform|Host|User|\w+ version|Command|Snakefile): "
    r"|  (\w+ directory|Config \S+): |Using (shell|workflow)|Assuming|Rules claiming|Conda env"
    r"|RuleException|CalledProcessError|Command 'set -euo pipefail"
)
KILLED = re.compile(r"exit status 137|Signals\.SIGKILL")
ELSEWHERE = re.compile(r"--profile|--executor|-e$")
PROFILES = WORKFLOW / "workflow/profiles"


def _runs(arguments: Sequence[str]) -> bool:
    return not any(map(DRY_RUN.fullmatch, arguments))


def _elsewhere(arguments: Sequence[str]) -> bool:
    """Whether a profile or an executor of the user's choice says where jobs run."""
    return "SNAKEMAKE_PROFILE" in os.environ or any(map(ELSEWHERE.match, arguments))


def _spelled_out(arguments: Sequence[str]) -> Iterator[str]:
    """Yield `arguments`, with paths that Snakemake knows in place of two shorthands.

    A bundled profile's name becomes its folder, and a table's or figure's file becomes the output
    that holds it.
    """
    words = [
        part
        for argument in arguments
        for part in re.sub("^--profile=", "--profile\0", argument).split("\0")
    ]
    for before, word in pairwise(["", *words]):
        if before == "--profile" and word == "slurm" and not Path(word).is_dir():
            yield str(PROFILES / word)
        else:
            yield found[1] if (found := EXHIBIT.fullmatch(word)) else word


@contextmanager
def snakemake_command(config: dict[str, Any], here: bool = True) -> Iterator[list[str]]:
    """Yield the Snakemake command for a run. Arguments that are appended override its options.

    Only a run `here` gets our profile, since a workflow profile would override the user's.
    """
    RESULTS.mkdir(exist_ok=True)
    # Under results/, so that jobs on a cluster can read it too.
    with tempfile.NamedTemporaryFile("w", dir=RESULTS, prefix=".run-", suffix=".json") as file:
        json.dump(config, file)
        file.flush()
        devices = len(gpus()) if here else 0
        profile = ("--workflow-profile", str(PROFILES / ("gpu" if devices else "cpu")))
        yield [
            *(sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")),
            *("--configfile", file.name),
            *(("--resources", f"gpu={devices}") if devices else ()),
            *(profile if here else ("--rerun-incomplete",)),
        ]


def run_workflow(config: dict[str, Any], arguments: Sequence[str]) -> None:
    """Run Snakemake, and stop with the jobs' own messages if it fails."""
    run, runs = Run(config), _runs(arguments)
    run.check_data()
    if Path(run.folder, "receipts").exists() and not (KNOWN_RUNS / run.name).exists():
        raise ThreadlabError(
            f"Without .snakemake/, a change of code or parameters since {run.folder} was made "
            f"would go unseen. Bring that folder along, or delete {run.folder}."
        )
    if runs and is_full(Path.cwd()):
        raise ThreadlabError(FULL)
    if runs and not run.rebuilds:
        prepare_encoders(run.settings)
    failures = Path(run.folder, "failures")
    if runs:
        shutil.rmtree(failures, ignore_errors=True)
    # Jobs announce themselves in a line each; a dry run is all about the detail.
    quiet = ["--quiet", "rules", "--nolock"] if runs else []
    full = killed = False
    # A process that has touched CUDA cannot be forked safely, and nor can one on macOS.
    forks = (
        run.scale == "sample" and sys.platform == "linux" and not (_elsewhere(arguments) or gpus())
    )
    with (
        snakemake_command(config | {"checked": True}, not _elsewhere(arguments)) as command,
        # Snakemake holds the folder too, in case it outlives this process.
        in_use() as lock,
        fork_server() if forks and runs else nullcontext(dict[str, str]()) as variables,
        subprocess.Popen(
            [*command, *quiet, *_spelled_out(arguments)],
            stderr=subprocess.PIPE,
            text=True,
            pass_fds=[lock],
            env=os.environ | variables,
        ) as process,
    ):
        for line in process.stderr or ():
            full |= says_full(line)
            killed |= bool(KILLED.search(line))
            if not (quiet and (CHATTER.match(line) or full)):
                print(line, end="", file=sys.stderr, flush=True)
    if process.returncode:
        if full or is_full(Path.cwd()):
            raise ThreadlabError(FULL)
        messages = [file.read_text(encoding="utf-8") for file in sorted(failures.glob("*"))]
        messages += ["A job was killed, perhaps for lack of memory: try `-- --cores 1`."] * killed
        raise ThreadlabError("\n".join(dict.fromkeys(messages)) or "Snakemake stopped; see above.")


def reproduce(scale: str, name: str | None, assignments: list[str], arguments: list[str]) -> int:
    """Run the workflow at a `scale`, print where its report is, and return the exit status.

    `name` and the `KEY=VALUE` `assignments` make a variation. `arguments` are passed to Snakemake.
    """
    if assignments and not name:
        raise ThreadlabError("--set needs --name RUN, so that the default run stays as it is.")
    if name is not None and (not re.fullmatch(r"\w[\w.-]*", name) or name.casefold() in RESERVED):
        raise ThreadlabError(
            f"--name takes letters, digits, _, - and ., and none of {', '.join(RESERVED)}."
        )
    if any(argument.startswith("--configfile") for argument in arguments):
        raise ThreadlabError("--configfile would replace the scale and the name: use --set.")
    runs = _runs(arguments)
    here = not _elsewhere(arguments)
    if scale == "paper" and runs and here and arguments != ["data"] and not gpus():
        raise ThreadlabError(
            "The paper scale trains every layer of the encoder, which needs a CUDA GPU, and none "
            "was found. `./reproduce` runs every model family on a CPU; `./reproduce paper -- -n` "
            "shows what the paper scale would do."
        )
    with in_use(first=runs):
        # A run that was killed leaves its configuration file behind.
        for left in RESULTS.glob(".run-*.json") if runs else ():
            left.unlink()
        run_workflow({"scale": scale, "name": name, "set": assignments}, arguments)
    report = RESULTS / (name or scale) / "report"
    if runs and report.exists():
        page = report / "index.html"
        print(f"The report: {page if page.exists() and not arguments else report}")
        for own_report in sorted(report.glob("own/*/report.html")):
            print(f"The report on {own_report.parent.name}: {own_report}")
    return 0
