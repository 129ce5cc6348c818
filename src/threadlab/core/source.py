"""Which of our source files a module depends on, and a digest of what they do.

The digest is of syntax trees, so a comment, a docstring or a change of layout leaves it the same.
"""

import ast
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import yaml

import threadlab
from threadlab.core.digests import content_digest, lines_digest
from threadlab.core.places import PACKAGE
from threadlab.core.syntax import running_code, tree_digest
from threadlab.errors import ThreadlabError

FILE_NAME = re.compile(r"[\w.][\w./-]{0,200}\.\w+")


@cache
def _parsed(file: Path) -> list[ast.AST]:
    try:
        return running_code(file.read_text(encoding="utf-8"))
    except SyntaxError as error:
        raise ThreadlabError(f"{file}, line {error.lineno}: {error.msg}.") from None


@cache
def _file_digest(file: Path) -> str:
    if file.suffix == ".py":
        version = threadlab.__version__ if "threadlab.__version__" in _our_imports(file) else ""
        return tree_digest(_parsed(file)[0]) + version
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


def _our_imports(file: Path) -> Iterator[str]:
    return _imports(_parsed(file), file.parent.relative_to(PACKAGE.parent).parts)


def _references(file: Path) -> Iterator[Path]:
    yield from (found for name in _our_imports(file) for found in _files_of(name))
    for node in _parsed(file):
        match node:
            case ast.Constant(str(text)) if (
                FILE_NAME.fullmatch(text) and (file.parent / text).is_file()
            ):
                yield Path(os.path.normpath(file.parent / text))


@cache
def direct_dependencies(file: Path) -> list[Path]:
    """Return the modules of ours that a file imports, and the data files that it names.

    A string counts as naming a data file if it is the path of one, relative to the file's folder.
    """
    return list(_references(file)) if file.suffix == ".py" else []


def source_files(*modules: str) -> set[Path]:
    """Every file of ours that `modules` depend on, directly or not."""
    found: set[Path] = set()
    waiting = [file for module in modules for file in _files_of(module)]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += direct_dependencies(file)
    return found


@cache
def _packages_of(file: Path) -> set[str]:
    names = {name.partition(".")[0] for name in _our_imports(file)}
    for node in _parsed(file):
        match node:  # A package whose data files are read is named without being imported.
            case ast.Call(ast.Name("files" | "distribution"), [ast.Constant(str(name))]):
                names.add(name)
    return names - sys.stdlib_module_names - {PACKAGE.name}


def imported_packages(*modules: str) -> set[str]:
    """Return the other people's packages that `modules` import, directly or through our code."""
    sources = (file for file in source_files(*modules) if file.suffix == ".py")
    return {name for file in sources for name in _packages_of(file)}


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


@cache
def source_digest(*modules: str) -> str:
    """A short digest that changes when the code or data behind any of `modules` does."""
    return lines_digest(sorted(map(_digest_line, source_files(*modules))))[:16]


@cache
def _digest_line(file: Path) -> str:
    return f"{file.relative_to(PACKAGE)} {_file_digest(file)}"
