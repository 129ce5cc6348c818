"""Finding the GPUs, and giving each job one to itself."""

import fcntl
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from threadlab.running.locks import open_lock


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
def claimed_gpu(devices: list[str]) -> Iterator[str]:
    """Lock and yield one of `devices` that no other job holds.

    If all are taken, it waits for the first. With no devices, it yields an empty string.
    """
    if len(devices) == 1 and "SLURM_JOB_ID" in os.environ:
        yield devices[0]  # Slurm has granted it, and may call every job's card 0.
        return
    for device, waits in [
        *((device, False) for device in devices),
        *((device, True) for device in devices[:1]),
    ]:
        with open_lock(f"gpu-{socket.gethostname()}-{device.replace('/', '-')}") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            except BlockingIOError:
                continue
            yield device
            return
    yield ""
