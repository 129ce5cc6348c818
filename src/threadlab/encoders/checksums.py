"""Checking the hub's cached files against the digests that they are stored under."""

import hashlib
from functools import cache
from pathlib import Path

from threadlab.core.digests import content_digest
from threadlab.encoders.checkpoint import FILES


@cache
def _is_whole(blob: Path, written: int) -> bool:
    if len(blob.name) == 40:  # A small file is named as git names it.
        content = blob.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() == blob.name
    return len(blob.name) != 64 or content_digest(blob) == blob.name


def damaged_files(snapshot: Path) -> list[Path]:
    """Return the files of a downloaded model that are no longer as the hub sent them."""
    links = (file for pattern in FILES for file in snapshot.glob(pattern) if file.is_symlink())
    stored = {link: link.resolve() for link in links if link.exists()}
    return [link for link, blob in stored.items() if not _is_whole(blob, blob.stat().st_ctime_ns)]
