"""Recognising a full disk, which each library reports in a different way."""

import errno
import os
import shutil
from pathlib import Path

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
