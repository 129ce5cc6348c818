"""Getting an official CGA corpus. No digest is published, so the first download makes the pin."""

import shutil
import zipfile
import zlib
from pathlib import Path

import yaml

from threadlab.core.digests import content_digest
from threadlab.corpora.fetching.download import download
from threadlab.corpora.fetching.pins import read_pins
from threadlab.corpora.fetching.staging import Staging
from threadlab.corpora.settings import DataSettings
from threadlab.errors import ThreadlabError


def pull(corpus: str, name: str, data: DataSettings, stamp: Path) -> None:
    """Job: put the corpus that ConvoKit calls `name` in `data/<corpus>`, and pin it.

    A zip or an unpacked corpus that the user put in that folder is used in place of a download. The
    pin goes to `<corpus>.dvc`, or is checked against that file, and the digests go to `stamp`.
    """
    target, dvc_file = Path("data", corpus), Path(f"{corpus}.dvc")
    staging = Staging(target)
    if present := target.exists():
        shutil.copytree(target, staging.folder)
    else:
        archive = staging.downloads / f"{name}.zip"
        url = f"{data.convokit_url}/{name}/{name}.zip"
        download(url, archive, data, corpus, by_hand=target / archive.name)
        if not _is_whole(archive):
            raise ThreadlabError(
                f"Corpus {corpus}: {archive.name} is not a whole zip file. "
                "Run again to download it anew."
            )
        staging.downloads.rename(staging.folder)
    pin = staging.pin() | {"path": target.as_posix()}
    if not dvc_file.exists():
        dvc_file.write_text(yaml.safe_dump({"outs": [pin]}), encoding="utf-8")
    elif read_pins(dvc_file)[corpus]["md5"] != pin["md5"]:
        raise ThreadlabError(
            f"Corpus {corpus}: {name}.zip is not the one that {dvc_file} pins. Delete {target} to "
            f"download it anew, or delete {dvc_file} to pin this version."
        )
    if present:
        shutil.rmtree(staging.root)
    else:
        staging.finish()
    stamp.write_text(f"{pin['md5']} {content_digest(target)}\n", encoding="utf-8")


def _is_whole(archive: Path) -> bool:
    try:
        with zipfile.ZipFile(archive) as members:
            return members.testzip() is None
    except zipfile.BadZipFile, zlib.error:
        return False
