"""Locks that the system releases when their holder dies, so that none is ever stale."""

import fcntl
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from threadlab.errors import ThreadlabError
from threadlab.running.places import SHARED


def _open(name: str) -> IO[str]:
    (SHARED / "locks").mkdir(parents=True, exist_ok=True)
    return (SHARED / "locks" / name).open("a+")


@contextmanager
def in_use(first: bool = False) -> Iterator[int]:
    """Held by a run and by each of its jobs. The `first` holder must find the folder free."""
    with _open("run") as lock:
        if first:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ThreadlabError(
                    f"Another run, or a job that outlived one, is working in {Path.cwd()}. "
                    "Wait for it or stop it, and run again."
                ) from None
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield lock.fileno()


def gpus() -> list[str]:
    """The CUDA devices that this process may use, found without importing torch."""
    if not shutil.which("nvidia-smi"):
        return []
    listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    present = [
        str(n) for n in range(sum(line[:4] == "GPU " for line in listed.stdout.splitlines()))
    ]
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None or not present:
        return present
    return [device for device in visible.split(",") if device not in ("", "-1")]


@contextmanager
def own_gpu(devices: list[str]) -> Iterator[str]:
    """A device that no other job holds, waiting if all are taken; with no devices, none."""
    if len(devices) == 1 and "SLURM_JOB_ID" in os.environ:
        yield devices[0]  # Slurm has granted it, and may call every job's card 0.
        return
    for device, waits in [
        *((own, False) for own in devices),
        *((own, True) for own in devices[:1]),
    ]:
        with _open(f"gpu-{socket.gethostname()}-{device.replace('/', '-')}") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            except BlockingIOError:
                continue
            yield device
            return
    yield ""
