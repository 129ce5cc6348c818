"""Receipts: what each job was asked, what it read, and what it made.

A result is current only if its receipt has today's request and inputs, and the digest of the file
that is there.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from threadlab.core.calls import map_leaves
from threadlab.core.digests import content_digest, lines_digest, signature
from threadlab.core.places import NOTES, SHARED
from threadlab.core.writing import write_whole


@dataclass(frozen=True)
class Receipt:
    """The record of one finished job."""

    command: list[str]
    """The words that followed `python -m threadlab.job`."""
    key: str
    """A digest of `request` and `inputs`, which is the same in any run that has the same job."""
    request: dict[str, str]
    """A digest of its arguments, of a user's files among them, of its code and of its packages."""
    inputs: dict[str, str | None]
    """The digest of each file that the job read, by its path."""
    outputs: dict[str, list[str]]
    """The path and the digest of each output, by the name of the function's parameter."""
    packages: dict[str, str]
    """The versions of the packages that computed the outputs."""
    gpu: str | None
    """The name of the card on which they were computed, if any."""
    seconds: float
    processor_seconds: float
    peak_mib: int
    opened: dict[str, str | None]
    """The digest of each other data file that it opened, such as a model's list of words."""

    @property
    def made(self) -> dict[str, str]:
        """The digest of each output, by its path."""
        return {output[0]: output[1] for output in self.outputs.values()}

    def opened_are_unchanged(self) -> bool:
        """Return whether the data files that it opened are still as it read them."""
        return all(file_digest(path) == digest for path, digest in self.opened.items())

    def is_intact(self) -> bool:
        """Return whether every output is still as the job left it."""
        return all(file_digest(path) == digest for path, digest in self.made.items())


def receipt_file(run: Path, job: str) -> Path:
    """Return the path of a `job`'s receipt: in the `run`'s folder, unless all runs share it."""
    return (SHARED if job.startswith("shared/") else run) / "receipts" / f"{job}.json"


def read_receipt(file: Path) -> Receipt | None:
    """Return the receipt in `file`, or None if there is none that can vouch for a result."""
    try:
        return Receipt(**json.loads(file.read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return None


def write_receipt(file: Path, receipt: Receipt) -> None:
    """Store a receipt."""
    write_whole(file, json.dumps(asdict(receipt)).encode())


def key_known_to_snakemake(run: Path, job: str) -> Path:
    """Return the file with the key that a `job` had when Snakemake last ran it in this folder."""
    return NOTES / receipt_file(run, job).with_name(f"{Path(job).name}.key")


def file_digest(path: str | Path) -> str | None:
    """Return the digest of a file or folder, if it exists. It is read once after each write."""
    if not (path := Path(path)).exists():
        return None
    note, state = NOTES / "digests" / lines_digest([str(path)]), signature(path, strict=True)
    with suppress(FileNotFoundError):
        if (known := note.read_text("ascii").partition(" "))[0] == state:
            return known[2]
    digest = content_digest(path)
    with suppress(OSError):  # Someone else's results can be read, though more slowly.
        write_whole(note, f"{state} {digest}".encode())
    return digest


def digest_in_any_run(described: Any, run: Path) -> str:
    """Return a digest of JSON data, in which paths count from the folder of their `run`."""

    def relative(value: Any) -> Any:
        return value.removeprefix(f"{run}/") if isinstance(value, str) else value

    return lines_digest([json.dumps(map_leaves(described, relative))])[:24]


def job_key(request: Mapping[str, str], inputs: Mapping[str, str | None], run: Path) -> str:
    """Return one digest of a job's `request` and of its `inputs`, in whichever `run`."""
    return digest_in_any_run([request, list(inputs.items())], run)


def find_result(job: str, key: str, runs: Iterable[Path]) -> tuple[Path, Receipt] | None:
    """Return the first of `runs` that has the intact result of this `job`, with its receipt."""
    for run in runs:
        receipt = read_receipt(receipt_file(run, job))
        if (
            receipt
            and receipt.key == key
            and receipt.is_intact()
            and receipt.opened_are_unchanged()
        ):
            return run, receipt
    return None


def jobs_behind(files: Iterable[Path], run: Path) -> dict[str, Receipt]:
    """Return the receipts of the jobs of a `run` that led to `files`, as their logs are named.

    If several jobs have made one file, the newest counts.
    """
    by_output: dict[str, tuple[str, Receipt]] = {}
    for file in sorted(run.glob("receipts/*/*.json"), key=lambda file: file.stat().st_mtime_ns):
        if receipt := read_receipt(file):
            by_output |= dict.fromkeys(receipt.made, (f"{file.parent.name}/{file.stem}", receipt))
    found, waiting = {}, list(map(str, files))
    while waiting:
        if (path := waiting.pop()) in by_output:
            job, found[job] = by_output.pop(path)
            waiting += found[job].inputs
    return dict(sorted(found.items()))
