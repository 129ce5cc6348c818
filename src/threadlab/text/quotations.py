"""The one step from a raw comment to its author's own words and the words that it quotes.

The corpora's readers and the applying commands both call it. docs/text.md describes the rules.
"""

import re
from typing import NamedTuple, get_args

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.text.markup import Markup, tags
from threadlab.text.markup.bbcode import from_bbcode
from threadlab.text.markup.code import without_code
from threadlab.text.markup.literals import hide_match, reveal
from threadlab.text.markup.mail import from_mail
from threadlab.text.markup.markdown import has_markdown, to_html
from threadlab.text.markup.paragraphs import read_html
from threadlab.text.markup.wikitext import from_wikitext
from threadlab.text.wrapping import unwrap

QUOTE_CHARACTERS = 2000  # No model reads more of a quote, and one long post may have many replies.
INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\ufdd0-\ufdef]")
GONE = r"(?:deleted|removed|withdrawn|hidden)"
POST = r"(?:comment|message|post|reply)"
REMOVAL_NOTICE = re.compile(
    rf"\[ ?(?:{POST} )?(?:{GONE}(?: (?:by|for|due to) [^\]]+)?|dead|flagged|unavailable) ?\]"
    rf"|\({POST} {GONE} by [^)]+\)"
    rf"|(?:this {POST} (?:was|has been)|{POST}) {GONE}"
    r"(?: by (?:the |a |its )?(?:blog )?(?:author|user|moderator|admin|administrator|reddit))?\.?",
    re.IGNORECASE,
)
UNSHOWN = re.compile(r"<(?=!--|/?s(?:cript|tyle))")  # A browser hides these, but a chat shows them.


class Parts(NamedTuple):
    """A comment as plain text. Each paragraph, list item or line of chat is on one line."""

    authored: str
    """The words of the comment's author."""
    quoted: str
    """The words that the comment quotes from others."""


def read_comment(comment: str, markup: Markup = "unknown") -> tuple[Parts, str]:
    """Return a raw comment's `Parts`, and its code, addresses and mail signature."""
    code: list[str] = []
    text = _visible(comment.replace("\r\n", "\n").replace("\r", "\n"))
    text = without_code(tags.unescaped(text), code)
    if markup in ("unknown", "forum"):
        text = from_bbcode(text)
    if markup in ("unknown", "wiki"):
        text = from_wikitext(text)
    if markup == "chat":
        text = UNSHOWN.sub(hide_match, text)
    text = tags.vetted(text, code)
    if markup in ("unknown", "github", "mail"):
        text = from_mail(text, markup == "mail", code)
    parts = read_html(to_html(text, markup), code) if has_markdown(text) else (text, "")
    authored, quoted = (part and unwrap(_visible(reveal(part))) for part in parts)
    found = Parts("" if REMOVAL_NOTICE.fullmatch(authored) else authored, quoted)
    return found, reveal("\n".join(code))


def split_quotations(comment: str, markup: Markup = "unknown") -> Parts:
    """Read a raw comment in Markdown, HTML, BBCode, wikitext, e-mail or plain text.

    `markup` names the conventions of its site. Without it, a convention that would take words from
    the author applies only on strong evidence. Markup, lines of code, mail headers and signatures
    are in neither part, and a removal notice gives two empty parts. `tokens.sentences` cuts either
    part into sentences.
    """
    if markup not in get_args(Markup):
        raise ThreadlabError(f"markup is one of {', '.join(get_args(Markup))}, and not {markup!r}.")
    return read_comment(comment, markup)[0]


def _visible(text: str) -> str:
    return text if text.isascii() else INVISIBLE.sub("", text)


def authored_text(comment: str, markup: Markup) -> str:
    """Return the words that the author of a raw comment wrote, as plain text."""
    return read_comment(comment, markup)[0].authored


def excerpt_text(excerpt: str, markup: Markup) -> str:
    """Return the plain text of a passage that a corpus has labelled as it stands.

    That is its `authored` part. A passage without one, such as a quotation, keeps its words.
    """
    parts = split_quotations(excerpt, markup)
    return parts.authored or parts.quoted or excerpt


def flattened_text(comment: str, markup: Markup) -> str:
    """Return the author's words in a comment whose line ends a corpus has removed.

    Nothing shows where a `>` quotation ends in such a comment, so its words are kept.
    """
    return on_one_line(authored_text(on_one_line(comment).lstrip("> "), markup))


def on_one_line(text: str) -> str:
    """Return `text` without line ends, which is how every forecaster reads a comment."""
    return " ".join(text.split())


def with_parts(comments: pd.DataFrame, markup: Markup = "unknown") -> pd.DataFrame:
    """Return `comments`, which has the columns `text` and `parent`, with three more columns.

    `authored` and `quoted` are the comment's `Parts`. `quote` is what the comment answers: the
    words that it quotes, or else its parent's `authored` words.
    """
    read = (read_comment(text, markup)[0] for text in comments["text"])
    parts = pd.DataFrame(read, comments.index, Parts._fields)
    parents = comments["parent"].map(parts["authored"].str[:QUOTE_CHARACTERS].to_dict()).fillna("")
    return comments.join(parts).assign(quote=parts["quoted"].where(parts["quoted"] != "", parents))
