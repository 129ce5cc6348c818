"""Locks that the system releases when their holder dies, so that none is ever stale."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from threadlab.core.places import SHARED
from threadlab.errors import ThreadlabError


def open_lock(name: str) -> IO[str]:
    """Open the lock file of this name, creating it if need be. The caller locks it."""
    (SHARED / "locks").mkdir(parents=True, exist_ok=True)
    return (SHARED / "locks" / name).open("a+")


@contextmanager
def in_use(first: bool = False) -> Iterator[int]:
    """Hold a shared lock on the working folder, and yield its file descriptor.

    A run and each of its jobs hold it. The `first` holder raises an error if the folder is in use.
    """
    with open_lock("run") as lock:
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
