"""Noting which data files a model reads, since neither its entry nor its rule need name them."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from threadlab.core.places import PACKAGE, RESULTS, cache_root

SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr", "/System", "/Library", "~/.cache")


class OpenedFiles:
    """The files that Python opens, from now until the process ends."""

    def __init__(self) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writes else self._read).add(
                os.path.abspath(os.fsdecode(arguments[0]))
            )

    def data(self, named: Iterable[Path], anywhere: bool) -> list[Path]:
        """Return the files that were read and not written, apart from Python's source and caches.

        `named` are further files that count as read. Files outside our package count only if
        `anywhere`, and never if they belong to the system, to a library or to a run.
        """
        elsewhere = [sys.prefix, sys.base_prefix, RESULTS, ".snakemake", cache_root(), *SYSTEM]
        ignored = [os.path.abspath(os.path.expanduser(str(folder))) for folder in elsewhere]
        files = map(Path, (self._read | set(map(os.path.abspath, named))) - self._written)
        return sorted(
            file
            for file in files
            if file.suffix not in (".py", ".pyc")
            and file.is_file()
            and (
                file.is_relative_to(PACKAGE)
                or (anywhere and not any(map(file.is_relative_to, ignored)))
            )
        )
