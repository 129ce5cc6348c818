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

from threadlab.core.places import RESULTS, WORKFLOW
from threadlab.core.writing import FULL, is_full, says_full
from threadlab.errors import ThreadlabError
from threadlab.running.config import forces_all
from threadlab.running.encoders import prepare_encoders
from threadlab.running.fork_server import fork_server
from threadlab.running.gpus import gpus
from threadlab.running.locks import in_use
from threadlab.running.rules import make_plan
from threadlab.running.rules.plan import Plan
from threadlab.running.run import Run
from threadlab.running.targets import Targets

# The options with which Snakemake only tells something, and runs no job.
DRY_RUN = re.compile(
    r"--dry-?run|-[pqkFf]*n[a-zA-Z]*|--(d3)?dag|--(rule|file)graph|--list.*|--(detailed-)?summary"
    r"|-[lSD]|--lint|--help|-h"
)
# Lines of Snakemake's that say nothing new. Its own log, under .snakemake/log, has them all.
CHATTER = re.compile(
    r"Select jobs|Execute \d|Finished jobid|\[\w{3} \w{3} [ \d]\d |Shell command: |$"
    r"|SNAKEMAKE$|=+$|  (Date|Workflow ID|Platform|Host|User|\w+ version|Command|Snakefile): "
    r"|  (\w+ directory|Config \S+): |Using (shell|workflow)|Assuming|Rules claiming|Conda env"
    r"|RuleException|CalledProcessError|Command 'set -euo pipefail"
    r"|Building DAG|Provided |host: |Job stats:|job +count$|-+ +-+$|\w+ +\d+$|Complete log"
)
KILLED = re.compile(r"exit status 137|Signals\.SIGKILL")
ELSEWHERE = re.compile(r"--profile|--executor|-e$")
PROFILES = WORKFLOW / "workflow/profiles"


def is_dry(arguments: Sequence[str]) -> bool:
    """Return whether Snakemake's `arguments` only ask for information, as a dry run does."""
    return any(map(DRY_RUN.fullmatch, arguments))


def runs_elsewhere(arguments: Sequence[str]) -> bool:
    """Return whether a profile or an executor of the user's choice says where jobs run."""
    return "SNAKEMAKE_PROFILE" in os.environ or any(map(ELSEWHERE.match, arguments))


def _with_profiles(arguments: Sequence[str]) -> Iterator[str]:
    """Yield `arguments`, with the folder of the bundled Slurm profile in place of its name."""
    words = [
        part
        for argument in arguments
        for part in re.sub("^--profile=", "--profile\0", argument).split("\0")
    ]
    for before, word in pairwise(["", *words]):
        bundled = before == "--profile" and word == "slurm" and not Path(word).is_dir()
        yield str(PROFILES / word) if bundled else word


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


def run_workflow(config: dict[str, Any], arguments: Sequence[str]) -> Plan:
    """Run Snakemake and return the run's plan, or stop with the jobs' own messages if it fails."""
    config = config | {"launched": True, "recompute": forces_all(arguments)}
    run, runs, here = Run(config), not is_dry(arguments), not runs_elsewhere(arguments)
    run.check()
    if runs and is_full(Path.cwd()):
        raise ThreadlabError(FULL)
    if runs and not run.rebuilds:
        prepare_encoders(run.settings)
        run = Run(config)  # An encoder's revision may have been looked up just now.
    plan = make_plan(run)
    targets, options = Targets(plan).spelled_out(list(_with_profiles(arguments)))
    failures = Path(run.folder, "failures")
    if runs:
        shutil.rmtree(failures, ignore_errors=True)
    # Jobs announce themselves in a line each; a dry run is all about the detail.
    quiet = ["--quiet", "rules", "--nolock"] if runs else []
    full, messages = False, []
    # A process that has touched CUDA cannot be forked safely, and nor can one on macOS.
    forks = run.scale == "sample" and sys.platform == "linux" and here and not gpus()
    with (
        snakemake_command(config, here) as command,
        # Snakemake holds the folder too, in case it outlives this process.
        in_use() as lock,
        fork_server() if forks and runs else nullcontext(dict[str, str]()) as variables,
        subprocess.Popen(
            # After "--", no option can take a target for one of its values.
            [*command, *quiet, *options, *(["--", *targets] if targets else [])],
            stderr=subprocess.PIPE,
            text=True,
            pass_fds=[lock],
            env=os.environ | variables,
        ) as process,
    ):
        for line in process.stderr or ():
            full |= says_full(line)
            if KILLED.search(line):
                messages.append("A job was killed, perhaps for lack of memory: try `-- --cores 1`.")
            if not (quiet and (CHATTER.match(line) or full)):
                print(line, end="", file=sys.stderr, flush=True)
    if process.returncode:
        if full or is_full(Path.cwd()):
            raise ThreadlabError(FULL)
        reported = [file.read_text(encoding="utf-8") for file in sorted(failures.glob("*"))]
        messages = list(dict.fromkeys(reported + messages))
        raise ThreadlabError("\n".join(messages) or "Snakemake stopped; see above.")
    if runs:
        run.remember()
    return plan
