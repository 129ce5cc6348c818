"""Code in comments: a block of code is dropped, and code inside a sentence is kept as typed."""

import html
import re

from threadlab.text.markup.literals import hide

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


def without_code(text: str) -> str:
    """Return `text` without its blocks of code, and with its code spans hidden from the parsers."""
    if "`" in text or "~~~" in text:
        text = FENCED.sub(_fenced, text)
        text = SPAN.sub(lambda span: _as_typed(span[2]), text)
    if "<code>" in text:
        text = HTML_SPAN.sub(lambda span: hide(html.unescape(span[1])), text)
    if "Traceback (" in text:
        text = TRACEBACK.sub("", text)
    if "    " in text or "\t" in text:
        text = INDENTED.sub(_indented, text)
    return text


def _as_typed(code: str) -> str:
    return hide(ESCAPED.sub(lambda entity: html.unescape(entity[0]), code.strip()))


def _fenced(found: re.Match[str]) -> str:
    before = found.string[found.start() - 2 : found.start()]
    in_sentence = re.fullmatch(r"\w ", before) and "\n" not in found[0]
    return _as_typed(found["code"]) if in_sentence else "\n\n"


def _indented(found: re.Match[str]) -> str:
    """People indent prose as well as code, so the lines themselves decide."""
    lines = [line.strip() for line in found[0].split("\n")]
    code = [len(line) < LONGEST_CODE_LINE and bool(LOOKS_LIKE_CODE.search(line)) for line in lines]
    if 3 * sum(code) >= sum(map(bool, lines)) and not lines[0].startswith(("<", "- ", "* ")):
        return "\n"
    return "\n".join(lines)
