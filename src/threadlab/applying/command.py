"""What the four applying commands do once their arguments are parsed."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path

from threadlab.applying import agreement, forecast, summarize
from threadlab.applying.comments import read_comments
from threadlab.applying.heads import Models
from threadlab.applying.output import FORMATS
from threadlab.applying.page import render
from threadlab.errors import ThreadlabError

ENDINGS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "table"}
OUR_PAGE = b'<meta name="generator" content="threadlab analyze">'

log = logging.getLogger("threadlab")


def _check(output: Path, source: Path) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise ThreadlabError(f"Cannot write {output}: name a file in a folder that exists.")
    if output.exists() and source.exists() and output.samefile(source):
        raise ThreadlabError(f"{output} is the input: name another file to write.")


def _write(pieces: Iterable[str], output: Path, encoding: str = "utf-8") -> None:
    content = "".join(pieces)
    try:
        output.write_text(content, encoding=encoding)
    except OSError as error:
        raise ThreadlabError(f"Cannot write {output}: {error.strerror}.") from error
    log.info(f"Wrote {output}.")


def _page_for(file: Path) -> Path:
    """In the working folder. A page that we did not write is never replaced unasked."""
    page = Path(f"{file.resolve().stem}.html")
    if page.is_file() and OUR_PAGE not in page.read_bytes()[:1000]:
        raise ThreadlabError(f"{page} exists already: name the page with --output.")
    return page


def run(
    command: str,
    file: Path,
    model: Path | None,
    output: Path | None,
    format: str | None = None,
    sentences: int | None = None,
) -> int:
    """Results go to `output` or to standard output, and progress to standard error."""
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    if command == "analyze":
        output = output or _page_for(file)
        _check(output, file)
        _write(render(file.resolve().name, read_comments(file), Models(model)), output)
        return 0
    if output:
        _check(output, file)
        if not (format := format or ENDINGS.get(output.suffix.lower())):
            raise ThreadlabError(f"End {output} in {', '.join(ENDINGS)}, or give --format.")
    if command == "summarize":
        rows = summarize(file, sentences=sentences, model=model)
    else:
        rows = (forecast if command == "forecast" else agreement)(file, model=model)
    format = format or "table"
    if output:
        # Without the mark, Excel reads a CSV file in the system's own encoding.
        _write(FORMATS[format](rows), output, "utf-8-sig" if format == "csv" else "utf-8")
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(piece.encode() for piece in FORMATS[format](rows))
        sys.stdout.buffer.flush()
    return 0
