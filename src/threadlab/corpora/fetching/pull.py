"""Getting a pinned corpus, from DVC's cache, from a DVC remote or from its public origins."""

import shutil
import tarfile
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import quote

from threadlab.core.progress import progress
from threadlab.corpora.fetching.cache import is_cached, project_cache
from threadlab.corpora.fetching.download import download
from threadlab.corpora.fetching.pins import (
    ORIGINS,
    Origin,
    by_commit,
    comes_as_archive,
    corpus_error,
    read_origins,
    verify,
    verify_pulled,
)
from threadlab.corpora.fetching.staging import Staging
from threadlab.corpora.settings import DataSettings
from threadlab.errors import ThreadlabError


def pull(
    corpus: str,
    pin: dict[str, Any] | None,
    data: DataSettings,
    stamp: Path,
    origins: Path = ORIGINS,
) -> None:
    """Job: put the corpus at its pinned path, whole and verified, or leave nothing there.

    `pin` is its entry in `data.dvc`, and `origins` is the table of the pinned files. On success,
    the pin's digest is written to `stamp`.
    """
    if not pin or not (files := read_origins(origins).get(corpus)):
        raise ThreadlabError(
            f"Corpus {corpus} is not pinned: add it to data.dvc and {origins.name}."
        )
    target = Path(pin["path"])
    if target.exists():
        verify_pulled(target, files)
        if project_cache() and not is_cached(pin):
            staging = Staging(target)
            shutil.copytree(target, staging.folder)
            staging.pin()
            shutil.rmtree(staging.root)
    else:
        staging = Staging(target)
        staging.forget_damaged(pin)
        if is_cached(pin):
            staging.check_out(pin)
            verify(corpus, staging.folder, files, "Restore data.dvc from version control.")
        elif remote := data.usable_remote():
            _from_remote(corpus, pin, files, staging, remote)
        else:
            _from_origins(corpus, pin, files, staging, data)
        staging.finish()
    stamp.write_text(f"{pin['md5']}\n", encoding="utf-8")


def _from_remote(
    corpus: str, pin: dict[str, Any], files: list[Origin], staging: Staging, remote: str
) -> None:
    remedy = (
        "Repair the DVC remote, or set data.remote to null in params.yaml to fetch from the "
        "public origins."
    )
    if not staging.pull(pin, remote):
        arrived = staging.fetched()
        lost = [
            f"{o.file} is missing or corrupt in the remote"
            for o in files
            if o.sha256 not in arrived
        ]
        raise corpus_error(corpus, lost or ["`dvc pull` failed"], remedy)
    verify(corpus, staging.folder, files, remedy)


def _from_origins(
    corpus: str, pin: dict[str, Any], files: list[Origin], staging: Staging, data: DataSettings
) -> None:
    for (repository, commit), origins in by_commit(files).items():
        wanted = [o for o in origins if o.fault(staging.downloads / o.file)]
        if wanted and comes_as_archive(origins):
            archive = staging.root / f"{commit}.tar.gz"
            url = f"{data.archives_url}/{repository}/archive/{commit}.tar.gz"
            if not archive.exists():  # A user may have supplied it.
                download(url, archive, data, corpus)
            _unpack(corpus, archive, wanted, staging.downloads)
        else:
            for origin in progress(wanted, f"{corpus} files"):
                url = f"{data.files_url}/{repository}/{commit}/{quote(origin.upstream_path)}"
                download(url, staging.downloads / origin.file, data, corpus)
    remedy = "Run again to download it anew; if that fails too, use a DVC remote (data.remote)."
    verify(corpus, staging.downloads, files, remedy)
    shutil.copytree(staging.downloads, staging.folder)
    if (found := staging.pin()["md5"]) != pin["md5"]:
        raise ThreadlabError(
            f"Corpus {corpus}: its files give the digest {found}, but data.dvc pins {pin['md5']}. "
            "Restore data.dvc from version control."
        )


def _unpack(corpus: str, archive: Path, origins: list[Origin], folder: Path) -> None:
    """Copy out the pinned members; no path is taken from the archive itself."""
    targets = {origin.upstream_path: folder / origin.file for origin in origins}
    try:
        with tarfile.open(archive, "r|gz") as members:
            for member in members:
                target = targets.get(member.name.partition("/")[2])
                if target and member.isfile() and (content := members.extractfile(member)):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content.read())
    except (tarfile.TarError, zlib.error, EOFError) as error:
        raise ThreadlabError(
            f"Corpus {corpus}: {archive.name} is corrupt ({error}). Run again to download it anew."
        ) from error
    finally:
        archive.unlink()
