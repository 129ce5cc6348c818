"""What each parameter means, as the docstring under its field says."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from threadlab.core.section import Section


@cache
def _field_docstrings(section: type[Section]) -> dict[str, str]:
    found = {}
    sections = (ancestor for ancestor in reversed(section.__mro__) if issubclass(ancestor, Section))
    # A generic section with its type filled in, such as `Search[Input]`, has no source of its own.
    for ancestor in (ancestor for ancestor in sections if ancestor.__name__.isidentifier()):
        [definition] = ast.parse(inspect.getsource(ancestor)).body
        assert isinstance(definition, ast.ClassDef)
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = " ".join(text.split())
    return found


def described_parameters(section: Section, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Yield the dotted key, the value and the meaning of every parameter in `section`."""
    values = section.model_dump(mode="json")
    for name, value in section:
        if isinstance(value, Section):
            yield from described_parameters(value, f"{prefix}{name}.")
        else:
            yield prefix + name, values[name], _field_docstrings(type(section)).get(name, "")
