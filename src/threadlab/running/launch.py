"""The launcher: a dry run that says what will happen, and then Snakemake's real run."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path
from typing import Any

from threadlab.core.places import WORKFLOW
from threadlab.core.writing import FULL, is_full, says_full
from threadlab.errors import ThreadlabError
from threadlab.running.announcement import announce
from threadlab.running.dry_run import snakemake_command
from threadlab.running.encoders import prepare_encoders
from threadlab.running.finished import is_still_finished, note_finished, plan_digest
from threadlab.running.fork_server import fork_server
from threadlab.running.hardware import gpus
from threadlab.running.locks import in_use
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
    r"|RuleException|CalledProcessError|Command 'set -euo pipefail|Cannot restore|Restored prev"
    r"|Building DAG|Provided |host: |Job stats:|job +count$|-+ +-+$|\w+ +\d+$|Complete log"
)
FORCES_ALL = re.compile(r"--forceall|-[pqknf]*F[a-zA-Z]*")
FORCES_SOME = re.compile(r"--force(run.*)?|-[pqkn]*[fR]\w*")
# These options do their work even in a dry run.
STARTS_NO_JOB = re.compile(
    r"--(report$|report=|unlock|cleanup|delete|archive|containerize|version)"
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


def _run_snakemake(command: list[str], **options: Any) -> tuple[int, str]:
    """Run `command`, show its messages but for `CHATTER`, and return its status and them all."""
    lines, full = [], False
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        for line in process.stderr or ():
            lines.append(line)
            full |= says_full(line)
            if not (CHATTER.match(line) or full):
                print(line, end="", file=sys.stderr, flush=True)
    return process.returncode, "".join(lines)


def _announce(run: Run, options: list[str], dry_run: str) -> None:
    forces_all = any(map(FORCES_ALL.fullmatch, options))
    sources = run.sources(any(map(FORCES_SOME.fullmatch, options)), forces_all)
    asked = re.search(r"(?:^| )(?:-[cj]|--cores|--jobs)[ =]?([1-9]\d*)", " ".join(options))
    announce(run, dry_run, sources, int(asked[1]) if asked else os.process_cpu_count() or 1)


def _succeeded(run: Run, plan: str | None) -> Run:
    run.remember()
    if plan:
        note_finished(run, plan)
    return run


def run_workflow(config: dict[str, Any], arguments: Sequence[str]) -> Run:
    """Run Snakemake and return the run, or stop with the jobs' own messages if it fails."""
    config = config | {"launched": True}
    run, runs, here = Run(config), not is_dry(arguments), not runs_elsewhere(arguments)
    run.check()
    if runs and is_full(Path.cwd()):
        raise ThreadlabError(FULL)
    if runs and not run.rebuilds:
        prepare_encoders(run.settings)
        run = Run(config)  # An encoder's revision may have been looked up just now.
    plan = plan_digest(run) if not arguments and not run.rebuilds else None
    if plan and is_still_finished(run, plan):
        print("Nothing to be done: every result is current.", file=sys.stderr)
        run.remember()
        return run
    targets, options = Targets(run).spelled_out(list(_with_profiles(arguments)))
    devices = len(gpus()) if here else 0
    # Only a run on this machine gets our profile, since it would override the user's.
    profile = ["--workflow-profile", str(PROFILES / ("gpu" if devices else "cpu"))]
    ours = profile if here else ["--rerun-incomplete"]
    if devices:
        ours = ["--resources", f"gpu={devices}", *ours]
    # After "--", no option can take a target for one of its values.
    last = ["--", *targets] if targets else []
    failures = Path(run.folder, "failures")
    if runs:
        shutil.rmtree(failures, ignore_errors=True)
    # A process that has touched CUDA cannot be forked safely, and nor can one on macOS.
    forks = run.scale == "sample" and sys.platform == "linux" and here and not devices
    with snakemake_command(run.exact_config) as snakemake, in_use() as lock:
        dry = [*snakemake, *ours, *options, "--printshellcmds", "--dry-run", *last]
        if not runs:
            shown = subprocess.run(dry, stdout=subprocess.PIPE, text=True, check=False)
            print(shown.stdout, end="", flush=True)
            if shown.returncode:
                raise ThreadlabError("Snakemake stopped; see above.")
            _announce(run, options, shown.stdout)
            return run
        if not any(map(STARTS_NO_JOB.match, options)):
            planned = subprocess.run(dry, capture_output=True, text=True, check=False).stdout
            if nothing := re.search(r"(?m)^Nothing to be done.*", planned):
                print(nothing[0], file=sys.stderr)
                return _succeeded(run, plan)
            _announce(run, options, planned)
        # Jobs announce themselves in a line each.
        command = [*snakemake, *ours, "--quiet", "rules", "--nolock", *options, *last]
        with fork_server() if forks else nullcontext(dict[str, str]()) as variables:
            # Snakemake holds the lock too, in case it outlives this process.
            status, printed = _run_snakemake(command, pass_fds=[lock], env=os.environ | variables)
    if status:
        if says_full(printed) or is_full(Path.cwd()):
            raise ThreadlabError(FULL)
        messages = [file.read_text(encoding="utf-8") for file in sorted(failures.glob("*"))]
        if KILLED.search(printed):
            messages.append("A job was killed, perhaps for lack of memory: try `-- --cores 1`.")
        raise ThreadlabError("\n".join(dict.fromkeys(messages)) or "Snakemake stopped; see above.")
    return _succeeded(run, plan)
