"""The error that is meant for the user, and a suggestion for a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches


class ThreadlabError(Exception):
    """A problem that the user can put right. Its message is shown without a traceback."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence, after a space, with the `known` names most like `typed`; or nothing.

    A name that lacks only its start, as `alpha` does of `derailment.alpha`, is the best match.
    """
    names, typed = list(known), typed.casefold()
    last = typed.replace("/", ".").rpartition(".")[2]
    whole = [name for name in names if name.endswith((f".{typed}", f"/{typed}"))]
    moved = [name for name in names if name.endswith((f".{last}", f"/{last}"))]
    found = (
        whole[:3]
        or get_close_matches(typed, moved, 1, 0)
        or get_close_matches(typed, names, 1, 0.7)
    )
    return f" Did you mean {' or '.join(found)}?" if found else ""
