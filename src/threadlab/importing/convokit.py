"""Finding the files of a ConvoKit corpus, in a folder or a zip. No pickle is opened."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from threadlab.errors import ThreadlabError
from threadlab.importing.opening import shown_name

UTTERANCES = ("utterances.jsonl", "utterances.json")  # ConvoKit prefers the first.
CORPUS_FILE = re.compile(
    r"(utterances|conversations|speakers|users|corpus|index|info\..*)\.jsonl?|.*\.(p|npy|zip)",
    re.IGNORECASE,
)
ENCRYPTED = 1  # A bit in the flags of a zip's member.


def _utterances_among[T: (Path, str)](source: Path, files: list[T]) -> T | None:
    """Return the file of utterances among `files`, if there is one."""
    found = {
        Path(file).parent: file
        for name in reversed(UTTERANCES)
        for file in files
        if Path(file).name == name
    }
    if len(found) > 1:
        raise ThreadlabError(
            f"{shown_name(source)} holds {len(found)} ConvoKit corpora: name one of them."
        )
    return next(iter(found.values()), None)


@contextmanager
def utterance_file(source: Path) -> Iterator[Path | zipfile.Path]:
    """Find the file of utterances in a zip, a corpus's folder, or a folder that holds either.

    A fault while that file or one beside it is read becomes a user's error.
    """
    archive = source
    try:
        if source.is_dir() and (file := _utterances_among(source, [*source.rglob("utterances.*")])):
            yield file
            return
        for archive in sorted(source.glob("*.zip")) if source.is_dir() else [source]:
            with zipfile.ZipFile(archive) as members:
                if any(member.flag_bits & ENCRYPTED for member in members.infolist()):
                    raise ThreadlabError(f"{shown_name(archive)} is encrypted: unpack it first.")
                if name := _utterances_among(archive, members.namelist()):
                    yield zipfile.Path(members, name)
                    return
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise ThreadlabError(f"{shown_name(archive)} is damaged, or is not a zip file.") from error
    except NotImplementedError as error:
        raise ThreadlabError(
            f"{shown_name(archive)} is packed in a way that Python cannot read: unpack it first."
        ) from error
    except OSError as error:
        reason = error.strerror or "it is damaged or incomplete"
        raise ThreadlabError(f"Cannot read {shown_name(archive)}: {reason}.") from error
    raise ThreadlabError(
        f"{shown_name(source)} is not a ConvoKit corpus: it holds no utterances.jsonl. To read "
        "another file in it, name that file, unpacked."
    )
