"""The sample, corpus by corpus. The real readers read it."""

from collections.abc import Callable
from pathlib import Path

from threadlab.errors import ThreadlabError
from threadlab.sample import agreement, derailment, summarization
from threadlab.sample.writer import Writer

LAYOUTS: dict[str, Callable[[Path, Writer], None]] = {
    **summarization.LAYOUTS,
    **derailment.LAYOUTS,
    **agreement.LAYOUTS,
}


def write(corpus: str, folder: Path) -> None:
    """Job: one corpus's files."""
    if corpus not in LAYOUTS:
        raise ThreadlabError(f"The sample has no {corpus}.")
    folder.mkdir(parents=True)
    LAYOUTS[corpus](folder, Writer(corpus))
