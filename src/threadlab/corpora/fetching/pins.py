"""What each corpus must hold, and whether a folder holds it."""

import csv
import hashlib
import os
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from threadlab.errors import ThreadlabError

ORIGINS = Path(__file__).parent / "../tables/origins.csv"
FAULTS_LISTED = 10


class Origin(NamedTuple):
    """One pinned file, and where it was published."""

    file: str
    repository: str
    commit: str
    upstream_path: str
    size: int
    sha256: str

    def fault(self, path: Path) -> str | None:
        """Say what is wrong with `path` as a copy of this file, or return None if nothing is."""
        if not path.is_file():
            return "is missing"
        if (size := path.stat().st_size) < self.size:
            return f"is truncated ({size} of {self.size} bytes)"
        if hashlib.sha256(path.read_bytes()).hexdigest() != self.sha256:
            return "is corrupt (its SHA-256 is not the pinned one)"
        return None


def read_pins(dvc_file: Path) -> dict[str, dict[str, Any]]:
    """Return the entries under `outs` in a `.dvc` file, by the name of their corpus."""
    return {Path(out["path"]).name: out for out in yaml.safe_load(dvc_file.read_bytes())["outs"]}


def read_origins(table: Path = ORIGINS) -> dict[str, list[Origin]]:
    """Return the pinned files that the CSV `table` lists, by the name of their corpus."""
    origins: dict[str, list[Origin]] = {}
    with table.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            corpus, size = row.pop("corpus"), int(row.pop("bytes"))
            origins.setdefault(corpus, []).append(Origin(size=size, **row))
    return origins


def verify(corpus: str, folder: Path, origins: list[Origin], remedy: str) -> None:
    """Raise an error that ends with `remedy`, unless `folder` holds exactly the pinned files."""
    faults = [f"{o.file} {fault}" for o in origins if (fault := o.fault(folder / o.file))]
    extra = {
        os.path.join(place, name).removeprefix(f"{folder}/")
        for place, _, names in os.walk(folder)
        for name in names
        if not name.startswith(".")
    } - {o.file for o in origins}
    faults += [f"{file} is not part of it" for file in sorted(extra)]
    if faults:
        raise corpus_error(corpus, faults, remedy)


def corpus_error(corpus: str, faults: list[str], remedy: str) -> ThreadlabError:
    """Return an error that lists the first `faults` of a corpus, and then the `remedy`."""
    more = f"; and {len(faults) - FAULTS_LISTED} more" if len(faults) > FAULTS_LISTED else ""
    return ThreadlabError(f"Corpus {corpus}: {'; '.join(faults[:FAULTS_LISTED])}{more}. {remedy}")


def verify_pulled(folder: Path, origins: list[Origin]) -> None:
    """Verify a corpus that is already in place in `folder`, whose name is that of the corpus."""
    verify(folder.name, folder, origins, f"Delete {folder} and run again to fetch it anew.")
