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
MOST_SINGLE_FILES = 20
# The least size in MB of an archive that holds much more than the corpus. GitHub publishes none.
LARGE_ARCHIVES = {"argument_dialogues": 49}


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


def by_commit(files: list[Origin]) -> dict[tuple[str, str], list[Origin]]:
    """Group `files` by the repository and the commit in which they were published."""
    groups: dict[tuple[str, str], list[Origin]] = {}
    for origin in files:
        groups.setdefault((origin.repository, origin.commit), []).append(origin)
    return groups


def comes_as_archive(files: list[Origin]) -> bool:
    """Return whether one commit has so many `files` that its whole archive is downloaded."""
    return any(len(group) > MOST_SINGLE_FILES for group in by_commit(files).values())


def download_size(corpus: str) -> str:
    """Say how much is downloaded when `corpus` comes from where it was published."""
    files = read_origins().get(corpus, [])
    size = f"{sum(origin.size for origin in files) / 1e6:.1f} MB"
    if not comes_as_archive(files):
        return size
    least = f" of at least {LARGE_ARCHIVES[corpus]} MB" if corpus in LARGE_ARCHIVES else ""
    return f"{size}, out of an archive{least}"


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
