"""Telling HTML tags and entities from the angle brackets and ampersands of plain text."""

import html
import re
from collections.abc import Iterable

from threadlab.text.markup.literals import hide, hide_match

BLOCKS = frozenset(
    "article aside blockquote body center dd details div dl dt figcaption figure footer h1 h2 h3 "
    "h4 h5 h6 head header hr html li ol p pre section summary table tbody tfoot thead tr ul".split()
)
INLINE = frozenset(
    "a abbr audio b big br cite code del em font i iframe img ins kbd mark meta nowiki o:p "
    "object path picture q ref s samp script small source span strike strong style sub sup svg td "
    "th time title tt u use var video wbr".split()
)
CODE = frozenset("head object pre script style svg title".split())
QUOTING = frozenset({"blockquote", "q"})
NEED_NO_END = frozenset({"br", "hr", "img", "li", "p", "wbr"})
BRACKET = re.compile(
    r"<(?P<end>/?)(?P<name>[a-z][a-z0-9]*+(?::p)?)"
    r"""(?P<attributes>(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+)\s*+/?>"""
    r"|<(?P<address>(?:https?://|mailto:)[^\s<>|]++)(?:\|(?P<label>[^<>\n]*+))?>"
    r"|<(?P<sign>[@#!])(?P<id>[\w^]++)(?:\|@?(?P<called>[^<>\n]*+))?>"  # Slack's mentions.
    r"|<",
    re.IGNORECASE,
)
HTML_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->|<!doctype html[^<>]*+>", re.DOTALL | re.I)
ESCAPED_PAGE = re.compile(r"\s*&lt;(?:div|p|!--)(?: |&gt;)")
ESCAPED_TWICE = re.compile(r"&amp;(?=#\d+;|#[xX][\da-fA-F]+;|(?:amp|gt|lt|nbsp|quot|apos);)")
BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
ENDLESS_NUMBER = re.compile(r"&(?=(?:amp;)*+#\d{32})")  # `html.unescape` raises on these.
QUOTE_SIGNS = re.compile(r"^(?:[ :]*+&gt;)++", re.MULTILINE)


def paired_tags(tags: Iterable[re.Match[str]]) -> set[int]:
    """Return where each tag starts that has a partner. A match has the groups `name` and `end`."""
    waiting: dict[str, list[int]] = {}
    paired: set[int] = set()
    for tag in tags:
        opened = waiting.setdefault((tag["name"] or "").lower(), [])
        if not tag["end"]:
            opened.append(tag.start())
        elif opened:
            paired |= {opened.pop(), tag.start()}
    return paired


def unescaped(text: str) -> str:
    """Undo the extra round of escaping that Reddit's exports add to Markdown and to HTML."""
    if "&" not in text:
        return text
    text = ENDLESS_NUMBER.sub(hide_match, text)
    return html.unescape(text) if ESCAPED_PAGE.match(text) else ESCAPED_TWICE.sub("&", text)


def vetted(text: str, code: list[str]) -> str:
    """Return `text` with every `<` hidden that opens no tag, and each block tag in a paragraph.

    A tag has the name of an HTML element, and attributes with values or a partner. So `List<T>`,
    `a<b and c>d` and "use a <div> here" stay text. HTML comments are added to `code`.
    """
    if "<" in text:
        code += HTML_COMMENT.findall(text)
        text = HTML_COMMENT.sub("", text)
        paired = paired_tags(BRACKET.finditer(text))
        text = BRACKET.sub(lambda found: _bracket(found, paired), text).replace("\r\n", "\n")
        text = text.replace("\r", "\n")
    if "&" in text:
        text = QUOTE_SIGNS.sub(lambda signs: signs[0].replace("&gt;", ">"), text)
        text = BARE_AMPERSAND.sub(hide_match, text)
    return text


def _bracket(found: re.Match[str], paired: set[int]) -> str:
    if found["address"]:
        return found["label"] or found["address"].removeprefix("mailto:")
    if found["sign"]:
        return hide(found["sign"].replace("!", "@")) + (found["called"] or found["id"])
    name = (found["name"] or "").lower()
    if name == "blockquote" and found.start() not in paired:
        return "\n\n"  # With no end, it would take the rest of the comment along.
    if not _is_tag(found, name, found.start() in paired):
        return hide("<") + found[0][1:]
    if name == "br":
        return "\r"  # It becomes one line end together with any that follows it.
    tag = " ".join(found[0].split())
    return f"\n\n{tag}\n\n" if name in BLOCKS else tag


def _is_tag(found: re.Match[str], name: str, paired: bool) -> bool:
    if name not in BLOCKS and name not in INLINE:
        return False
    if paired:
        return True
    if name in CODE | QUOTING and not found[0].endswith("/>"):
        return False
    if found["attributes"]:
        return "=" in found["attributes"]
    return name in NEED_NO_END or (found.start() == 0 and name in BLOCKS)
