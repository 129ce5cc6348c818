"""Whole runs that are killed, starved or damaged. Every checkout's path has a space in it."""

import fcntl
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from threadlab.core.digests import content_digest
from threadlab.core.writing import FULL
from threadlab.corpora.catalogue import CORPORA

pytestmark = pytest.mark.slow

FOLDER = "results/sample/derailment/cmv_validation"
TARGET = f"{FOLDER}/predictions/hierarchical_base.parquet"
COMMAND = ("reproduce", "sample", "--", TARGET)


def saving_often(checkout):
    """So that the sample's short jobs have something to resume from."""
    for file, name, value in [
        ("encoders/frozen.py", "SHARD_TOKENS", 500),
        ("learning/training.py", "SECONDS_BETWEEN_CHECKPOINTS", 0),
    ]:
        source = checkout.path / "src/threadlab" / file
        text, changes = re.subn(rf"(?m)^{name} = .*", f"{name} = {value}", source.read_text())
        assert changes == 1
        source.write_text(text)
    return checkout


def made(checkout):
    """The digest of each finished job's outputs, as they are now."""
    receipts = checkout.path.glob("results/sample/receipts/*/*.json")
    outputs = (own for file in receipts for own in json.loads(file.read_text())["outputs"].values())
    return {path: content_digest(checkout.path / path) for path, _ in outputs}


def times(folder, pattern):
    return {file: file.stat().st_mtime_ns for file in folder.glob(pattern)}


def killed(checkout, count, pattern, *command):
    process = checkout.start(
        *command, path=Path(__file__).parent / "tripwire", TRIPWIRE=f"{count} {pattern}"
    )
    printed = process.communicate()[0]
    assert process.returncode == -signal.SIGKILL, printed


@pytest.fixture(scope="module")
def calm(new_checkout):
    """A run that nothing disturbed."""
    own = saving_often(new_checkout())
    own.threadlab(*COMMAND)
    return own


def test_a_run_killed_while_encoding_and_while_training_ends_like_any_other(checkout, calm):
    killed(saving_often(checkout), 3, "os.rename.*cache/encoder", *COMMAND)
    shards = times(checkout.path, "results/shared/cache/encoder/*/*.safetensors")
    finished = times(checkout.path, "results/sample/receipts/*/*.json")
    assert len(shards) == 2
    assert not (checkout.path / FOLDER / "comments.safetensors").exists()

    killed(checkout, 2, "os.rename.*checkpoint-.*fold-1", *COMMAND)
    [first_fit] = times(checkout.path, "results/sample/scratch/*/*/*/models/*/seed-0-*").values()
    assert not (checkout.path / TARGET).exists()

    checkout.threadlab(*COMMAND)
    assert TARGET in made(calm)
    assert made(checkout) == made(calm)
    assert (shards | finished).items() <= times(checkout.path, "results/**/*.*").items()
    assert first_fit in times(checkout.path / FOLDER, "models/*/*").values()


def test_a_run_killed_while_pulling_goes_on_from_there(checkout, server, raw, tables, tmp_path):
    name = CORPORA["cga_cmv"].convokit
    corpus = shutil.copytree(raw("cga_cmv"), tmp_path / "corpus")
    (corpus / "ballast").write_bytes(random.Random(0).randbytes(400_000))  # Several chunks.
    content = Path(shutil.make_archive(tmp_path / name, "zip", corpus)).read_bytes()
    address = f"/{name}/{name}.zip"
    server.files[address], server.faults[address] = content, ["cut"]
    changes = [f"data.convokit_url={server.data.convokit_url}", "data.pause=0"]
    options = [word for own in changes for word in ("--set", own)]
    command = ("reproduce", "--name", "x", *options, "--", "results/x/tables/cga_cmv")
    killed(checkout, 2, f"socket.connect.*{server.server_port}", *command)
    assert not (checkout.path / "data/cga_cmv").exists()
    checkout.threadlab(*command)
    assert [start > 0 for _, start in server.requests] == [False, True]
    assert content_digest(checkout.path / command[-1]) == content_digest(tables("cga_cmv"))


def test_a_job_that_is_killed_alone_is_reported(checkout):
    tripwire = {
        "path": Path(__file__).parent / "tripwire",
        "TRIPWIRE": "1 rename.*raw",
        "ALONE": "1",
    }
    process = checkout.start("reproduce", "sample", "--", "results/sample/raw/bc3", **tripwire)
    assert process.communicate()[0].splitlines()[-1].startswith("threadlab: A job was killed")


def test_a_full_disk_and_a_damaged_cache_cost_no_result(calm):
    before, vectors = made(calm), f"{FOLDER}/comments.safetensors"
    first, second, third, *_ = sorted(
        calm.path.glob("results/shared/cache/encoder/*/*.safetensors")
    )
    first.write_bytes(first.read_bytes()[:-1] + b"!")
    second.write_bytes(b"")
    third.unlink()
    room = (calm.path / vectors).stat().st_size - 1
    (calm.path / vectors).unlink()
    command = ("reproduce", "sample", "--", vectors)
    starved = calm.start(*command, file_bytes=room)
    printed = starved.communicate()[0]
    assert starved.returncode == 1
    assert printed.splitlines()[-1] == f"threadlab: {FULL}"
    assert "Traceback" not in printed
    assert not (calm.path / vectors).exists()
    calm.threadlab(*command)
    assert made(calm) == before


def test_an_unreachable_hub_is_one_message(checkout, server, tmp_path):
    hub = {"HF_ENDPOINT": server.data.files_url, "HF_HUB_OFFLINE": "0"}
    hub |= {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    server.shutdown()
    server.server_close()  # So its port refuses.
    [stamp, *_] = re.findall(
        r"results/shared/encoders/\w+", checkout.threadlab("reproduce", "--", "-n", "data")
    )
    process = checkout.start("reproduce", "--", stamp, **hub)
    printed = process.communicate()[0]
    assert process.returncode == 1
    assert re.match("threadlab: Cannot get the encoder .* Check its name", printed.splitlines()[-1])
    assert "Traceback" not in printed
    assert not list(checkout.path.glob("results/shared/encoders/*"))


def test_a_second_run_is_refused_even_after_the_first_ones_launcher_has_died(checkout):
    command = ("reproduce", "sample", "--", "results/sample/summarization/bc3/features.parquet")
    first = checkout.start(*command)
    while "done" not in first.stdout.readline():
        assert first.poll() is None
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        for _ in ("the launcher lives", "Snakemake alone lives"):
            assert re.fullmatch(
                "threadlab: Another run.*\n", checkout.threadlab(*command, fails=True)
            )
            first.kill()
            first.wait()
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.stdout.close()
    with (checkout.path / "results/shared/locks/run").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Until the system has cleared the killed away.
    checkout.threadlab(*command)
    assert not list(checkout.path.glob(".snakemake/threadlab/config-*"))


SHARING = """
import sys, numpy as np
from pathlib import Path
from threadlab.encoders.tensor_cache import TensorCache
cache = TensorCache(Path(sys.argv[1]))
keys = [str(n) for n in range(60)]
print(flush=True)
input()
for key in np.random.default_rng(int(sys.argv[2])).permutation(keys).tolist():
    cache.put({key: np.full((5000,), int(key))})
    found = cache.get(keys)
    assert key in found and all((own == int(name)).all() for name, own in found.items())
"""


def test_concurrent_jobs_share_a_cache(tmp_path):
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", SHARING, tmp_path, seed],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for seed in "01"
    ]
    assert [job.stdout.readline() for job in jobs] == [b"\n"] * 2
    for job in jobs:
        job.stdin.write(b"\n")
        job.stdin.close()
    assert [job.wait() for job in jobs] == [0, 0]
    assert len(list(tmp_path.iterdir())) == 60
