"""Digests of files, and of the source that a job can reach."""

import ast
import hashlib
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from threadlab.core.places import PACKAGE

FILE_NAME = re.compile(r"[\w.][\w./-]{0,200}\.\w+")


def content_digest(path: Path) -> str:
    """Of a file, or of the names and contents of a folder's visible files."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    return _of_lines(_line(path, file) for file in files)


def _line(root: Path, file: Path) -> str:
    return f"{file.relative_to(root)} {content_digest(file)}\n"


def _of_lines(lines: Iterable[str]) -> str:
    return hashlib.sha256("".join(lines).encode()).hexdigest()


@cache
def _source_line(file: Path) -> str:
    return _line(PACKAGE, file)


@cache
def _source_of(module: str) -> list[Path]:
    """The files that importing `module` runs: its own, and those of the packages above it."""
    first, *parts = module.split(".")
    if first != PACKAGE.name:
        return []
    packages = [PACKAGE.joinpath(*parts[:n], "__init__.py") for n in range(len(parts) + 1)]
    return [
        file for file in [*packages, PACKAGE.joinpath(*parts).with_suffix(".py")] if file.is_file()
    ]


@cache
def _needs(file: Path) -> list[Path]:
    """The modules that a file imports, and the data files that it names relative to itself."""
    found = []
    for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ():
        match node:
            case ast.Import(names):
                found += [own for alias in names for own in _source_of(alias.name)]
            case ast.ImportFrom(str(module), names):
                found += [own for alias in names for own in _source_of(f"{module}.{alias.name}")]
                found += _source_of(module)
            case ast.Constant(str(text)) if (
                FILE_NAME.fullmatch(text) and (file.parent / text).is_file()
            ):
                found.append(Path(os.path.normpath(file.parent / text)))
    return found


def source_files(*modules: str) -> set[Path]:
    """Every file of ours that `modules` depend on."""
    found: set[Path] = set()
    waiting = [file for module in modules for file in _source_of(module)]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _needs(file)
    return found


@cache
def source_digest(*modules: str) -> str:
    return _of_lines(sorted(map(_source_line, source_files(*modules))))[:16]


def signature(path: str | None) -> str | None:
    """Changes when a user's file or folder does, even to an older one, and reads none of it.

    Snakemake notices only a newer file, and of a folder only its own time.
    """
    if not path or not (root := Path(path)).exists():
        return None
    files = sorted(own for own in [root, *root.rglob("[!.]*")] if own.is_file())
    listing = [(str(own), own.stat().st_size, own.stat().st_mtime_ns) for own in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]
