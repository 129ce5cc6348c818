"""Which of our source files a module depends on, and a digest of what they do.

The digest is of syntax trees, so a comment, a docstring or a change of layout leaves it the same.
"""

import ast
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

import threadlab
from threadlab.core.digests import content_digest, lines_digest
from threadlab.core.places import NOTES, PACKAGE
from threadlab.core.syntax import running_code, tree_digest
from threadlab.core.writing import write_whole
from threadlab.errors import ThreadlabError

FILE_NAME = re.compile(r"[\w.][\w./-]{0,200}\.\w+")
READER = lines_digest(content_digest(PACKAGE / "core" / f"{m}.py") for m in ("source", "syntax"))


class _Summary(NamedTuple):
    """What matters of one of our Python files."""

    digest: str
    imports: list[str]
    """The dotted name of all that it imports, and the packages whose data files it reads."""
    file_names: list[str]
    """Its strings that look like the name of a file."""


def _summarise(file: Path) -> _Summary:
    try:
        nodes = running_code(file.read_text(encoding="utf-8"))
    except SyntaxError as error:
        raise ThreadlabError(f"{file}, line {error.lineno}: {error.msg}.") from None
    imports, names = list(_imports(nodes, file.parent.relative_to(PACKAGE.parent).parts)), []
    for node in nodes:
        match node:
            case ast.Call(ast.Name("files" | "distribution"), [ast.Constant(str(package))]):
                imports.append(package)
            case ast.Constant(str(text)) if FILE_NAME.fullmatch(text):
                names.append(text)
    return _Summary(tree_digest(nodes[0]), imports, names)


@cache
def _summary(file: Path) -> _Summary:
    """Return a file's summary. It is kept for later processes, where Snakemake has been run."""
    key = lines_digest([sys.version, READER, str(file), content_digest(file)])
    with suppress(FileNotFoundError, ValueError):
        return _Summary(*json.loads((NOTES / "sources" / key).read_bytes()))
    summary = _summarise(file)
    if os.access(NOTES, os.W_OK):
        write_whole(NOTES / "sources" / key, json.dumps(summary).encode())
    return summary


def _file_digest(file: Path) -> str:
    if file.suffix == ".py":
        digest, imports, _ = _summary(file)
        return digest + threadlab.__version__ if "threadlab.__version__" in imports else digest
    if file.suffix == ".yaml":
        return lines_digest([repr(yaml.safe_load(file.read_bytes()))])
    return content_digest(file)


@cache
def _files_of(module: str) -> list[Path]:
    """The files that importing `module` runs: its own, and those of the packages above it."""
    first, *parts = module.split(".")
    if first != PACKAGE.name:
        return []
    packages = [PACKAGE.joinpath(*parts[:n], "__init__.py") for n in range(len(parts) + 1)]
    return [
        file for file in [*packages, PACKAGE.joinpath(*parts).with_suffix(".py")] if file.is_file()
    ]


def _imports(nodes: list[ast.AST], package: Sequence[str] = ()) -> Iterator[str]:
    """Yield the dotted name of all that some code in a `package` imports, be it a module or not."""
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                above = package[: len(package) - level + 1] if level else ()
                if source := ".".join(filter(None, [*above, module])):
                    yield from (source, *(f"{source}.{alias.name}" for alias in names))


@cache
def direct_dependencies(file: Path) -> list[Path]:
    """Return the modules of ours that a file imports, and the data files that it names.

    A string counts as naming a data file if it is the path of one, relative to the file's folder.
    """
    if file.suffix != ".py":
        return []
    _, imports, names = _summary(file)
    named = (Path(os.path.normpath(file.parent / name)) for name in names)
    return [*(f for name in imports for f in _files_of(name)), *filter(Path.is_file, named)]


def source_files(*modules: str) -> set[Path]:
    """Every file of ours that `modules` depend on, directly or not."""
    found: set[Path] = set()
    waiting = [file for module in modules for file in _files_of(module)]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += direct_dependencies(file)
    return found


def imported_packages(*modules: str) -> set[str]:
    """Return the other people's packages that `modules` import, directly or through our code."""
    sources = (file for file in source_files(*modules) if file.suffix == ".py")
    names = {name.partition(".")[0] for file in sources for name in _summary(file).imports}
    return names - sys.stdlib_module_names - {PACKAGE.name}


def script_imports(script: Path) -> tuple[list[Path], set[str]]:
    """Return what a user's `script` imports, at any remove.

    That is the Python files in its own folder, and the dotted names of all the rest.
    """
    found, waiting, others = {script}, [script], set()
    while waiting:
        file = waiting.pop()
        try:
            nodes = list(ast.walk(ast.parse(file.read_bytes())))
        except OSError, SyntaxError, ValueError:  # The job that runs the file reports that.
            continue
        for name in _imports(nodes, file.parent.relative_to(script.parent).parts):
            first = name.partition(".")[0]
            files = {*script.parent.glob(f"{first}.py"), *(script.parent / first).rglob("*.py")}
            others |= set() if files else {name}
            waiting += files - found
            found |= files
    return sorted(found - {script}), others


def files_named_in(script: Path) -> Iterator[Path]:
    """Yield the files that a user's `script` names in its strings, from its folder or from ours."""
    for node in ast.walk(ast.parse(script.read_bytes())):
        match node:
            case ast.Constant(str(text)):
                yield from filter(os.path.isfile, (Path(text), script.parent / text))


@cache
def source_digest(*modules: str) -> str:
    """A short digest that changes when the code or data behind any of `modules` does."""
    return lines_digest(sorted(map(_digest_line, source_files(*modules))))[:16]


@cache
def _digest_line(file: Path) -> str:
    return f"{file.relative_to(PACKAGE)} {_file_digest(file)}"
