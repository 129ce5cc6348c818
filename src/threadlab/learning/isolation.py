"""A copy of a user's function that shares no state with the original.

What a model keeps from one fold's training rows, it would know of the next fold's test rows.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from threadlab.core.progress import log


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


class _Copier:
    """Copies the functions and classes of one module, with the variables that they name."""

    def __init__(self, module: str | None) -> None:
        self.module, self.memo = module, dict[int, Any]()

    def __call__(self, value: Any) -> Any:
        if id(value) in self.memo or isinstance(value, ModuleType):
            return self.memo.get(id(value), value)
        if isinstance(value, functools.partial):
            options = {name: self(option) for name, option in value.keywords.items()}
            return functools.partial(self(value.func), *map(self, value.args), **options)
        if isinstance(value, MethodType):
            return MethodType(self(value.__func__), self(value.__self__))
        if getattr(value, "__module__", None) == self.module:
            if isinstance(value, FunctionType):
                return self._function(value)
            if hasattr(value, "cache_parameters"):
                return functools.lru_cache(**value.cache_parameters())(self(value.__wrapped__))
        try:
            return copy.deepcopy(value, self.memo)
        except Exception:  # Such as an open connection.
            log.warning(
                f"Your model's {type(value).__name__} cannot be copied, so all folds share it."
            )
            return value

    def _function(self, original: FunctionType) -> FunctionType:
        variables = self.memo.setdefault(id(original.__globals__), dict(original.__globals__))
        cells = tuple(self.memo.setdefault(id(c), CellType()) for c in original.__closure__ or ())
        self.memo[id(original)] = new = FunctionType(original.__code__, variables, closure=cells)
        for old_cell, cell in zip(original.__closure__ or (), cells, strict=True):
            if old_cell != CellType():
                cell.cell_contents = self(old_cell.cell_contents)
        for name in original.__globals__.keys() & set(_names_in(original.__code__)):
            variables[name] = self(original.__globals__[name])
        for part in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(new, part, self(getattr(original, part)))
        return new


def isolated[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Return a copy of `function`, with copies of the globals, closures and objects that it uses.

    Other modules, and the attributes of classes, are not copied.
    """
    inner = function.func if isinstance(function, functools.partial) else function
    if not isinstance(function, FunctionType | MethodType | functools.partial):
        function = function.__call__  # type: ignore[operator]
    copied: Callable[P, T] = _Copier(getattr(inner, "__module__", None))(function)
    return copied
