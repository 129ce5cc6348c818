"""The wording that the readers' errors share."""

import shlex
from collections.abc import Iterable

from threadlab.core.terminal import printable
from threadlab.errors import ThreadlabError

NAMES_LISTED = 60
NAME_CHARACTERS = 120


class Suggestion(ThreadlabError):
    """A refusal with an option that may mend it. It reaches the user only if that option works.

    `advice` has `{}` where the option stands, and `otherwise` is said in its place if it does not.
    """

    def __init__(
        self, problem: str, advice: str, name: str, value: str, otherwise: str = ""
    ) -> None:
        super().__init__(f"{problem} {advice.replace('{}', option(name, value), 1)}")
        self.name, self.value = name, value
        self.unchecked = f"{problem} {otherwise}".strip()


def fault(source: str, unit: str, number: object, message: str) -> ThreadlabError:
    """Return the error for one place in the input, such as line 7."""
    return ThreadlabError(printable(f"{source}, {unit} {number}: {message}"))


def option(name: str, value: str) -> str:
    """Return an option as it is typed, with its name for those who are not at a command line."""
    return f"--{name} {shlex.quote(printable(value))} (`{name}` in Python and params.yaml)"


def listing(names: Iterable[str], most: int = NAMES_LISTED) -> str:
    """Return names from a user's file as one printable line of bounded length."""
    shown = [printable(name)[:NAME_CHARACTERS] for name in names if name.strip()]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more or "none"
