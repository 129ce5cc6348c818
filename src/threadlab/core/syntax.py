"""A digest of what Python code does, which a comment, a docstring or its layout cannot change."""

import ast
import textwrap

from threadlab.core.digests import lines_digest


def _is_inert(node: ast.AST) -> bool:
    """Say whether a statement is a docstring, or a block that only the type checker reads.

    The version number is left out too, since it matters only to code that imports it.
    """
    match node:
        case ast.Expr(ast.Constant(str())) | ast.If(ast.Name("TYPE_CHECKING"), _, []):
            return True
        case ast.Assign([ast.Name("__version__")]):
            return True
    return False


def running_code(source: str) -> list[ast.AST]:
    """Return the nodes of a syntax tree, the root first, without statements that do nothing."""
    for node in ast.walk(tree := ast.parse(source)):
        for block in ("body", "orelse", "finalbody"):
            if isinstance(statements := getattr(node, block, None), list):
                statements[:] = [kept for kept in statements if not _is_inert(kept)]
    return list(ast.walk(tree))


def tree_digest(root: ast.AST) -> str:
    """Return a digest of a syntax tree."""
    return lines_digest([ast.dump(root)])


def syntax_digest(source: str) -> str:
    """Return a digest of Python source that ignores its comments, docstrings and layout."""
    return tree_digest(running_code(textwrap.dedent(source))[0])
