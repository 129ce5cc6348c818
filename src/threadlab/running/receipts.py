"""Receipts of what each job was asked and made, by which a variation reuses unchanged work."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from threadlab.core.calls import map_leaves
from threadlab.core.digests import content_digest
from threadlab.core.writing import write_whole


def job_key(request: Any, inputs: list[str], run: str) -> str:
    """Return a digest of a job's request and inputs, which does not depend on the folder `run`."""

    def in_any_run(value: Any) -> Any:
        return value.removeprefix(f"{run}/") if isinstance(value, str) else value

    contents = [[path, content_digest(Path(path))] for path in inputs]
    described = json.dumps(map_leaves([request, contents], in_any_run))
    return hashlib.sha256(described.encode()).hexdigest()[:24]


def write_receipt(receipt: Path, key: str, inputs: list[str], outputs: Mapping[str, Path]) -> None:
    """Record a finished job: its key, the files that it read, and the digests of its outputs."""
    made = {name: [str(path), content_digest(path)] for name, path in outputs.items()}
    write_whole(receipt, json.dumps({"key": key, "inputs": inputs, "outputs": made}).encode())


def take_over(receipt: Path, key: str, outputs: Mapping[str, Path]) -> bool:
    """Copy another run's outputs, if its job had this `key` and they are still as it left them.

    Returns whether they were copied.
    """
    if not receipt.exists() or (stored := json.loads(receipt.read_bytes()))["key"] != key:
        return False
    made = {name: (Path(path), digest) for name, (path, digest) in stored["outputs"].items()}
    if any(content_digest(path) != digest for path, digest in made.values()):
        return False
    for name, (path, _) in made.items():
        if path.is_dir():
            shutil.copytree(path, outputs[name], copy_function=shutil.copyfile)
        else:
            shutil.copyfile(path, outputs[name])
    return True


def jobs_behind(files: Iterable[Path], receipts: Path) -> set[str]:
    """Return the jobs that led to `files`, as their logs are named.

    If several jobs have made one file, the newest counts.
    """
    makers = {}
    for receipt in sorted(receipts.glob("*/*.json"), key=lambda file: file.stat().st_mtime_ns):
        stored = json.loads(receipt.read_bytes())
        for path, _ in stored["outputs"].values():
            makers[path] = f"{receipt.parent.name}/{receipt.stem}", stored["inputs"]
    found, waiting = set(), list(map(str, files))
    while waiting:
        if (path := waiting.pop()) in makers:
            job, inputs = makers.pop(path)
            found.add(job)
            waiting += inputs
    return found
