"""Describing a call without importing the function that it calls.

The workflow plans every job in one process. If it imported what they run, planning would load
torch, and a change to any model would count as a change to all of them.
"""

import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter


@dataclass(frozen=True)
class Call:
    """A function of threadlab's, with the keyword arguments to give it."""

    function: str
    """An import string, `module:name`, whose module is under `threadlab`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that are values, such as settings. They may hold further calls."""
    needs: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that are files, or lists or dictionaries of files.

    A string names a file that another job makes, relative to the run's folder. A `Path` names any
    other file, such as a user's. The function receives each as a `Path`.
    """

    @property
    def module(self) -> str:
        """The full name of the module that defines the function."""
        return f"threadlab.{self.function.partition(':')[0]}"

    def load(self) -> Callable[..., Any]:
        """Import the function."""
        found: Callable[..., Any] = getattr(
            importlib.import_module(self.module), self.function.partition(":")[2]
        )
        return found

    def bind(self, **more: Any) -> Callable[..., Any]:
        """Return the function with its arguments and `more` bound, as their annotated types.

        An argument that the function does not take is an error, so a misspelt one is never lost.
        """
        function = self.load()
        parameters = inspect.signature(function).parameters
        given = {**self.options, **self.needs, **more}
        if unknown := sorted(given.keys() - parameters.keys()):
            raise TypeError(
                f"{self.function} does not take {', '.join(unknown)}; "
                f"it takes {', '.join(parameters)}."
            )
        converted = {
            name: _adapter(parameters[name].annotation).validate_python((value,))[0]
            for name, value in given.items()
        }
        return partial(function, **converted)

    def within(self, folder: Path) -> Call:
        """Return a copy in which the needed files, also of nested calls, are under `folder`."""
        options = map_leaves(
            self.options, lambda value: value.within(folder) if isinstance(value, Call) else value
        )
        needs = map_leaves(
            self.needs, lambda file: folder / file if isinstance(file, str) else file
        )
        return replace(self, options=options, needs=needs)

    def calls(self) -> Iterator[Call]:
        """This call, and every call among its options."""
        yield self
        for value in leaves(self.options):
            if isinstance(value, Call):
                yield from value.calls()

    def files(self) -> list[str | Path]:
        """Every file that this call needs, with those of the calls inside it."""
        needed = (file for call in self.calls() for file in leaves(call.needs) if file)
        return list(dict.fromkeys(needed))


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    hint: Any = Any if annotation is inspect.Parameter.empty else annotation
    # Pydantic refuses a `config` for a model or a dataclass, but accepts one for a tuple of it.
    return TypeAdapter(tuple[hint], config=ConfigDict(arbitrary_types_allowed=True))


def leaves(tree: Any) -> Iterator[Any]:
    """The values in nested dictionaries and lists."""
    if isinstance(tree, Mapping | list | tuple):
        for branch in tree.values() if isinstance(tree, Mapping) else tree:
            yield from leaves(branch)
    else:
        yield tree


def map_leaves(tree: Any, change: Callable[[Any], Any]) -> Any:
    """Nested dictionaries and lists, with `change` applied to each value in them."""
    if isinstance(tree, Mapping):
        return {key: map_leaves(branch, change) for key, branch in tree.items()}
    if isinstance(tree, list | tuple):
        return [map_leaves(branch, change) for branch in tree]
    return change(tree)
