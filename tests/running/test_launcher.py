"""`./reproduce`, as on NFS and under other Pythons, without really installing anything."""

import ast
import fcntl
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

OURS = "{}.{}".format(*sys.version_info)


class Started(Exception):
    """The launcher would have become another program."""


@pytest.fixture
def launcher(root, tmp_path, monkeypatch):
    """Has `start`, and the `commands` that it ran. A command fails if it has the word `failing`."""
    monkeypatch.chdir(tmp_path)
    os.makedirs("src/threadlab")
    for name in ("reproduce", "requirements.txt", "pyproject.toml", "src/threadlab/__init__.py"):
        shutil.copy(root / name, name)
    run = subprocess.run

    def flock(file, operation):
        assert fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY

    def execv(program, arguments):
        raise Started(program)

    def recorded(command, **options):
        if command[1] == "-c":
            return run(command, **options)
        own.commands.append(" ".join([Path(command[0]).name, *map(str, command[1:])]))
        if command[1] == "venv" and not own.failing:
            venv.create(command[-1], symlinks=True)
        return SimpleNamespace(returncode=own.failing in command)

    def start(wanted):
        Path(".python-version").write_text(f"{wanted}\n")
        runpy.run_path("reproduce")

    monkeypatch.setattr(subprocess, "run", recorded)
    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(os, "execv", execv)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    return (own := SimpleNamespace(start=start, commands=[], failing=None))


def test_another_python_has_uv_make_the_environment_and_pip_fill_it(launcher, tmp_path):
    with pytest.raises(Started, match=r"\.venv/bin/python"):
        launcher.start("3.99")
    assert launcher.commands[1:5] == [
        "python -m pip install --quiet uv",
        f"uv venv --quiet --no-cache --python 3.99 {tmp_path}/.venv",
        "python -m ensurepip",
        "python -m pip install --quiet -r requirements.txt",
    ]


def test_a_python_that_uv_cannot_get_is_named(launcher):
    launcher.failing = "3.99"
    with pytest.raises(SystemExit, match=r"Cannot get Python 3\.99.*UV_PYTHON_INSTALL_MIRROR"):
        launcher.start("3.99")
    assert not Path(".venv").exists()


def test_an_environment_of_an_older_python_is_made_anew_and_only_once(launcher, capsys):
    Path(".venv/bin").mkdir(parents=True)
    (old := Path(".venv/bin/python")).write_text("#!/bin/sh\necho 3.11\n")
    old.chmod(0o755)
    for _ in range(2):
        with pytest.raises(Started, match=r"\.venv/bin/python"):
            launcher.start(OURS)
    assert old.is_symlink()
    assert [command.split()[2] for command in launcher.commands] == ["ensurepip", "pip", "pip"]
    assert ("CUDA packages" in capsys.readouterr().err) == (sys.platform == "linux")


@pytest.mark.parametrize(("release", "processor"), [("13.6.1", "arm64"), ("15.1", "x86_64")])
def test_a_mac_that_has_no_builds_is_told_so(launcher, monkeypatch, release, processor):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "mac_ver", lambda: (release, (), processor))
    with pytest.raises(SystemExit, match="macOS 14 or newer, Apple silicon"):
        launcher.start(OURS)


def test_the_launcher_is_in_the_syntax_of_an_old_python(root):
    assert ast.parse((root / "reproduce").read_text(), feature_version=(3, 9)).body


def test_every_file_names_one_python_and_only_the_requirements_pin_a_library(root):
    version = (root / ".python-version").read_text().strip()
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((root / "environment.yml").read_text())
    assert project["requires-python"] == f">={version}"
    assert f"python={version}" in conda["dependencies"]
    assert not [need for need in project["dependencies"] if "==" in need or "<" in need]
