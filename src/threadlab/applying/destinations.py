"""Writing a command's results to a file, without harm to the input or to an earlier file."""

import errno
import hashlib
import logging
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from threadlab.core.writing import write_whole
from threadlab.errors import ThreadlabError
from threadlab.importing.convokit import CORPUS_FILE
from threadlab.importing.opening import STANDARD_INPUT, uncompressed_name

OUR_PAGE = b'<meta name="generator" content="threadlab analyze">'

log = logging.getLogger("threadlab")


def _is_open_as(path: Path, stream: TextIO) -> bool:
    """Say whether `path` is the file behind a standard stream, which may have none."""
    try:
        return os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except OSError:
        return False


def _is_input(output: Path, source: Path) -> bool:
    """Say whether `output` is `source` by any name, or a file of the corpus in that folder."""
    if source == STANDARD_INPUT:
        return output.is_file() and _is_open_as(output, sys.stdin)
    inputs = [source]
    if source.is_dir():
        target = Path(os.path.realpath(output))
        if target.is_relative_to(source.resolve()) and CORPUS_FILE.fullmatch(target.name):
            return True
        inputs = [file for file in source.rglob("*") if CORPUS_FILE.fullmatch(file.name)]
    return output.is_file() and any(file.exists() and output.samefile(file) for file in inputs)


def check_output(output: Path, source: Path) -> None:
    """Stop before any work if `output` cannot be written, or is part of the input `source`."""
    if output.is_dir() or not output.parent.is_dir():
        raise ThreadlabError(f"Cannot write {output}: name a file in a folder that exists.")
    if _is_input(output, source):
        raise ThreadlabError(f"{output} is the input, or part of it: name another file to write.")
    if not os.access(output if output.exists() else output.parent, os.W_OK):
        raise ThreadlabError(f"Cannot write {output}: {os.strerror(errno.EACCES)}.")


def fingerprint(source: Path) -> str:
    """Return what a page records of its input, by which a later command knows it for the same."""
    return "" if source == STANDARD_INPUT else hashlib.sha256(bytes(source.resolve())).hexdigest()


def page_for(source: Path) -> Path:
    """Return the default page for `source`, in the working folder.

    It is named after the input, with a number if the page of another input has that name.
    """
    stem = "threads" if source == STANDARD_INPUT else uncompressed_name(source.resolve()).stem
    pages = (Path(f"{stem}-{number}.html" if number > 1 else f"{stem}.html") for number in count(1))
    while (page := next(pages)).is_file():
        if OUR_PAGE not in (start := page.read_bytes()[:1000]):
            raise ThreadlabError(f"{page} exists already: name the page with --output.")
        if fingerprint(source) and fingerprint(source).encode() in start:
            break
    return page


def permissions_of(source: Path) -> int:
    """Return the permissions of the owner, and of those others who may read `source`."""
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else source.stat()
        return 0o700 | sum(0o7 << shift for shift in (0, 3) if status.st_mode & 0o4 << shift)
    return 0o700


def write_output(
    pieces: Iterable[str], output: Path, mark: bytes = b"", allowed: int = 0o777
) -> None:
    """Write `mark` and then `pieces` as UTF-8. If that fails, an earlier file stays as it was.

    The file gets none of the permissions that `allowed` lacks.
    """
    content = b"".join([mark, *map(str.encode, pieces)])
    try:
        if _is_open_as(output, sys.stdout):
            sys.stdout.buffer.write(content)  # The shell may be adding to a file.
            sys.stdout.buffer.flush()
        elif output.exists() and not output.is_file():
            output.write_bytes(content)  # A pipe or a device cannot be replaced.
        else:
            write_whole(Path(os.path.realpath(output)), content, allowed)
    except OSError as error:
        raise ThreadlabError(f"Cannot write {output}: {error.strerror}.") from error
    log.info(f"Wrote {output}.")
