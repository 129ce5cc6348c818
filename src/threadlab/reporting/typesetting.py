"""Compiling a Typst source to PDF and to self-contained HTML.

Data is passed as JSON, so that no text is ever read as Typst source.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import typst

from threadlab.core.places import PACKAGE
from threadlab.errors import ThreadlabError

# The sources import these. Naming them here makes a change to one rerun the pages.
LAYOUT = Path(__file__).parent / "layout.typ"
PAPER = Path(__file__).parent / "paper.typ"
INTERPRETATION = Path(__file__).parent / "interpretation.typ"
STYLESHEET = Path(__file__).parent / "style.css"
REFERENCES = Path(__file__).parent / "references.yaml"


def typeset(source: Path, data: Mapping[str, Any], pdf: Path, html: Path) -> None:
    """Compile `source` with `data` to `pdf` and `html`.

    Any warning is an error, because in HTML it may mean that content was dropped.
    """
    compiler = typst.Compiler(
        source, root=PACKAGE, ignore_system_fonts=True, sys_inputs={"data": json.dumps(data)}
    )
    outputs: dict[Literal["pdf", "html"], Path] = {"pdf": pdf, "html": html}
    for kind, path in outputs.items():
        try:
            _, warnings = compiler.compile_with_warnings(output=path, format=kind)
        except typst.TypstError as error:
            raise ThreadlabError(f"Cannot typeset {source.name}: {error.diagnostic}") from error
        messages = [
            warning.message
            for warning in warnings
            if "under active development" not in warning.message
        ]
        if messages:
            raise ThreadlabError(f"Typesetting {path.name} gave warnings: {'; '.join(messages)}")
