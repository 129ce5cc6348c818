"""Starting Snakemake, and learning a run's jobs from the commands that its dry run prints."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from threadlab.core.places import NOTES, WORKFLOW
from threadlab.errors import ThreadlabError
from threadlab.running.jobs import Job
from threadlab.running.run import Run

COMMAND = re.compile(r"^Shell command: python -m threadlab\.job (.*)", re.MULTILINE)


@contextmanager
def snakemake_command(config: Mapping[str, Any]) -> Iterator[list[str]]:
    """Yield the command that starts Snakemake on our workflow with a `config`."""
    NOTES.mkdir(parents=True, exist_ok=True)
    # In the working folder, so that jobs on a cluster can read it too.
    with tempfile.NamedTemporaryFile("w", dir=NOTES, prefix="config-", suffix=".json") as file:
        json.dump({**config, "launched": True}, file)
        file.flush()
        snakefile = ("--snakefile", str(WORKFLOW / "Snakefile"))
        yield [sys.executable, "-m", "snakemake", *snakefile, "--configfile", file.name]


def jobs_in(printed: str, run: Run) -> list[Job]:
    """Return the jobs whose commands Snakemake has `printed`, each after those that it needs."""
    return [Job(shlex.split(command), run) for command in COMMAND.findall(printed)]


def describe_all_jobs(run: Run, targets: Sequence[str] = ("all",)) -> str:
    """Return what Snakemake prints of every job behind some `targets`, finished or not."""
    environment = {name: v for name, v in os.environ.items() if name != "SNAKEMAKE_PROFILE"}
    with snakemake_command(run.exact_config) as command:
        options = ["--dry-run", "--forceall", "--printshellcmds", "--", *targets]
        done = subprocess.run([*command, *options], capture_output=True, text=True, env=environment)
    if done.returncode:
        raise ThreadlabError(f"Snakemake cannot plan {run.name}:\n{done.stderr}{done.stdout}")
    return done.stdout


def all_jobs(run: Run, targets: Sequence[str] = ("all",)) -> list[Job]:
    """Return every job behind some `targets`, finished or not."""
    return jobs_in(describe_all_jobs(run, targets), run)
