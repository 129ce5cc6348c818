"""Writing the sample of one corpus. The real reader then reads it."""

from pathlib import Path

from threadlab.core.calls import Call
from threadlab.sample.writer import Writer


def write(corpus: str, layout: Call, folder: Path) -> None:
    """Job: call `layout(folder, writer)` with a writer that the name of the `corpus` seeds."""
    folder.mkdir(parents=True)
    layout.bind()(folder, Writer(corpus))
