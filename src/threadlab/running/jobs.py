"""Reading a job's command, and working out from it all that the job's result depends on."""

import argparse
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, get_origin

from pydantic_core import to_jsonable_python

from threadlab.core.calls import Call, leaves
from threadlab.core.source import script_imports, source_digest
from threadlab.corpora.entries import STUDIES
from threadlab.running.packages import package_versions
from threadlab.running.receipts import digest_in_any_run, file_digest
from threadlab.running.run import Run

PARSER = argparse.ArgumentParser(
    "python -m threadlab.job",
    description="Call one function of threadlab's, and write a receipt for its outputs. Each NAME "
    "is a parameter of the function.",
)
PARSER.add_argument("function", metavar="MODULE:FUNCTION", help="a function under threadlab")
PARSER.add_argument("--log", type=Path, required=True, help="its path names the run and the job")
PARSER.add_argument("--gpu", type=int, default=0, help="1 to use a GPU, if there is one")
for option, form, meaning in (
    ("--input", "NAME=PATH", "files to read; further paths make a list, and NAME.KEY a dictionary"),
    ("--output", "NAME=PATH", "files or folders to write"),
    ("--value", "NAME=TEXT", "arguments that are given here"),
    ("--setting", "NAME=KEY", "arguments from params.yaml or, if KEY starts with run., the run"),
    ("--entry", "WORD", "MODULE:FUNCTION and its arguments; that returns further arguments"),
    ("--after", "PATH", "files that the function reads without being given them"),
    ("--imports", "MODULE", "modules that the function imports by name"),
    ("--untracked", "NAME", "arguments that cannot change the result; `code` says so of the code"),
):
    PARSER.add_argument(option, nargs="*", action="extend", default=[], metavar=form, help=meaning)


def _pairs(words: Sequence[str]) -> dict[str, str]:
    return dict(word.split("=", 1) for word in words)


def _lists(words: Sequence[str]) -> dict[str, list[str]]:
    """Read `a=x y b=` as `{"a": ["x", "y"], "b": []}`."""
    found: dict[str, list[str]] = {}
    for word in words:
        name, equals, path = word.rpartition("=")
        if equals:
            paths = found.setdefault(name, [])
        if path:
            paths.append(path)
    return found


def _setting(run: Run, key: str) -> Any:
    if file := run.settings.user_files().get(key):
        return Path(file)
    value: Any = {"run": run, **dict(run.settings)}
    for part in key.split("."):
        value = value.get(part) if isinstance(value, Mapping) else getattr(value, part)
    return value


def _as_annotated(paths: list[str], annotation: Any) -> Any:
    """Return `paths` as a list, as one path or None, or by the data set or study of each."""
    if get_origin(annotation) is dict:
        return {p.parts[3] if p.parts[2] in STUDIES else p.stem: p for p in map(Path, paths)}
    if get_origin(annotation) in (list, Sequence) or len(paths) > 1:
        return paths
    return paths[0] if paths else None


@dataclass(frozen=True, eq=False)
class Job:
    """The `command` of one job, as the words that follow `python -m threadlab.job`, in a `run`."""

    command: Sequence[str]
    run: Run

    @cached_property
    def options(self) -> argparse.Namespace:
        """The command, as `PARSER` reads it."""
        return PARSER.parse_args(self.command)

    @property
    def name(self) -> str:
        """The name of its log and its receipt, such as `agreement/pair_features-iac`."""
        return f"{self.options.log.parent.name}/{self.options.log.stem}"

    @property
    def rule(self) -> str:
        """The name of its rule."""
        return str(self.options.log.stem.partition("-")[0])

    @property
    def outputs(self) -> dict[str, str]:
        """The path of each output, by the name of the function's parameter."""
        return _pairs(self.options.output)

    @cached_property
    def call(self) -> Call:
        """The function, with the arguments that are no files of the rule."""
        arguments: dict[str, Any] = _pairs(self.options.value)
        for name, key in _pairs(self.options.setting).items():
            arguments[name] = _setting(self.run, key)
        if entry := self.options.entry:
            arguments |= Call(entry[0]).load()(self.run, *entry[1:])
        return Call(self.options.function, arguments)

    @cached_property
    def inputs(self) -> list[str]:
        """The paths of all that it reads, except a user's files."""
        named = leaves(_lists(self.options.input))
        needed = (f"{self.run.folder}/{f}" for f in self.call.files() if isinstance(f, str))
        return list(dict.fromkeys([*named, *needed, *self.options.after]))

    @cached_property
    def _dependencies(self) -> tuple[list[Path], list[str]]:
        arguments = [*leaves(self.call.options), *self.call.files()]
        supplied = [file for file in arguments if isinstance(file, Path)]
        modules = {call.module for call in self.call.calls()}
        modules |= {f"threadlab.{module}" for module in self.options.imports}
        for script in [file for file in supplied if file.suffix == ".py"]:
            beside, others = script_imports(script)
            supplied += beside
            modules |= others
        return supplied, [] if "code" in self.options.untracked else sorted(modules)

    @property
    def supplied(self) -> list[Path]:
        """The user's files among its arguments, with the files beside them that those import."""
        return self._dependencies[0]

    @property
    def modules(self) -> list[str]:
        """The modules whose code bears on the result, with all that they import."""
        return self._dependencies[1]

    @property
    def packages(self) -> dict[str, str]:
        """The version of each package that its modules use."""
        return package_versions(*self.modules) if self.modules else {}

    @cached_property
    def request(self) -> dict[str, str]:
        """A digest of each thing that its result depends on, besides the contents of `inputs`."""
        arguments = self.call.options.items()
        tracked = {name: value for name, value in arguments if name not in self.options.untracked}
        call = replace(self.call, options=tracked, needs=_lists(self.options.input))
        parts = {
            "call": to_jsonable_python([call, self.outputs, self.options.after]),
            "supplied": list(map(file_digest, self.supplied)),
            "code": source_digest(*self.modules),
            "packages": self.packages,
        }
        return {part: digest_in_any_run(value, self.run.folder) for part, value in parts.items()}

    def bind(self, outputs: Mapping[str, Path], scratch: Path) -> Callable[[], Any]:
        """Return the function with all its arguments, which writes to these `outputs`."""
        parameters = inspect.signature(self.call.load()).parameters
        files: dict[str, Any] = {"scratch": scratch} if "scratch" in parameters else {}
        for word, paths in _lists(self.options.input).items():
            name, _, key = word.partition(".")
            if key:
                files.setdefault(name, {})[key] = paths
            else:
                files[name] = _as_annotated(paths, getattr(parameters.get(name), "annotation", ""))
        return self.call.within(self.run.folder).bind(**files, **outputs)
