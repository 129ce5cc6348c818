"""What the applying commands, and `train`, do once their arguments are parsed."""

import codecs
import logging
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from threadlab.applying import agreement, forecast, summarize
from threadlab.applying.comments import read_comments
from threadlab.applying.destinations import (
    check_output,
    fingerprint,
    page_for,
    permissions_of,
    write_output,
)
from threadlab.applying.heads import Models
from threadlab.applying.output import FORMATS
from threadlab.applying.page import render
from threadlab.core.terminal import printable, printable_lines
from threadlab.corpora.entries import Study
from threadlab.errors import ThreadlabError
from threadlab.importing.opening import STANDARD_INPUT, shown_name

ENDINGS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "table"}

log = logging.getLogger("threadlab")


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _remark_on_standard_error() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter())
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    log.propagate = False


def _print(pieces: Iterable[str]) -> None:
    """Write to standard output as UTF-8. A terminal gets no control characters, even in CSV."""
    if sys.stdout.isatty():
        pieces = map(printable_lines, pieces)
    sys.stdout.flush()
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def run(
    command: str,
    file: Path,
    model: Path | None,
    output: Path | None,
    format: str | None = None,
    sentences: int | None = None,
    false_alarms: float | None = None,
    top: int | None = None,
    study: Study | None = None,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> int:
    """Run `command` on `file`, and return the exit status.

    Results go to `output` or to standard output, and remarks go to standard error.
    """
    _remark_on_standard_error()
    reading: dict[str, Any] = {"columns": columns, "records": records, "encoding": encoding}
    if command == "analyze":
        output = output or page_for(file)
        if output != STANDARD_INPUT:
            check_output(output, file)
        title = shown_name(file) if file == STANDARD_INPUT else printable(file.resolve().name)
        comments, models = read_comments(file, **reading), Models(model, fill_in=True)
        page = render(title, comments, models, false_alarms, fingerprint(file))
        if output == STANDARD_INPUT:
            _print(page)
        else:
            write_output(page, output, allowed=permissions_of(file))
        return 0
    if command == "train":
        assert study and output  # The parser requires both.
        from threadlab.applying.training import train  # It brings scikit-learn and Pandera.

        if output == STANDARD_INPUT:
            raise ThreadlabError("Name the model's file: standard output gets the scores.")
        check_output(output, file)
        content, scores = train(study, file, reading, Models(model))
        write_output([], output, content)
        _print(FORMATS["table"](scores))
        return 0
    if output == STANDARD_INPUT:
        output = None
    if output:
        check_output(output, file)
        if not (format := format or ENDINGS.get(output.suffix.lower())):
            raise ThreadlabError(f"End {output} in {', '.join(ENDINGS)}, or give --format.")
    if command == "summarize":
        rows = summarize(file, sentences=sentences, model=model, **reading)
    elif command == "forecast":
        rows = forecast(file, false_alarms=false_alarms, top=top, model=model, **reading)
    else:
        rows = agreement(file, model=model, **reading)
    pieces = FORMATS[format or "table"](rows)
    if output:
        # Without the mark, Excel reads a CSV file in the system's encoding.
        mark = codecs.BOM_UTF8 if format == "csv" else b""
        write_output(pieces, output, mark, permissions_of(file))
    else:
        _print(pieces)
    return 0
