"""Opening a user's file or standard input, and reading its lines within the limits."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from threadlab.core.terminal import printable
from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.messages import fault, option

STANDARD_INPUT = Path("-")
COMPRESSIONS: dict[str, Callable[[Path, str], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    # Pushshift's dumps of Reddit are packed with a window of 2 GiB, over the default limit.
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}


def shown_name(path: Path) -> str:
    """Return what messages call the input at `path`."""
    return "Standard input" if path == STANDARD_INPUT else printable(str(path))


def uncompressed_name(path: Path) -> Path:
    """Return `path` without an ending such as `.gz`."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open `path` for its uncompressed bytes. A fault while it is read becomes a user's error."""
    try:
        if path == STANDARD_INPUT:
            yield sys.stdin.buffer
        else:
            with COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb") as file:
                yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or is not what its name says"
        raise ThreadlabError(f"Cannot read {shown_name(path)}: {reason}.") from error


def read_lines(source: str, file: IO[bytes], encoding: str | None) -> Iterator[str]:
    """Yield the lines of `file` as text, each ending in a plain line feed however it was saved."""
    try:
        text = io.TextIOWrapper(file, encoding or "utf-8")
    except LookupError as error:
        raise ThreadlabError(
            f"{encoding!r} is not a text encoding. Usual ones are cp1252, latin-1 and utf-16."
        ) from error
    try:
        lines = iter(lambda: text.readline(limits.PIECE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > limits.PIECE_CHARACTERS:
                limit = f"{limits.PIECE_CHARACTERS:,} characters"
                advice = "Save the file with one comment on each line."
                raise fault(source, "line", number, f"it is over the limit of {limit}. {advice}")
            # Files that were joined end to end keep each one's byte-order mark.
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise ThreadlabError(
            f"{source} is not {encoding or 'UTF-8'} text. Save it as UTF-8 (in a spreadsheet, as "
            f"'CSV UTF-8'), or name its encoding, as in {option('encoding', 'cp1252')}; a "
            "spreadsheet's 'Unicode text' is utf-16."
        ) from error
    finally:
        if not text.closed:
            text.detach()  # The file is its opener's to close.
