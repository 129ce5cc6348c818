"""Runs one rule's function.

All that the function prints goes to the log; progress and errors also reach the terminal. The
function writes to a scratch folder, and its outputs are moved into place once all are complete.
"""

import gc
import importlib
import json
import logging
import os
import shutil
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from threadlab.core.calls import Call
from threadlab.core.digests import content_digest
from threadlab.core.places import KNOWN_RUNS
from threadlab.core.writing import FULL, says_full
from threadlab.errors import ThreadlabError
from threadlab.running.gpus import claimed_gpu, gpus, working_gpu
from threadlab.running.ingredients import ingredients, installation_stamp
from threadlab.running.locks import in_use
from threadlab.running.receipts import (
    Receipt,
    job_key,
    receipt_file,
    request_digests,
    same_jobs,
    take_over,
    write_receipt,
)

log = logging.getLogger("threadlab")


def _scratch(folder: Path, key: str) -> Path:
    """A folder that survives a kill, emptied when the job is no longer the same."""
    if not (folder / key).exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / key).mkdir(parents=True)
    return folder / key


def _call(
    call: Call, modules: list[str], more: dict[str, Any], scratch: Path, gpu: bool
) -> str | None:
    """Make the call, and return the name of the GPU that it had, if any."""
    with claimed_gpu(gpus() if gpu else []) as device:
        os.environ["CUDA_VISIBLE_DEVICES"] = device
        # Collecting garbage among torch's and pandas' modules slows every short job.
        gc.disable()
        card = working_gpu() if device else None
        for module in modules:
            importlib.import_module(module)
        gc.freeze()
        gc.enable()
        gc.set_threshold(100_000)
        call.bind(**more, **{"scratch": scratch} if call.takes("scratch") else {})()
    return card


def _check_unchanged(request: dict[str, Any], supplied: list[str]) -> None:
    """Stop if the code, a package or a user's file is no longer as it was when the run was planned.

    The result would otherwise be recorded as that of the earlier version.
    """
    modules = request["modules"] if request["code"] else []
    now = ingredients(modules, list(map(Path, supplied)), request["supplied"][-1])
    what = {"code": "The code", "packages": "A package", "supplied": "A file of yours"}
    for part in (part for part, state in now.items() if state != request[part]):
        raise ThreadlabError(
            f"{what[part]} was changed while the run was under way. Run the same command again: "
            "finished work that the change does not affect is kept."
        )


def run(name: str, request: dict[str, Any], context: dict[str, Any]) -> None:
    """Run the job called `name`, or copy its outputs from a run in which it was the same."""
    started = time.monotonic()
    folder, base = Path(context["run"]), Path(context["base"])
    asked = request_digests(request, folder)
    inputs = {path: content_digest(Path(path)) for path in context["inputs"]}
    key = job_key(asked, inputs, folder)
    scratch = _scratch(folder / "scratch" / name, key)
    final = {label: Path(path) for label, path in context["outputs"].items()}
    staged = {label: scratch / "outputs" / label / path.name for label, path in final.items()}
    shutil.rmtree(scratch / "outputs", ignore_errors=True)
    for path in staged.values():
        path.parent.mkdir(parents=True)
    for other, theirs in same_jobs(name, key, folder, base) if context["reuses"] else ():
        if take_over(theirs, staged):
            card, seconds, outcome = theirs.gpu, theirs.processor_seconds, f"the same as in {other}"
            break
    else:
        if context["supplied"] or context["installation"] != installation_stamp():
            _check_unchanged(request, context["supplied"])
        call, more = Call(**request["call"]), context["untracked"] | staged
        card = _call(call, request["modules"], more, scratch, context["gpu"])
        seconds, outcome = sum(os.times()[:4]), f"done in {time.monotonic() - started:.0f} s"
    for label, path in final.items():
        shutil.rmtree(path, ignore_errors=True)
        staged[label].replace(path)
    (KNOWN_RUNS / folder.name).mkdir(parents=True, exist_ok=True)
    made = {label: [str(path), content_digest(path)] for label, path in final.items()}
    receipt = Receipt(key, asked, inputs, made, request["packages"], card, round(seconds, 1))
    write_receipt(receipt_file(folder, name), receipt)
    shutil.rmtree(scratch.parent)
    log.info(outcome)


def main(request: str, described: str, log_file: str) -> int:
    """Run a job from its request and its context, both as JSON, and return the exit status."""
    context = json.loads(described)
    folder = Path(context["run"])
    name = Path(log_file).relative_to(folder / "logs").as_posix().removesuffix(".log")
    terminal = os.fdopen(os.dup(2), "w")
    with Path(log_file).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    for stream in (terminal, sys.stderr):
        handler = logging.StreamHandler(stream)
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with in_use():
            run(name, json.loads(request), context)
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
