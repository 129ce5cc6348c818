"""Writing a file whole although a job may be killed, and recognising a full disk."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def whole_file(path: Path, allowed: int = 0o777) -> Iterator[Path]:
    """Yield a place to write to. What is written there then replaces `path` in one step.

    The file gets none of the permissions that `allowed` lacks.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as staging:
        yield (partial := Path(staging, "partial"))
        with suppress(FileNotFoundError):
            shutil.copymode(path, partial)  # A private file stays private.
        if allowed != 0o777:
            partial.chmod(partial.stat().st_mode & allowed)
        partial.replace(path)


def write_whole(path: Path, content: bytes, allowed: int = 0o777) -> None:
    """Write a file that readers see either whole or not at all."""
    with whole_file(path, allowed) as partial:
        partial.write_bytes(content)


NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
LEAST_FREE_BYTES = 20 * 2**20
FULL = (
    "There is no room to write: the disk is full, or a quota is used up. Free some space and run "
    "the same command again. Finished work is kept."
)


def says_full(message: str) -> bool:
    """Return whether an error `message` reports a full disk or an exhausted quota."""
    return any(words in message for words in NO_ROOM)


def is_full(folder: Path) -> bool:
    """Return whether the disk that holds `folder` has less than `LEAST_FREE_BYTES` free."""
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES
