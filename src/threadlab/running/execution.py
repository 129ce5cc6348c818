"""Running one job, so that its outputs appear whole and with a receipt.

The function writes to a scratch folder, and its outputs are moved into place once all are complete.

Under Snakemake, a job uses the parameters with which its run was started, and does nothing if its
receipt shows that its result is current. All that it prints goes to its log; progress and errors
also reach the terminal. A command that you start yourself reads today's parameters, always
computes, leaves no receipt, and prints and fails as any Python program does, for a debugger's sake.
"""

import gc
import importlib
import json
import logging
import os
import resource
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadlab.core.source import files_named_in, source_files
from threadlab.core.writing import FULL, says_full, write_whole
from threadlab.errors import ThreadlabError
from threadlab.running.hardware import claimed_gpu, gpus, working_gpu
from threadlab.running.jobs import PARSER, Job
from threadlab.running.locks import in_use
from threadlab.running.opened_files import OpenedFiles
from threadlab.running.receipts import (
    Receipt,
    file_digest,
    find_result,
    job_key,
    key_known_to_snakemake,
    receipt_file,
    write_receipt,
)
from threadlab.running.run import START, Run

IMPORTED = time.time()  # In the fork server, this is when the code was read.

log = logging.getLogger("threadlab")


def _scratch(folder: Path, key: str) -> Path:
    """A folder that survives a kill, emptied when the job is no longer the same."""
    if not (folder / key).exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / key).mkdir(parents=True)
    return folder / key


def _staged(job: Job, scratch: Path) -> dict[str, Path]:
    """Return where the function writes each output, with nothing there yet."""
    shutil.rmtree(scratch / "outputs", ignore_errors=True)
    for label in job.outputs:
        (scratch / "outputs" / label).mkdir(parents=True)
    return {label: scratch / "outputs" / label / Path(p).name for label, p in job.outputs.items()}


def _move_into_place(job: Job, staged: dict[str, Path]) -> None:
    for label, path in job.outputs.items():
        shutil.rmtree(path, ignore_errors=True)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        staged[label].replace(path)


def _compute(job: Job, outputs: dict[str, Path], scratch: Path) -> dict[str, Any]:
    """Call the job's function, and return what its receipt says of the work."""
    started, opened = time.monotonic(), OpenedFiles()
    with claimed_gpu(gpus() if job.options.gpu else []) as device:
        os.environ["CUDA_VISIBLE_DEVICES"] = device
        # Collecting garbage among torch's and pandas' modules slows every short job.
        gc.disable()
        card = working_gpu() if device else None
        for call in job.call.calls():
            importlib.import_module(call.module)
        gc.freeze()
        gc.enable()
        gc.set_threshold(100_000)
        job.bind(outputs, scratch)()
    scripts = [file for file in job.supplied if file.suffix == ".py"]
    data = opened.data((file for own in scripts for file in files_named_in(own)), bool(scripts))
    # A path in the working folder is kept as relative, so that the folder can move.
    untracked = [
        str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
        for file in data
        if job.modules and file not in source_files(*job.modules)
    ]
    processes = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(process).ru_maxrss for process in processes)
    return {
        "opened": {file: file_digest(file) for file in untracked},
        "gpu": card,
        "seconds": round(time.monotonic() - started, 1),
        "processor_seconds": round(sum(os.times()[:4]), 1),
        "peak_mib": peak // (2**20 if sys.platform == "darwin" else 2**10),
    }


def _execute(job: Job, sources: Sequence[Path]) -> Receipt:
    """Run a job, unless one of the runs in the folders `sources` has its result already."""
    folder = job.run.folder
    inputs = {path: file_digest(path) for path in job.inputs}
    key = job_key(job.request, inputs, folder)
    source, theirs = find_result(job.name, key, sources) or (None, None)
    if theirs and theirs.made.keys() == set(job.outputs.values()):
        write_receipt(receipt_file(folder, job.name), replace(theirs, command=list(job.command)))
        log.info("kept, since its receipt shows that it is current")
        return theirs
    scratch = _scratch(folder / "scratch" / job.name, key)
    staged = _staged(job, scratch)
    if theirs:
        for label, (path_there, _) in theirs.outputs.items():
            Path(path_there).copy(staged[label])
        kept = ("opened", "gpu", "seconds", "processor_seconds", "peak_mib")
        work = {name: getattr(theirs, name) for name in kept}
    else:
        work = _compute(job, staged, scratch)
    _move_into_place(job, staged)
    made = {label: [path, str(file_digest(path))] for label, path in job.outputs.items()}
    receipt = Receipt(list(job.command), key, job.request, inputs, made, job.packages, **work)
    write_receipt(receipt_file(folder, job.name), receipt)
    shutil.rmtree(scratch.parent)
    log.info(f"the same as in {source}" if theirs else f"done in {receipt.seconds:.0f} s")
    return receipt


def run_by_hand(job: Job) -> None:
    """Compute a job from its start, and leave no receipt, since a debugger may have changed it."""
    job.run.folder.mkdir(parents=True, exist_ok=True)
    with in_use(), tempfile.TemporaryDirectory(dir=job.run.folder, prefix=".") as scratch:
        work = _compute(job, staged := _staged(job, Path(scratch)), Path(scratch))
        _move_into_place(job, staged)
    log.info(f"done in {work['seconds']:.0f} s")


def _run_for_snakemake(command: list[str], folder: Path) -> None:
    start = json.loads((folder / START).read_bytes())
    job = Job(command, Run(start["config"]))
    (known := key_known_to_snakemake(folder, job.name)).unlink(missing_ok=True)
    started = min((folder / START).stat().st_ctime, IMPORTED)
    for file in [*source_files(*job.modules), *job.supplied]:
        if file.stat().st_ctime > started:  # Earlier jobs have used what it held before.
            raise ThreadlabError(
                f"{file} was changed while the run was under way. Run the same command again: "
                "finished work that the change does not affect is kept."
            )
    write_whole(known, _execute(job, list(map(Path, start["sources"]))).key.encode())


def main(command: list[str]) -> int:
    """Run the job whose `command` is these words, and return the exit status."""
    log_file = PARSER.parse_args(command).log
    folder, name = log_file.parents[2], f"{log_file.parent.name}/{log_file.stem}"
    streams = [sys.stderr]
    if scheduled := "THREADLAB_UNDER_SNAKEMAKE" in os.environ:
        streams.append(os.fdopen(os.dup(2), "w"))
        with log_file.open("w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
    for stream in streams:
        handler = logging.StreamHandler(stream)
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    if not scheduled:
        run_by_hand(Job(command, Run.named(folder.name)))
        return 0
    try:
        with in_use():
            _run_for_snakemake(command, folder)
    except Exception as error:
        message = str(error)
        if says_full(message):
            message = FULL
        elif not isinstance(error, ThreadlabError):
            traceback.print_exc()
            message = f"{name} failed with {type(error).__name__}: {error} (see {log_file})"
        log.error(message)
        # The launcher repeats these at the very end, below Snakemake's own report.
        with suppress(OSError):  # On a full disk, the launcher sees the cause for itself.
            (folder / "failures").mkdir(exist_ok=True)
            (folder / "failures" / name.replace("/", "-")).write_text(message, encoding="utf-8")
        return 1
    return 0
