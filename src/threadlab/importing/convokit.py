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
    r"(utterances|conversations|speakers|users|corpus|index|info\..*)\.jsonl?|.*\.(p|npy|zip)"
    r"|(channels|\d{4}-\d\d-\d\d)\.json|_chat\.txt|.*WhatsApp.*\.txt",  # Slack's and WhatsApp's.
    re.IGNORECASE,
)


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
def archive_faults(archive: Path) -> Iterator[None]:
    """Turn a fault while a zip or a folder is read into a user's error."""
    name = shown_name(archive)
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise ThreadlabError(f"{name} is damaged, or is not a zip file.") from error
    except NotImplementedError as error:
        raise ThreadlabError(
            f"{name} is packed in a way that Python cannot read: unpack it first."
        ) from error
    except RuntimeError as error:
        if "encrypted" not in str(error):
            raise
        raise ThreadlabError(f"{name} is encrypted: unpack it first.") from error
    except OSError as error:
        reason = error.strerror or "it is damaged or incomplete"
        raise ThreadlabError(f"Cannot read {name}: {reason}.") from error


@contextmanager
def utterance_file(source: Path) -> Iterator[Path | zipfile.Path]:
    """Find the file of utterances in a zip, a corpus's folder, or a folder that holds either.

    A fault while that file or one beside it is read becomes a user's error.
    """
    if source.is_dir() and (file := _utterances_among(source, [*source.rglob("utterances.*")])):
        with archive_faults(source):
            yield file
        return
    for archive in sorted(source.glob("*.zip")) if source.is_dir() else [source]:
        with archive_faults(archive), zipfile.ZipFile(archive) as members:
            if name := _utterances_among(archive, members.namelist()):
                yield zipfile.Path(members, name)
                return
    raise ThreadlabError(
        f"{shown_name(source)} is not a ConvoKit corpus, since it holds no utterances.jsonl, nor "
        "an export of Slack or WhatsApp. To read another file in it, name that file, unpacked."
    )
