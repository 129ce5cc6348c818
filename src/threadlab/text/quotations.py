"""Telling a comment's own words from those that it quotes."""

import re

import pandas as pd

QUOTATION = re.compile(
    r"^[ \t]*(?:>|&gt;)(?![:._<=!]|>?\d)(?P<line>.*)"  # Not >_<, >50% or a >!spoiler!<.
    r"|\[quote\b[^\]\[]*\](?P<forum>(?:(?!\[/?quote\b)[\s\S])*+)\[/quote\]"
    r"|<blockquote\b[^<>]*>(?P<web>(?:(?!</?blockquote\b)[\s\S])*+)</blockquote>",
    re.MULTILINE | re.IGNORECASE,
)
NESTING = 5
QUOTE_CHARACTERS = 2000  # No model reads more of a quote, and one long post may have many replies.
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


def with_parts(comments: pd.DataFrame) -> pd.DataFrame:
    """Adds each comment's `authored` words, what is `quoted` in it, and the `quote` that it answers.

    That is what it quotes, or else its parent's own words.
    """
    parts = pd.DataFrame(
        map(split_quotations, comments["text"]), comments.index, ["authored", "quoted"]
    )
    parents = comments["parent"].map(parts["authored"].str[:QUOTE_CHARACTERS].to_dict()).fillna("")
    return comments.join(parts).assign(quote=parts["quoted"].where(parts["quoted"] != "", parents))
