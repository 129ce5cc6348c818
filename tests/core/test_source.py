"""Which way imports point, and what counts as a change of code."""

import ast

import pytest

from threadlab.core.places import PACKAGE
from threadlab.core.source import _imports, _summarise, direct_dependencies
from threadlab.core.syntax import syntax_digest
from threadlab.errors import ThreadlabError

# A package may import those on later lines only.
LAYERS = [
    "__main__",
    "cli job",
    "commands",
    "applying running",
    "registry",
    "summarization derailment agreement",
    "reporting",
    "evaluation",
    "learning",
    "corpora",
    "importing",
    "encoders",
    "text",
    "core",
    "errors",
    "__init__",
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}


def package(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_point_one_way():
    imports = {
        (file, imported)
        for file in PACKAGE.rglob("*.py")
        for imported in direct_dependencies(file)
        if imported.suffix == ".py" and package(imported) != package(file)
    }
    assert len(imports) > 300
    assert [pair for pair in imports if DEPTH[package(pair[0])] >= DEPTH[package(pair[1])]] == []


SOURCE = '''
"""A module."""
def double(value):
    """A function."""
    return value * 2  # A comment.
'''


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("A module.", "The module.", True),
        ('    """A function."""\n', "", True),
        ("# A comment.", "\n\n# Another.", True),
        ("value * 2", "(\n        value * 2\n    )", True),
        ("value * 2", "value * 3", False),
        ("value * 2", '"A function."', False),
    ],
)
def test_only_what_runs_changes_a_digest(old, new, same):
    assert old in SOURCE
    assert (syntax_digest(SOURCE.replace(old, new)) == syntax_digest(SOURCE)) == same


def test_a_relative_import_counts():
    nodes = list(ast.walk(ast.parse("from . import a\nfrom ..b import c")))
    assert {"p.q.a", "p.b", "p.b.c"} <= set(_imports(nodes, ("p", "q")))


def test_a_syntax_error_is_named_with_its_file(tmp_path):
    (file := tmp_path / "broken.py").write_text("x = 1\ndef")
    with pytest.raises(ThreadlabError, match=r"broken\.py, line 2"):
        _summarise(file)
