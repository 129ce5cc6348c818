"""Machines that are unlike ours: clusters, cards that torch cannot use, and other Pythons."""

import fcntl
import os
import platform
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import torch

from threadlab.cli import main
from threadlab.learning.recurrent import GRU, LSTM
from threadlab.running.directives import Host
from threadlab.running.gpus import gpus
from threadlab.running.record import hardware
from threadlab.running.reproduce import _check_gpu


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_slurm_job_uses_all_the_threads_that_it_was_granted(monkeypatch):
    asked = Host(12, 0, False, schedules=True).encoding_threads
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", str(asked))
    for visible in (asked, 64):
        assert Host(visible, 0, False, schedules=False).encoding_threads == asked == 6


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that has no GPU")
def test_a_card_that_torch_cannot_use_stops_the_paper_scale_and_is_not_recorded(
    tmp_path, monkeypatch, capsys
):
    (listing := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Tesla K80'\n")
    listing.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert main(["reproduce", "paper"]) == 1
    assert "cannot use it" in (message := capsys.readouterr().err)
    assert "driver 580" in message
    assert hardware()["gpu"] is None
    _check_gpu("cpu")
    assert "uses the CPU" in capsys.readouterr().err
    assert gpus() == []


@pytest.mark.parametrize("layer", [GRU, LSTM])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_recurrent_layers_stay_in_fp32_under_autocast(layer, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    network, inputs = layer(4, 4).to(device), torch.ones(3, 2, 4, device=device)
    with torch.autocast(device, torch.bfloat16):
        mixed = network(inputs.bfloat16())[0]
    assert torch.equal(mixed, network(inputs)[0])


class Started(Exception):
    """The launcher would have become another program."""


@pytest.fixture
def launch(root, tmp_path, monkeypatch):
    """Runs `./reproduce` as on NFS, under some version of Python, without really installing."""
    os.makedirs("src/threadlab")
    for name in ("reproduce", "requirements.txt", "pyproject.toml", "src/threadlab/__init__.py"):
        shutil.copy(root / name, name)
    run = subprocess.run

    def flock(file, operation):
        assert fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY

    def execv(program, arguments):
        raise Started(program)

    def without_pip(command, **options):
        return run(["true"] if command[1] == "-m" else command, **options)

    create = venv.create
    monkeypatch.setattr(
        venv, "create", lambda path, **how: create(path, **how | {"with_pip": False})
    )
    monkeypatch.setattr(subprocess, "run", without_pip)
    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(os, "execv", execv)
    monkeypatch.setenv("PATH", f"{tmp_path}:{Path(shutil.which('true')).parent}")
    monkeypatch.setattr(
        shutil, "which", lambda name: str(tmp_path / name) if Path(name).exists() else None
    )

    def launching(version):
        monkeypatch.setattr(platform, "python_version_tuple", lambda: version.split("."))
        runpy.run_path("reproduce")

    return launching


def test_a_python_that_is_too_new_hands_over_to_another_or_says_which_work(launch):
    with pytest.raises(SystemExit, match=r"need Python 3\.11 to 3\.13, and this is 3\.14"):
        launch("3.14.0")
    assert not Path(".venv").exists()
    Path("python3.12").symlink_to(sys.executable)
    with pytest.raises(Started, match=r"python3\.12"):
        launch("3.14.0")


def test_an_environment_of_a_python_that_is_too_new_is_made_anew(launch, capsys):
    Path(".venv/bin").mkdir(parents=True)
    (broken := Path(".venv/bin/python")).write_text("#!/bin/sh\necho 3.14\n")
    broken.chmod(0o755)
    with pytest.raises(Started, match=r"\.venv/bin/python"):
        launch("3.11.7")
    assert broken.is_symlink()
    assert ("CUDA packages" in capsys.readouterr().err) == (sys.platform == "linux")
