import csv
import hashlib
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tarfile
import time
from collections import Counter
from email.utils import formatdate
from functools import partial
from pathlib import Path

import pytest
import yaml
from tenacity import Retrying

from threadlab.corpora.catalogue import CATALOGUE
from threadlab.corpora.fetching import download as downloading
from threadlab.corpora.fetching import pins
from threadlab.corpora.fetching import pull as pulling
from threadlab.corpora.fetching.pins import read_origins, read_pins
from threadlab.corpora.fetching.staging import Staging
from threadlab.errors import ThreadlabError

FILES = {"big.bin": random.Random(0).randbytes(200_000), "notes/a b,c.txt": b"A line.\r\n"}
BIG = "/town/hall/abc/up stream/big.bin"
TARGET = Path("data/minutes")


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A corpus of our own, pinned and pushed by the real DVC."""
    folder = tmp_path_factory.mktemp("published")
    staging = Staging(folder / "minutes")
    with (folder / "origins.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow("corpus file repository commit upstream_path bytes sha256".split())
        for name, content in FILES.items():
            (staging.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging.folder / name).write_bytes(content)
            digest = hashlib.sha256(content).hexdigest()
            rows.writerow(
                ["minutes", name, "town/hall", "abc", f"up stream/{name}", len(content), digest]
            )
    pin = staging.pin() | {"path": str(TARGET)}
    staging.dvc("remote", "add", "-d", "out", str(folder / "remote"))
    staging.dvc("push")
    return folder, pin


@pytest.fixture
def pull(published, server, tmp_path, monkeypatch):
    folder, pin = published
    monkeypatch.chdir(tmp_path)
    shutil.copytree(folder / "remote", "remote", copy_function=shutil.copyfile)
    server.files = {f"/town/hall/abc/up stream/{name}": own for name, own in FILES.items()}

    def run(remote="no such folder", **changes):
        data = server.data.model_copy(update={"remote": remote})
        pulling.pull("minutes", pin | changes, data, Path("stamp"), folder / "origins.csv")
        return {p.relative_to(TARGET).as_posix(): p.read_bytes() for p in TARGET.rglob("*.*")}

    return run


def nothing_looks_finished():
    return not TARGET.exists() and not Path("stamp").exists()


def test_pull_from_a_remote_needs_no_network_and_ignores_global_settings(pull, server, monkeypatch):
    Path("config").write_text(f"[cache]\ntype = symlink\ndir = {Path.cwd() / 'elsewhere'}\n")
    monkeypatch.setenv("DVC_GLOBAL_CONFIG_DIR", str(Path.cwd()))
    assert pull("remote") == FILES
    assert server.requests == []
    assert not (TARGET / "big.bin").is_symlink()


@pytest.mark.parametrize(
    "damage", [b"", b"x" * 200_000, None], ids=["truncated", "corrupt", "missing"]
)
@pytest.mark.slow
def test_a_damaged_remote_names_the_corpus_the_file_and_the_remedy(pull, damage):
    digest = hashlib.md5(FILES["big.bin"]).hexdigest()
    stored = Path("remote/files/md5", digest[:2], digest[2:])
    stored.unlink()
    if damage is not None:
        stored.write_bytes(damage)
    with pytest.raises(ThreadlabError, match=r"Corpus minutes: big\.bin is \w+[^;]*Repair the DVC"):
        pull("remote")
    assert nothing_looks_finished()


def test_dvc_needs_no_home_folder_that_it_can_write_to(pull, monkeypatch, read_only_home):
    monkeypatch.setenv("HOME", read_only_home)
    assert pull("remote") == FILES


def test_downloads_retry_and_resume(pull, server):
    server.faults[BIG] = [503, "cut"]
    assert pull() == FILES
    first, second, third = (start for path, start in server.requests if path == BIG)
    assert first == second == 0
    assert 50_000 < third <= 100_000


def test_a_server_that_ignores_ranges_starts_the_file_again(pull, server):
    server.faults[BIG] = ["cut", "whole"]
    assert pull() == FILES


def test_the_next_run_resumes_a_failed_download(pull, server):
    server.faults[BIG] = ["cut", 500, 500, 500]
    with pytest.raises(
        ThreadlabError, match=r"minutes: cannot download big\.bin.*500.*data\.remote"
    ):
        pull()
    assert nothing_looks_finished()
    server.requests.clear()
    assert pull() == FILES
    assert server.requests[0][1] > 0


@pytest.mark.parametrize(
    ("served", "fault"),
    [(b"short", "truncated"), (b"x" * 200_000, "corrupt")],
    ids=["short", "other"],
)
def test_a_wrong_download_is_refused_and_fetched_again(pull, server, served, fault):
    server.files[BIG] = served
    with pytest.raises(ThreadlabError, match=rf"Corpus minutes: big\.bin is {fault}.*Run again"):
        pull()
    assert nothing_looks_finished()
    server.files[BIG] = FILES["big.bin"]
    assert pull() == FILES


def supply(error, content):
    """Do what the message about a file that is gone says."""
    Path(re.search(r"save a copy as (.+), and run again", str(error.value))[1]).write_bytes(content)


def test_a_file_that_is_gone_is_not_retried_and_can_be_supplied_by_hand(pull, server):
    del server.files[BIG]
    with pytest.raises(ThreadlabError, match=r"big\.bin from .*HTTP 404.*no longer") as error:
        pull()
    assert len(server.requests) == 1
    supply(error, FILES["big.bin"])
    assert pull() == FILES


def test_downloads_are_checked_against_the_pin(pull):
    with pytest.raises(ThreadlabError, match=r"data\.dvc pins 0+\.dir"):
        pull(md5="0" * 32 + ".dir")
    assert nothing_looks_finished()


@pytest.fixture
def archive(monkeypatch):
    """The archive of the corpus's repository, in which the corpus is now to come."""
    monkeypatch.setattr(pins, "MOST_SINGLE_FILES", 1)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as members:
        for name, content in (FILES | {"unpinned.txt": b"no"}).items():
            member = tarfile.TarInfo(f"hall-abc/up stream/{name}")
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_an_archive_that_is_gone_can_be_supplied_by_hand(pull, archive):
    with pytest.raises(ThreadlabError, match=r"abc\.tar\.gz from .*no longer") as error:
        pull()
    supply(error, archive)
    assert pull() == FILES


def test_no_resuming_is_promised_for_an_archive(pull, server, archive):
    address = "/town/hall/archive/abc.tar.gz"
    server.files, server.faults = {address: archive}, {address: ["cut", 500, 500, 500, "whole"]}
    with pytest.raises(ThreadlabError, match="Run again later") as error:
        pull()
    assert "resum" not in str(error.value)
    assert pull() == FILES


def test_a_download_is_announced_with_the_archive_that_it_comes_in():
    assert pins.download_size("argument_dialogues") == "1.7 MB, out of an archive of at least 49 MB"
    assert pins.download_size("bc3") == "0.6 MB"


def test_many_files_come_from_one_archive(pull, server, archive):
    address = "/town/hall/archive/abc.tar.gz"
    server.files = {address: archive[:5000]}
    with pytest.raises(ThreadlabError, match=r"minutes: abc\.tar\.gz is corrupt"):
        pull()
    server.files = {address: archive}
    assert pull() == FILES


def test_damage_after_a_pull_is_found_and_nothing_is_deleted(pull):
    pull("remote")
    (TARGET / "big.bin").write_bytes(b"mine")
    with pytest.raises(ThreadlabError, match=r"big\.bin is truncated.*Delete data/minutes"):
        pull("remote")
    assert (TARGET / "big.bin").read_bytes() == b"mine"


def test_the_origins_cover_the_pins(root):
    pins, origins = read_pins(root / "data.dvc"), read_origins()
    assert sorted(pins) == sorted(origins) == sorted({c.source for c in CATALOGUE if c.pinned})
    for corpus, pin in pins.items():
        assert len(origins[corpus]) == pin["nfiles"]
        assert sum(origin.size for origin in origins[corpus]) == pin["size"]


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(downloading, "Retrying", partial(Retrying, sleep=slept.append))
    return slept


def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_says(pull, server, waits):
    later = time.time() + 200
    server.faults[BIG] = [
        (429, {"Retry-After": "90"}),
        (429, {"Retry-After": formatdate(later, usegmt=True)}),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(later))}),
    ]
    assert pull() == FILES
    assert waits == pytest.approx([90, 200, 200], abs=30)


@pytest.mark.parametrize(
    ("faults", "when"),
    [([429] * 4, "a few minutes"), ([(429, {"Retry-After": "3600"})], "60 minutes")],
)
def test_a_lasting_rate_limit_is_named_as_the_cause(pull, server, waits, faults, when):
    server.faults[BIG] = list(faults)
    with pytest.raises(
        ThreadlabError, match=f"limits the rate of requests.*again in {when}"
    ) as stop:
        pull()
    assert "connection" not in str(stop.value)
    assert len(server.requests) == len(faults)


def test_a_cold_run_makes_few_requests():
    files = Counter((c, o.commit) for c, origins in read_origins().items() for o in origins)
    assert sum(1 if n > pins.MOST_SINGLE_FILES else n for n in files.values()) < 30


def dvc(*arguments):
    environment = os.environ | {"DVC_SITE_CACHE_DIR": str(Path("site").resolve())}
    command = [sys.executable, "-m", "dvc", *arguments]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.slow
def test_dvcs_own_commands_work_on_a_download(pull, published, server, root):
    Path(".dvc").mkdir()
    settings = (root / ".dvc/config").read_text()
    Path(".dvc/config").write_text(settings.replace("[core]", "[core]\n    no_scm = true"))
    Path("data.dvc").write_text(yaml.safe_dump({"outs": [published[1]]}))
    assert pull() == FILES
    assert "up to date" in dvc("status")
    shutil.rmtree(TARGET)
    dvc("checkout")
    assert (TARGET / "big.bin").read_bytes() == FILES["big.bin"]
    dvc("remote", "add", "mine", "mine")
    assert "3 files pushed" in dvc("push", "-r", "mine")

    shutil.rmtree(TARGET)
    server.requests.clear()
    assert pull() == FILES
    assert server.requests == []

    shutil.rmtree(TARGET)
    digest = hashlib.md5(FILES["big.bin"]).hexdigest()
    (cached := Path(".dvc/cache/files/md5", digest[:2], digest[2:])).chmod(0o644)
    cached.write_bytes(b"damaged")
    assert pull() == FILES
    assert cached.read_bytes() == FILES["big.bin"]

    shutil.rmtree(".dvc/cache")
    assert pull() == FILES
    assert cached.exists()

    shutil.copy(root / "dvc.yaml", ".")
    shutil.copytree(root / "reports/metrics", "reports/metrics")
    assert re.search(r"bc3-weighted_f1.json +0\.\d+", dvc("metrics", "show"))
