"""Calling a user's function so that it keeps nothing from the call.

What a model keeps from one fold's training rows, it would know of the next fold's test rows. So
for the length of a call, the variables that the function can reach hold copies of their values.
"""

import copy
import gc
import io
import logging
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from threadlab.core.progress import log

SHARED = ModuleType | io.IOBase | logging.Logger | threading.Lock | type(threading.RLock())
# A copy of these would not obey `random.seed` or `np.random.seed`.
GENERATORS = [getattr(method, "__self__", None) for method in (random.seed, np.random.rand)]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _globals_named(function: FunctionType) -> dict[str, Any]:
    names = function.__globals__.keys() & set(_names_in(function.__code__))
    return {name: function.__globals__[name] for name in names}


def _is_from(module: str, value: Any) -> bool:
    if isinstance(value, FunctionType):  # A library's decorator takes on the user's `__module__`.
        return value.__globals__.get("__name__") == module
    return isinstance(value, type) and value.__module__ == module


def _reachable(start: Any, module: str) -> Iterator[Any]:
    """Yield each object that `start` holds, or that the code of `module` names on the way."""
    seen, waiting = {}, [start]
    while waiting:
        if id(value := waiting.pop()) in seen:
            continue
        seen[id(value)] = value
        yield value
        if isinstance(value, FunctionType):
            waiting += [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
            waiting += _globals_named(value).values() if _is_from(module, value) else ()
        elif isinstance(value, type):
            waiting += [*vars(value).values(), *value.__bases__] if _is_from(module, value) else ()
        elif not isinstance(value, SHARED):
            waiting += filter(lambda held: not isinstance(held, str), gc.get_referents(value))


def _copy(value: Any, memo: dict[int, Any]) -> Any:
    known = len(memo)
    try:
        return copy.deepcopy(value, memo)
    except Exception:  # Such as an open connection.
        log.warning(f"Your model's {type(value).__name__} cannot be copied, so all folds share it.")
        for unfinished in list(memo)[known:]:
            del memo[unfinished]
        return memo.setdefault(id(value), value)


def _restore_globals(variables: dict[str, Any], before: dict[str, Any]) -> None:
    for name in variables.keys() - before.keys():
        del variables[name]
    variables.update(before)


def _restore_class(cls: type, before: dict[str, Any]) -> None:
    for name in vars(cls).keys() - before.keys():
        delattr(cls, name)
    for name, value in before.items():
        if vars(cls).get(name) is not value:
            setattr(cls, name, value)


@contextmanager
def isolated[F: Callable[..., Any]](function: F) -> Iterator[F]:
    """Yield `function` to call, and afterwards undo whatever it changed in its own module.

    That covers globals, closures, defaults, caches, and the attributes of objects and classes.
    """
    inner = function.func if isinstance(function, partial) else function
    module = getattr(inner, "__module__", "")
    found = list(_reachable(function, module))
    memo = {id(v): v for v in (*GENERATORS, *(v for v in found if isinstance(v, SHARED)))}
    memo[id(memo)] = []  # `deepcopy` keeps its originals alive here, so it must outlast a failure.
    with ExitStack() as undo:

        def replace(holder: Any, name: str) -> None:
            undo.callback(setattr, holder, name, original := getattr(holder, name))
            setattr(holder, name, _copy(original, memo))

        for value in found:
            if isinstance(value, FunctionType) and _is_from(module, value):
                undo.callback(_restore_globals, value.__globals__, dict(value.__globals__))
                for name, original in _globals_named(value).items():
                    value.__globals__[name] = copied = _copy(original, memo)
                    memo[id(copied)] = copied  # Another function may name it too.
                for part in ("__defaults__", "__kwdefaults__", "__dict__"):
                    replace(value, part)
                for cell in (cell for cell in value.__closure__ or () if cell != CellType()):
                    replace(cell, "cell_contents")
                    memo[id(cell.cell_contents)] = cell.cell_contents
            elif _is_from(module, value):
                undo.callback(_restore_class, value, before := dict(vars(value)))
                for name, attribute in before.items():
                    is_data = not hasattr(attribute, "__get__") and type(attribute) is not value
                    if is_data and not name.endswith("_") and name != "_abc_impl":
                        setattr(value, name, _copy(attribute, memo))
            elif hasattr(type(value), "cache_clear") and value.__module__ == module:
                undo.callback(value.cache_clear)
        yield _copy(function, memo)
