"""Telling a comment's own words from those that it quotes."""

import re

QUOTATION = re.compile(
    r"^[ \t]*(?:>|&gt;)(?![:._<=])(?P<line>.*)"  # Not a face, such as >_<.
    r"|\[quote\b[^\]\[]*\](?P<forum>(?:(?!\[/?quote\b)[\s\S])*+)\[/quote\]"
    r"|<blockquote\b[^<>]*>(?P<web>(?:(?!</?blockquote\b)[\s\S])*+)</blockquote>",
    re.MULTILINE | re.IGNORECASE,
)
NESTING = 5
DELETED = re.compile(r"\[(?:deleted|removed)(?: by [\w ]+)?\]", re.IGNORECASE)


def split_quotations(text: str) -> tuple[str, str]:
    """The comment's own text, and what it quotes. A deleted comment has neither."""
    quoted = []

    def lift(found: re.Match[str]) -> str:
        quoted.append(found["line"] or found["forum"] or found["web"] or "")
        return "\n"

    for _ in range(NESTING):
        text, lifted = QUOTATION.subn(lift, text)
        if not lifted:
            break
    return "" if DELETED.fullmatch(text.strip()) else text.strip(), " ".join(quoted).strip()
