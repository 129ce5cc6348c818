"""Knowing without Snakemake, whose start takes seconds, that a whole run has nothing left to do."""

import json
import os
from contextlib import suppress

from threadlab.core.digests import lines_digest, signature
from threadlab.core.places import NOTES, PACKAGE, REPORTS, WORKFLOW, local_or_bundled
from threadlab.core.writing import write_whole
from threadlab.running.jobs import Job
from threadlab.running.run import Run
from threadlab.running.states import own_cause, recorded_jobs

PRODUCTS = ("report/*", "report/own/*", "comparison/all.txt")


def plan_digest(run: Run) -> str:
    """Return a digest of all that decides which jobs a run has, and what their commands are."""
    rules = [WORKFLOW / "Snakefile", *sorted(WORKFLOW.glob("workflow/rules/*"))]
    data = [local_or_bundled("data.dvc"), *sorted(REPORTS.glob("scores/*"))]
    sources = sorted(file for file in PACKAGE.rglob("*.*") if file.suffix != ".pyc")
    files = (signature(file, strict=True) for file in [*rules, *data, *sources])
    return lines_digest([json.dumps(run.exact_config), *files])


def note_finished(run: Run, plan: str) -> None:
    """Record the jobs of a whole run that has just succeeded, with its `plan_digest`."""
    products = (str(path) for pattern in PRODUCTS for path in run.folder.glob(pattern))
    commands = [job.command for job in recorded_jobs(run, products)]
    write_whole(NOTES / "finished" / run.name, json.dumps([plan, commands]).encode())


def is_still_finished(run: Run, plan: str) -> bool:
    """Return whether the run has finished with this `plan`, and every job's receipt still holds."""
    with suppress(FileNotFoundError, ValueError):
        noted, commands = json.loads((NOTES / "finished" / run.name).read_bytes())
        jobs = (Job(command, run) for command in commands)
        return noted == plan and all(
            not own_cause(job) and all(map(os.path.exists, job.inputs)) for job in jobs
        )
    return False
