"""Code in comments: lines of code are set aside, and code inside a sentence is kept as typed."""

import html
import re

from threadlab.text.markup.literals import hide
from threadlab.text.markup.prose import is_prose

# Slack and Discord open and close a fence anywhere in a line, which CommonMark does not allow.
FENCED = re.compile(
    r"(?<!`)(?P<fence>`{3,9})(?!`)(?P<code>.*?)(?<!`)(?P=fence)(?!`)"
    r"|^~~~\w*\n(?!\n)(?:(?!^~~~).)*+^~~~$",
    re.DOTALL | re.MULTILINE,
)
SPAN = re.compile(r"(?<![\w`\\])(``?)(?!`)([^\n]{1,500}?)(?<!`)\1(?!`)")
HTML_SPAN = re.compile(r"<code>([^<]*+)</code>")
TRACEBACK = re.compile(
    r"^Traceback \(most recent call last\):\n(?: .*\n)++[\w.]++(?::.*)?$", re.MULTILINE
)
INDENTED = re.compile(r"(?:^(?: {4}| {0,3}\t).*\n?)+", re.MULTILINE)
LOOKS_LIKE_CODE = re.compile(
    r"[{}]$|\w\(.*\);$|\w\(\)|\w\([\"']|^[\w.]+\(.*\)$|^(?:\w+ )?[\w.\[\]]+ ?[-+:]?= ?\S"
    r"|^[$#] ?[a-z!]|^(?:def|class|for|if|while|with) .*[\w)\]]:$"
    r"|^(?:from \S+ )?import \S+(?: as \w+)?$"
    r"|^(?:sudo|pip|npm|git|apt|docker|curl|cd|SELECT) |^at [\w$]+\.[\w$]"
    r"|^File \"|^Traceback \(|^[a-z][\w-]*: \S+$"
)
LONGEST_CODE_LINE = 200
ESCAPED = re.compile("&(?:amp|gt|lt);")  # Reddit and Slack escape these even in code.


def prose_in(block: str, code: list[str]) -> list[str]:
    """Return the lines of a block of code that read as sentences, and add the others to `code`."""
    prose: list[str] = []
    for line in map(str.strip, block.split("\n")):
        (prose if is_prose(line) and not _is_code(line) else code).append(line)
    return prose


def without_code(text: str, code: list[str]) -> str:
    """Return `text` with its code spans hidden from the parsers, and without its lines of code.

    Those lines are added to `code`.
    """
    if "`" in text or "~~~" in text:
        text = FENCED.sub(lambda found: _fenced(found, code), text)
        text = SPAN.sub(lambda span: _as_typed(span[2]), text)
    if "<code>" in text:
        text = HTML_SPAN.sub(lambda span: hide(html.unescape(span[1])), text)
    if "Traceback (" in text:
        code += TRACEBACK.findall(text)
        text = TRACEBACK.sub("", text)
    if "    " in text or "\t" in text:
        text = INDENTED.sub(lambda found: _indented(found, code), text)
    return text


def _is_code(line: str) -> bool:
    return len(line) < LONGEST_CODE_LINE and bool(LOOKS_LIKE_CODE.search(line))


def _as_typed(code: str) -> str:
    return hide(ESCAPED.sub(lambda entity: html.unescape(entity[0]), code.strip()))


def _fenced(found: re.Match[str], code: list[str]) -> str:
    before = found.string[max(found.start() - 2, 0) : found.start()]
    if re.fullmatch(r"\w ", before) and "\n" not in found[0]:
        return _as_typed(found["code"])
    block = found["code"] or found[0].strip("~")
    if before == "> ":  # The block is inside a quotation.
        return "\n> ".join(map(_as_typed, prose_in(block.replace("\n>", "\n"), code))) + "\n\n"
    return "\n\n" + "\n".join(map(_as_typed, prose_in(block, code))) + "\n\n"


def _indented(found: re.Match[str], code: list[str]) -> str:
    """People indent prose as well as code, so the lines themselves decide."""
    lines = [line.strip() for line in found[0].split("\n")]
    is_code = 3 * sum(map(_is_code, lines)) >= sum(map(bool, lines))
    if is_code and not lines[0].startswith(("<", "- ", "* ")):
        lines = [*map(_as_typed, prose_in(found[0], code)), ""]
    return "\n".join(lines) or "\n"
