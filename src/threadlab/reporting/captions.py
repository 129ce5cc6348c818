"""The captions of a paper's exhibits, for Snakemake's own report."""

import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Captions:
    """The captions that a paper's job has written to its folder of `tables`."""

    tables: str

    def of(self, exhibit: str) -> str:
        """Return the caption of an exhibit, escaped so that none of it is reStructuredText."""
        caption = json.loads(Path(self.tables, "captions.json").read_bytes())[exhibit]
        return re.sub(r"([^\w\s]|_)", r"\\\1", " ".join(caption.split()))
