"""Cutting a line of plain text into sentences, with Wikimedia's sentencex.

The rules here add what sentencex does not know of comments: emoticons, links, numbered lists, and
quotation marks that pair up by accident.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex  # type: ignore[import-untyped]

# sentencex takes quadratic time on unclosed quotation marks, so it never sees more than this.
WINDOW = 2000
# It keeps a passage in quotation marks or brackets whole. A longer one than this is cut inside.
LONGEST_ENCLOSED = 300
ENCLOSING = re.compile(r"[\"“”‘’'«»()\[\]]")
UNPAIRED = re.compile(r"""[()"](?:(?<=[:;=][()])|(?<=[:;]-[()])|(?<=\d")(?= [a-z]))""")
# sentencex takes these for abbreviations, such as Maine's, even at the end of a sentence.
ORDINARY_WORD = re.compile(
    r" (?:(?:me|ok|Ok|OK|no|No|NO|arc|ark|art|con|fed|ill|may|miss|ore|btw|BTW|OP|ID)"
    r"(?=\. +[^\W\d])|(?:etc|min)(?=\. +[A-Z]))"
)
UNSPACED_ENDS = "。！？｡」』"
MARKER = r"(?:[•⁃] ?)?(?P<count>\d{1,2}|[a-z])(?P<style>\.\)|[.)])"
LIST_ITEM = re.compile(rf"(?<!\S){MARKER}(?= )")
ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?i:approx|appt|apt|avg|ca|cf|ch|dept|eq|esp|est|etc|excl|figs?|govt|hrs?|incl"
    r"|lbs?|misc|mins?|oz|para|pp|ref|resp|secs?|tel|viz|vol|yrs?)"
    r"|Mon|Tues?|Wed|Thur?s?|Fri|Sat)\. *$"
)


def split_line(line: str) -> list[str]:
    """Return the sentences of one line, without the spaces around them."""
    found = []
    for marker, item in _list_items(line.strip()):
        cuts = pairwise([0, *_ends(item), len(item)])
        first, *others = (item[start:end] for start, end in cuts)
        found += [marker + first, *others]
    return [sentence.strip() for sentence in found if sentence.strip()]


def _list_items(line: str) -> list[tuple[str, str]]:
    """Cut a line that opens with a list's marker before each next marker: (marker, item) pairs."""
    if not (first := LIST_ITEM.match(line)):
        return [("", line)]
    markers = [first]
    for marker in LIST_ITEM.finditer(line, first.end()):
        last = markers[-1]["count"]
        following = str(int(last) + 1) if last.isdecimal() else chr(ord(last) + 1)
        if (marker["count"], marker["style"]) == (following, first["style"]):
            markers.append(marker)
    ends = [marker.start() for marker in markers[1:]] + [len(line)]
    return [(m[0], line[m.end() : end]) for m, end in zip(markers, ends, strict=True)]


def _ends(text: str) -> Iterator[int]:
    """Yield the offset of every sentence but the first."""
    masked = ORDINARY_WORD.sub(lambda word: " ".ljust(len(word[0]), "z"), UNPAIRED.sub("_", text))
    for start, end in pairwise([0, *_proposed(masked), len(text)]):
        inside: list[int] = []
        if end - start > LONGEST_ENCLOSED:
            opened = ENCLOSING.sub(" ", masked[start:end])
            inside = [start + offset for offset in _proposed(opened)]
            # A mark that opens the next sentence was a space to sentencex.
            inside = [at - (text[at - 2].isspace() and not text[at - 1].isspace()) for at in inside]
        for offset in [*inside, end]:
            if offset < len(text) and _is_end(text, offset):
                yield offset


def _proposed(text: str) -> Iterator[int]:
    """Yield the offsets at which sentencex starts a new sentence, a window at a time."""
    start = 0
    while True:
        window, offset = text[start : start + WINDOW], 0
        for piece in sentencex.segment("en", window)[:-1]:
            offset = window.index(piece, offset) + len(piece)
            yield start + offset
        if start + WINDOW >= len(text):
            return
        start += max(offset, WINDOW // 2)


def _is_end(text: str, offset: int) -> bool:
    """A cut needs a space, so that links and `pandas.DataFrame` stay whole."""
    before, after = text[offset - 1], text[offset]
    if not (before.isspace() or after.isspace()):
        return before in UNSPACED_ENDS and not ("\u3041" <= after <= "\u309f" and before in "」』")
    return after.isupper() or not ABBREVIATION.search(text, max(0, offset - 10), offset)
