"""Writing a file inside a job that may be killed."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write a file that readers see either whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as staging:
        partial = Path(staging, "partial")
        partial.write_bytes(content)
        with suppress(FileNotFoundError):
            shutil.copymode(path, partial)  # A private file stays private.
        partial.replace(path)
