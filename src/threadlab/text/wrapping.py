"""Telling the line ends that a program put inside a sentence from those that the author meant."""

import re
from itertools import groupby, pairwise

NARROWEST_WRAP, USUAL_WRAP, WIDEST_WRAP = 30, 60, 100
FILLED_LINES = 4
LIST_ITEM = re.compile(r"(?:\(?\d{1,2}[.)]{1,2}|\(?[a-z]\)|[-*+]) |[•⁃◦▪]")
CLOSED = re.compile(r"[.!?…。！？][\"'”’)\]」]*(?: |$)|[。！？]")
# A sentence hardly ever ends in one of these.
DANGLING = frozenset(
    "a an and as at because but by from if into its my of or our than the their to "
    "with your".split()
)
UNSPACED = re.compile(r"[\u3001\u3040-\u30ff\u4e00-\u9fff\uff0c]")


def unwrap(text: str) -> str:
    """Return `text` with single spaces, no blank lines, and each hard-wrapped passage on one line.

    Lines of chat, lists and greetings keep their line ends.
    """
    lines = [_single_spaced(line.strip()) for line in text.split("\n")]
    return "\n".join(_joined(list(run)) for has_text, run in groupby(lines, bool) if has_text)


def _single_spaced(line: str) -> str:
    return line if line.isprintable() and "  " not in line else " ".join(line.split())


def _joined(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0]
    # A long link cannot be wrapped, so it says nothing about the width.
    width = max((len(line) for line in lines if " " in line), default=0)
    last_closed = next((at for at in reversed(range(len(lines))) if CLOSED.search(lines[at])), -1)
    # Several lines in a row do not all reach the margin by chance.
    is_filled = (
        len(lines) >= FILLED_LINES
        and width >= (NARROWEST_WRAP if last_closed >= 0 else USUAL_WRAP)
        and all(_needed(*pair) > width for pair in pairwise(lines))
        and not all(line[0].isupper() for line in lines)
    )
    pieces = [lines[0]]
    for at, (line, following) in enumerate(pairwise(lines)):
        is_prose = at < last_closed or (last_closed >= 0 and len(line) >= USUAL_WRAP)
        if LIST_ITEM.match(following):
            separator = "\n"
        elif UNSPACED.match(line[-1]) and UNSPACED.match(following):
            separator = "" if is_prose and len(line) >= NARROWEST_WRAP else "\n"
        elif is_filled or _breaks_off(line, following, is_prose):
            separator = " "
        else:
            is_wrapped = is_prose and _runs_on(line, following, width, lines[0][0].isupper())
            separator = " " if is_wrapped else "\n"
        pieces += [separator, following]
    return "".join(pieces)


def _needed(line: str, following: str) -> int:
    """Return the width that `line` would need to hold the next word too."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _opens_lower(line: str) -> bool:
    return line[0].islower() and not line.startswith(("http", "www."))


def _breaks_off(line: str, following: str, is_prose: bool) -> bool:
    """Say whether `line` ends where no sentence does. A greeting's comma is no such place."""
    if line[-1] == ",":
        return _opens_lower(following) or (is_prose and len(line) >= NARROWEST_WRAP)
    return line.rpartition(" ")[2] in DANGLING and (is_prose or _opens_lower(following))


def _runs_on(line: str, following: str, width: int, opens_with_capital: bool) -> bool:
    """Say whether a line of punctuated prose goes on in the next, by its length and their case."""
    needed = _needed(line, following)
    is_full = width <= WIDEST_WRAP and needed >= 0.85 * width
    if not _opens_lower(following):
        return is_full and needed >= USUAL_WRAP and line[-1] != ":"
    is_unfinished = line[-1].isalnum() and line.count(" ") > 2
    is_chat = not opens_with_capital and needed < USUAL_WRAP
    return not is_chat and (is_unfinished or (is_full and needed >= NARROWEST_WRAP))
