"""What a job may compute on: its share of the cores, and a GPU that it has to itself."""

import fcntl
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from threadlab.errors import ThreadlabError
from threadlab.running.locks import open_lock

MOST_ENCODING_THREADS = 8


def encoding_threads(cores: int, scheduling: bool) -> int:
    """Return the threads of a job that runs an encoder: half the `cores`, up to eight.

    The Snakemake that a cluster starts inside a job is not `scheduling`, and uses all it was given.
    """
    granted = int(os.environ.get("SLURM_CPUS_PER_TASK", cores))
    return min(max(1, cores // 2) if scheduling else granted, MOST_ENCODING_THREADS)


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


def working_gpu() -> str:
    """Return the name of this process's GPU, or raise an error if torch cannot compute on it."""
    import torch

    try:
        # A card that is too old for this build is "available", and fails at its first kernel.
        torch.ones(2, device="cuda").sum().item()
    except (AssertionError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ThreadlabError(
            f"nvidia-smi lists a GPU, but torch {torch.__version__} cannot use it ({cause}). The "
            "default build of torch needs NVIDIA's driver 580 or newer, and a Turing card or "
            "newer. Update the driver, or install another build: docs/getting-started.md says how."
        ) from error
    return torch.cuda.get_device_name()


def gpu_fault() -> str | None:
    """Return why torch cannot use the first GPU, or None if it can.

    It is tried in another process, so that this one need not hold torch and the card.
    """
    trial = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True)
    return (trial.stdout.strip() or trial.stderr.strip()) if trial.returncode else None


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


if __name__ == "__main__":
    try:
        working_gpu()
    except ThreadlabError as fault:
        print(fault)
        sys.exit(1)
