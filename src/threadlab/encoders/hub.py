"""Where an encoder's files are, and fetching them from the Hugging Face hub."""

import json
import logging
import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from threadlab.core.digests import content_digest
from threadlab.core.writing import FULL, says_full
from threadlab.encoders.checkpoint import FILES
from threadlab.encoders.checksums import damaged_files
from threadlab.errors import ThreadlabError

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import huggingface_hub
from huggingface_hub import constants

constants.HF_HUB_DISABLE_TELEMETRY = True  # transformers may have imported it before us.

COMMIT = re.compile("[0-9a-f]{40}")
ANSWER_SECONDS = 30.0  # How long the hub may take to say which files a model has.
STALL_SECONDS = 120.0  # How long a download may go without a new byte.
CHUNK_BYTES = 1 << 14

log = logging.getLogger("threadlab")


def is_commit(revision: str | None) -> bool:
    """Return whether `revision` names one commit for good, as a branch or a tag does not."""
    return bool(revision and COMMIT.fullmatch(revision))


def on_disk(name: str, revision: str | None) -> Path | None:
    """Return the folder of a model if all its files are here. The hub is not asked."""
    if Path(name).is_dir():
        return Path(name)
    folder = _repository(name) / "snapshots" / (_cached_commit(name, revision) or "none")
    index = folder / "model.safetensors.index.json"
    weights = {"model.safetensors"}
    if index.exists() and not (folder / "model.safetensors").exists():
        weights = set(json.loads(index.read_bytes())["weight_map"].values())
    # The weights are fetched last, so a download that was interrupted lacks them.
    whole = all((folder / file).exists() for file in ("config.json", *weights))
    vocabularies = ("tokenizer.json", "vocab.*", "*.model")
    return folder if whole and any(any(folder.glob(name)) for name in vocabularies) else None


def locate(name: str, revision: str | None) -> Path:
    """Return the folder of a model, downloaded if need be. Pickled weights are never fetched."""
    if revision is None and not Path(name).is_dir():
        raise ThreadlabError(
            f"Cannot get the encoder {name}: it is not a folder, and a hub model needs a revision. "
            "`./reproduce` looks one up."
        )
    if folder := on_disk(name, revision):
        if Path(name).is_dir() or not (damaged := damaged_files(folder)):
            return folder
        log.warning(f"The cached {damaged[0].name} of {name} is damaged, and is fetched again.")
        for link in damaged:
            link.resolve().unlink(missing_ok=True)
            link.unlink(missing_ok=True)
    commit, files = _listing(name, revision)
    for file in sorted(files, key=lambda file: file.endswith(".safetensors")):
        download = partial(huggingface_hub.hf_hub_download, name, file, revision=commit)
        with _written_as_it_arrives():
            path = _patiently(name, download, STALL_SECONDS)
    if damaged_files(folder := Path(str(path)).parent):
        raise _unavailable(name, "a file arrived damaged")
    return folder


def resolve_revision(name: str, revision: str | None) -> str:
    """Return the commit of a branch or tag, or of the main branch if `revision` is None.

    Where the hub cannot be reached, a model that was downloaded before answers.
    """
    try:
        return _listing(name, revision)[0]
    except ThreadlabError:
        if folder := on_disk(name, revision):
            return folder.name
        raise


def fetch(name: str | Path, revision: str | None, stamp: Path) -> None:
    """Job: download a model, so that later jobs run offline. The stamp changes with its files."""
    stamp.write_text(f"{name} {content_digest(locate(str(name), revision))}\n", encoding="utf-8")


def _repository(name: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")


def _cached_commit(name: str, revision: str | None) -> str | None:
    if is_commit(revision):
        return revision
    reference = _repository(name) / "refs" / (revision or "main")
    return reference.read_text(encoding="utf-8").strip() if reference.is_file() else None


def _listing(name: str, revision: str | None) -> tuple[str, list[str]]:
    """Ask the hub for the commit of a revision, and for the files of it that are read."""
    ask = partial(huggingface_hub.model_info, name, revision=revision)
    info = _patiently(name, ask, ANSWER_SECONDS)
    listed = [sibling.rfilename for sibling in info.siblings or []]
    files = [f for f in listed if "/" not in f and any(fnmatch(f, pattern) for pattern in FILES)]
    if not any(file.endswith(".safetensors") for file in files):
        raise ThreadlabError(
            f"Cannot get the encoder {name}: it has no weights in safetensors. Other formats are "
            "pickles, which can run code, and are never loaded."
        )
    return str(revision if is_commit(revision) else info.sha), files


@contextmanager
def _written_as_it_arrives() -> Iterator[None]:
    """Have the hub's client grow a file steadily, so that a slow download can be told from a stall.

    By default it downloads through Xet, which holds data in memory for minutes, or else writes
    10 MB at a time.
    """
    before = constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE
    constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, CHUNK_BYTES
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = before


def _patiently[T](name: str, request: Callable[[], T], seconds: float) -> T:
    """Return the result of `request`, unless the model's files stop growing for `seconds`.

    The client's own time limits do not cover every request, and it retries a stalled one.
    """
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:  # The client raises its own, the HTTP library's and OSError.
            outcome.set_exception(error)

    size = _bytes_fetched(name)
    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], seconds).done:
        before, size = size, _bytes_fetched(name)
        if size == before:
            raise _unavailable(name, f"it sent nothing for {seconds:g} seconds")
    if error := outcome.exception():
        if says_full(str(error)):
            raise ThreadlabError(FULL) from error
        raise _unavailable(name, type(error).__name__) from error
    return outcome.result()


def _bytes_fetched(name: str) -> int:
    total = 0
    for file in _repository(name).glob("blobs/*"):
        with suppress(FileNotFoundError):  # A finished download is renamed.
            total += file.stat().st_size
    return total


def _unavailable(name: str, reason: str) -> ThreadlabError:
    return ThreadlabError(
        f"Cannot get the encoder {name} from the Hugging Face hub ({reason}). "
        "Check its name, its revision and the connection, or name a folder in params.yaml."
    )
