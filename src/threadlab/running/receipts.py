"""Receipts of what each job was asked and what it made.

By them a run finds results that have been changed since, and a variation reuses unchanged work.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from threadlab.core.calls import map_leaves
from threadlab.core.digests import content_digest, lines_digest
from threadlab.core.places import RESULTS
from threadlab.core.writing import write_whole


@dataclass(frozen=True)
class Receipt:
    """The record of one finished job."""

    key: str
    """A digest of the job's request and of the contents of its inputs."""
    asked: dict[str, str]
    """A digest of each part of the request."""
    inputs: dict[str, str]
    """The digest of each file that the job read, by its path."""
    outputs: dict[str, list[str]]
    """The path and the digest of each output, by the name of the function's parameter."""
    packages: dict[str, str]
    """The versions of the packages that computed the outputs."""
    gpu: str | None
    """The name of the card on which they were computed, if any."""
    processor_seconds: float

    @property
    def made(self) -> dict[str, str]:
        """The digest of each output, by its path."""
        return {output[0]: output[1] for output in self.outputs.values()}


def receipt_file(run: Path, job: str) -> Path:
    """Return the path of the receipt of a `job`, as its log is named, in the folder of a `run`."""
    return run / "receipts" / f"{job}.json"


def read_receipt(file: Path) -> Receipt | None:
    """Return the receipt in `file`, or None if there is none that can vouch for a result."""
    try:
        return Receipt(**json.loads(file.read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return None


def write_receipt(file: Path, receipt: Receipt) -> None:
    """Store a receipt."""
    write_whole(file, json.dumps(asdict(receipt)).encode())


def _digest_in_any_run(described: Any, run: Path) -> str:
    def relative(value: Any) -> Any:
        return value.removeprefix(f"{run}/") if isinstance(value, str) else value

    return lines_digest([json.dumps(map_leaves(described, relative))])[:24]


def request_digests(request: Mapping[str, Any], run: Path) -> dict[str, str]:
    """Return a digest of each part of a request, which does not depend on the folder `run`."""
    return {part: _digest_in_any_run(value, run) for part, value in request.items()}


def job_key(asked: Mapping[str, str], inputs: Mapping[str, str], run: Path) -> str:
    """Return one digest of what a job is `asked` and of its `inputs`, in whichever `run`."""
    return _digest_in_any_run([asked, list(inputs.items())], run)


def same_jobs(job: str, key: str, run: Path, base: Path) -> Iterator[tuple[Path, Receipt]]:
    """Yield each other run that has done a `job` with this `key`, and its receipt.

    The default run, `base`, comes first.
    """
    for other in dict.fromkeys([base, *sorted(RESULTS.glob("[!.]*/"))]):
        receipt = read_receipt(receipt_file(other, job)) if other != run else None
        if receipt and receipt.key == key:
            yield other, receipt


def take_over(receipt: Receipt, outputs: Mapping[str, Path]) -> bool:
    """Copy the outputs of another run's job, if they are still as it left them.

    Returns whether they were copied.
    """
    if any(content_digest(Path(path)) != digest for path, digest in receipt.made.items()):
        return False
    for name, (path, _) in receipt.outputs.items():
        if Path(path).is_dir():
            shutil.copytree(path, outputs[name], copy_function=shutil.copyfile)
        else:
            shutil.copyfile(path, outputs[name])
    return True


def jobs_behind(files: Iterable[Path], run: Path) -> dict[str, Receipt]:
    """Return the receipts of the jobs of a `run` that led to `files`, as their logs are named.

    If several jobs have made one file, the newest counts.
    """
    makers: dict[str, tuple[str, Receipt]] = {}
    for file in sorted(run.glob("receipts/*/*.json"), key=lambda file: file.stat().st_mtime_ns):
        if receipt := read_receipt(file):
            makers |= dict.fromkeys(receipt.made, (f"{file.parent.name}/{file.stem}", receipt))
    found, waiting = {}, list(map(str, files))
    while waiting:
        if (path := waiting.pop()) in makers:
            job, found[job] = makers.pop(path)
            waiting += found[job].inputs
    return dict(sorted(found.items()))
