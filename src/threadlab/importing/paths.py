"""Reaching into nested objects and lists by dotted paths."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

DEEPEST = 12  # Steps in a dotted path.
EACH_KEY = "*"


def flatten(nested: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Return every value in `nested` by its dotted path. Lists are left whole."""
    flat = {f"{prefix}{name}": value for name, value in nested.items()}
    if prefix.count(".") < DEEPEST:
        for path in [path for path, value in flat.items() if isinstance(value, dict)]:
            flat |= flatten(flat[path], f"{path}.")
    return flat


def step_into(value: Any, step: str) -> Any:
    """Return what one step of a path leads to: a key of an object, or a position in a list."""
    if isinstance(value, dict):
        return value.get(step)
    with suppress(ValueError, IndexError):
        return value[int(step)] if isinstance(value, list) else None
    return None


def is_indexed(path: str) -> bool:
    """Say whether `path` names a position in a list, as `parts.0.value` does."""
    return any(map(str.isdecimal, path.split(".")))


def follow(value: Any, path: list[str], holder: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each list or object at `path`, with the nearest object that holds it.

    A path goes through every element of a list on its way. The step `*` goes through every key of
    an object, and the key is then the id of what it leads to.
    """
    if not path:
        if isinstance(value, dict | list):
            yield value, holder
    elif isinstance(value, list) and not path[0].isdecimal():
        for element in value:
            yield from follow(element, path, element)
    elif isinstance(value, dict) and path[0] == EACH_KEY:
        for name, inner in value.items():
            if not isinstance(inner, dict):
                yield from follow(inner, path[1:], {"id": name})
            else:
                named = {"id": name} | inner
                yield from follow(named, path[1:], named if path[1:] else holder)
    elif value is not None:
        yield from follow(step_into(value, path[0]), path[1:], holder)


def fields_of(comment: dict[str, Any], indexed: list[str]) -> dict[str, Any]:
    """Return a comment's fields by path, with the `indexed` paths that lead into its lists."""
    flat = flatten(comment)
    for path in indexed:
        if (value := reduce(step_into, path.split("."), comment)) is not None:
            flat[path] = value
    return flat
