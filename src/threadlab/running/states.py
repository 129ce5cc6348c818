"""Whether a job's result is current and, if it is not, why. Receipts alone decide that."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path

from threadlab.core.places import NOTES
from threadlab.core.writing import write_whole
from threadlab.running.jobs import Job
from threadlab.running.receipts import (
    file_digest,
    jobs_behind,
    key_known_to_snakemake,
    read_receipt,
    receipt_file,
)
from threadlab.running.run import Run

CHECK = NOTES / "receipt_check"


class Cause(Enum):
    """Why a job must run. Each value completes the words "because"."""

    FORCED = "you asked for it"
    MISSING = "the result has not been made yet"
    ALTERED = "the result was edited or deleted"
    PARAMETERS = "a parameter has changed"
    INPUTS = "an input changes"
    SUPPLIED = "a file that it reads has changed"
    CODE = "the code has changed"
    PACKAGES = "a package's version has changed"


AS_IT_WAS = (None, Cause.SUPPLIED, Cause.CODE, Cause.PACKAGES)
"""The states of a result that is still what the run's parameters gave when it was made."""


def own_cause(job: Job) -> Cause | None:
    """Return why a job must run whatever the jobs before it do, or None if it need not."""
    if not (receipt := read_receipt(receipt_file(job.run.folder, job.name))):
        return Cause.MISSING
    try:
        if job.request["call"] != receipt.request["call"]:
            return Cause.PARAMETERS
    except LookupError, AttributeError, ImportError, TypeError:
        return Cause.PARAMETERS  # The command is an old one, and names what is no longer there.
    if not receipt.is_intact():
        return Cause.ALTERED
    # An input that is missing may come back as it was.
    if any(file_digest(path) not in (read, None) for path, read in receipt.inputs.items()):
        return Cause.INPUTS
    if not receipt.opened_are_unchanged():
        return Cause.SUPPLIED
    changed = (part for part, digest in job.request.items() if digest != receipt.request[part])
    return next((Cause[part.upper()] for part in changed), None)


def is_settled(name: str, run: Run, records_are_kept: bool) -> bool:
    """Return whether Snakemake may pass over the job of this `name`, unless its rule has changed.

    The job's command is not known yet when Snakemake asks, so the one in its receipt stands in.
    Snakemake notices another command by its own records, but only of a job that it ran here. Any
    other job is started, and then keeps its result if its receipt has today's command. So is
    every job once Snakemake has been told to ignore or to overwrite its records.
    """
    receipt = read_receipt(receipt_file(run.folder, name))
    known = key_known_to_snakemake(run.folder, name)
    if not records_are_kept:
        known.unlink(missing_ok=True)
    if not (receipt and known.exists() and known.read_text("ascii") == receipt.key):
        return False
    return not own_cause(Job(receipt.command, run))


def renew_check(run: Run) -> None:
    """Make the file `CHECK` newer than every result of a run, and give it new contents."""
    write_whole(CHECK, str(time.time_ns()).encode())
    now = CHECK.stat().st_mtime
    # Results that were unpacked in another time zone may be dated in the future.
    for path in run.folder.rglob("*"):
        with suppress(FileNotFoundError):  # A run that is under way moves its files.
            if path.stat().st_mtime > now + 5:
                os.utime(path, (now - 1, now - 1))


def recorded_jobs(run: Run, paths: Iterable[str]) -> list[Job]:
    """Return the jobs behind some files, as their receipts have them. This needs no dry run."""
    return [Job(made.command, run) for made in jobs_behind(map(Path, paths), run.folder).values()]


def file_states(jobs: Iterable[Job]) -> dict[str, Cause | None]:
    """Return the state of each output that `jobs` have in their run's folder. None is current."""
    by_output = {
        path: job
        for job in jobs
        for path in job.outputs.values()
        if Path(path).is_relative_to(job.run.folder)
    }

    @cache
    def state(job: Job) -> Cause | None:
        if (cause := own_cause(job)) not in AS_IT_WAS:
            return cause
        before = [state(by_output[path]) for path in job.inputs if path in by_output]
        if Cause.PARAMETERS in before or Cause.INPUTS in before:
            return Cause.INPUTS
        return cause or next((state for state in before if state and state in AS_IT_WAS), None)

    return {path: state(job) for path, job in by_output.items()}
