"""Finding the utterances of a ConvoKit corpus, in a folder or a zip. No pickle is opened."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from threadlab.errors import ThreadlabError

T = TypeVar("T")

OLDER_NAMES = {"root": "conversation_id", "user": "speaker"}


@contextmanager
def utterance_file(source: Path) -> Iterator[tuple[Path | zipfile.Path, int]]:
    """The corpus's `utterances.jsonl`, and its size in bytes."""
    if source.is_dir() and (found := sorted(source.rglob("utterances.jsonl"))):
        yield _only(source, found), found[0].stat().st_size
        return
    for archive in sorted(source.glob("*.zip")) if source.is_dir() else [source]:
        try:
            with zipfile.ZipFile(archive) as members:
                if names := [n for n in members.namelist() if Path(n).name == "utterances.jsonl"]:
                    name = _only(archive, names)
                    yield zipfile.Path(members, name), members.getinfo(name).file_size
                    return
        except (zipfile.BadZipFile, zlib.error) as error:
            raise ThreadlabError(f"{archive} is damaged, or is not a zip file.") from error
    raise ThreadlabError(f"{source} is not a ConvoKit corpus: it holds no utterances.jsonl.")


def _only(source: Path, found: list[T]) -> T:
    if len(found) > 1:
        raise ThreadlabError(f"{source} holds {len(found)} ConvoKit corpora: name one of them.")
    return found[0]
