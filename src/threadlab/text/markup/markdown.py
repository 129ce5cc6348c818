"""Markdown as people type it, rendered to HTML by pulldown-cmark."""

import re
from itertools import groupby

import pyromark

from threadlab.text.markup import Markup
from threadlab.text.markup.literals import hide, hide_match

PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS
)
SIGN = re.compile(r"[<>&\[*`~\\|#^]")
LOOSE_UNDERSCORE = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")
LINE_SIGN = re.compile(r"\n *+[-+=]")
# CommonMark would read each of these as markup, and lose or change what was typed.
PLAIN = re.compile(
    r"(?=[*`~\\_])(?:"
    r"(?<=[^\W_]|\))\*(?=[^\W_]|\()|(?<=[a-zA-Z0-9])\*\*(?=\d)"  # 2*3*4, f*ck, 2**8
    r"|(?<=[a-zA-Z])\*{3,}+(?=[a-zA-Z])|(?<=\b[a-zA-Z])\*\*(?=[a-z])"  # f***ing, s**t
    r"|(?<=\w)`(?=\w)"  # don`t
    r"|(?<!~)~(?!~)"  # ~5 minutes
    r"|\\_\(ツ\)_|\\\\(?=\w)|(?<=\w:)\\"  # A shrug, and Windows paths.
    r"|(?<=[-^>;.@=])_++(?=[-^<;.@=\ufdd0-\ufdef])|(?<![\w_])__[a-z]++__(?![\w_])"  # ^_^, __init__
    r")"
    r"|^ *+(?:\d++[.)](?=\s)|#(?= of\b)|\+(?= ?\d| *$))|\](?=:(?! *+<?https?://))|\\(?=<)",
    re.MULTILINE,
)
DIVIDER = re.compile(r"^ *+(?:~{3,}+|={3,}+|--|\*\*) *+$|~{4,5}(?= *+$)(?<!~{6})", re.MULTILINE)
FENCE = re.compile(r"^[ >*+-]*+(?:\d++[.)] ++)?(?P<signs>(?:(?:~{3,}+|`{3,}+) *+)++)", re.MULTILINE)
TABLE_RULE = re.compile(r"[ |:-]*+")
# Only what looks like an address is taken for one, since the parser would drop it.
NO_ADDRESS = re.compile(r"(?<=\])\((?![^\s()]{0,500}[/.#:])")
SPOILER = re.compile(r">!([^\n>]{1,500}?)!(?:&lt;|" + hide("<") + ")")
ENCLOSED_QUOTE = re.compile(r"^(>{2,}+[^>\n]{1,500}?)" + hide("<") + "{2,}", re.MULTILINE)
# CommonMark, unlike most sites, does not end bold text between punctuation and a letter.
TIGHT_BOLD = re.compile(r"(?<![a-zA-Z0-9*])\*\*(\w[^*\n]*[^\w\s*])\*\*(?=\w)")
ALERT = re.compile(r"^> ?\[![A-Z]+\] *\n((?:>.*\n?)*)", re.MULTILINE)  # GitHub's, not a quotation.
SUPERSCRIPT = re.compile(r"(?<!\S)\^\(([^()\n]*+)\)")
FACE = re.compile(
    r" *+>(?:[:;]-?[()\[/|DPOo3](?!\w)|[._]?(?:&lt;|"
    + hide("<")
    + r")|[._]>|=|"
    + hide("_")
    + "|>\\d{4})"
)
LEADING_SIGN = re.compile(r"^ *>")
LONE_TAG = re.compile(r"<[^<>]*>")
AMOUNT = re.compile(r" *+> ?[$£€]?\d")
ANSWER = re.compile(
    r"\W*(?:yes|yeah|yep|no|nope|agreed|exactly|true|wrong|right|correct|nonsense|thanks"
    r"|I (?:dis)?agree)[,.!]",
    re.IGNORECASE,
)


def has_markdown(text: str) -> bool:
    """Say whether `text` holds any sign of Markdown or HTML. Most comments hold none."""
    return bool(SIGN.search(text) or LOOSE_UNDERSCORE.search(text) or LINE_SIGN.search("\n" + text))


def to_html(text: str, markup: Markup) -> str:
    """Return `text` as HTML. Its `<` signs must have been vetted by `tags.vetted`."""
    text = FENCE.sub(_without_fence, DIVIDER.sub("", text))
    if "](" in text:
        text = NO_ADDRESS.sub(hide_match, text)
    if "|" in text and "-" in text:
        text = "\n".join(_without_tables(text.split("\n")))
    if "^(" in text:
        text = SUPERSCRIPT.sub(r"\1", text)
    text = PLAIN.sub(hide_match, text)
    if "**" in text:
        text = TIGHT_BOLD.sub(r"\1", text)
    if ">" in text:
        text = ALERT.sub(lambda alert: re.sub(r"(?m)^> ?", "", alert[1]), text)
        text = ENCLOSED_QUOTE.sub(r"\1\n\n", SPOILER.sub(r"\1", text))
        text = "\n".join(_with_quotations_closed(text.split("\n"), markup))
    return PARSER.html(text)


def _without_fence(found: re.Match[str]) -> str:
    """Remove a fence that nothing closes, since it would make all that follows into code."""
    return found[0].removesuffix(found["signs"])


def _without_tables(lines: list[str]) -> list[str]:
    """Return each row of a table as a paragraph. The parser would drop a row's spare cells."""
    rules = [
        at
        for at, line in enumerate(lines)
        if at and "|" in line and "-" in line and TABLE_RULE.fullmatch(line)
    ]
    for rule in rules:
        lines[rule], at = "|", rule - 1
        while at < len(lines) and ("|" in lines[at] or at < rule):
            lines[at] = lines[at].replace("|", " ").strip() + "\n"
            at += 1
    return lines


def _kind(line: str) -> str:
    if not line.strip():
        return "blank"
    if line.lstrip().startswith(">") and not FACE.match(line):
        return "quoted"
    return "plain"


def _with_quotations_closed(lines: list[str], markup: Markup) -> list[str]:
    """Decide where each `>` quotation ends, and which `>` signs open none.

    `>50%` is an amount unless the comment has a paragraph of its author's apart from that line.
    """
    runs = [(kind, list(run)) for kind, run in groupby(lines, _kind)]
    kinds = [kind for kind, _ in runs]
    # Paragraphs that open with an unmarked line are the author's by any reading.
    authored = {
        place
        for place, (kind, run) in enumerate(runs)
        if kind == "plain"
        and (place == 0 or kinds[place - 1] == "blank")
        and not LONE_TAG.fullmatch(run[0])
    }
    closed: list[str] = []
    for place, (kind, run) in enumerate(runs):
        if kind == "quoted" and len(run) == 1 and AMOUNT.match(run[0]) and authored <= {place - 1}:
            kind = kinds[place] = "plain"
        if kind == "plain":
            run = [LEADING_SIGN.sub(hide_match, line) for line in run]
        if kind == "plain" and place and kinds[place - 1] == "quoted":
            is_enclosed = kinds[place + 1 : place + 2] == ["quoted"]
            quoted = runs[place - 1][1]
            # Only a site that follows Markdown here lets a quotation run on without a sign.
            lazy = markup in ("markdown", "github", "forum")
            has_reply = bool(authored) and (lazy or markup == "mail")
            reply_follows, is_enclosed = (
                lazy and place + 2 in authored,
                is_enclosed and markup != "chat",
            )
            if not _continues(quoted, run, reply_follows, has_reply, is_enclosed):
                closed.append("")
        closed += run
    return closed


def _continues(
    quoted: list[str], unmarked: list[str], reply_follows: bool, has_reply: bool, is_enclosed: bool
) -> bool:
    """Say whether the unmarked lines directly under a quotation belong to it.

    Markdown says that they always do, but in chat and e-mail they are the reply. So they belong to
    it if they finish its sentence, or if the reply can be found in the next paragraph.
    """
    last = quoted[-1].rstrip()
    if len(last) > 30 and (last[-1].isalpha() or last[-1] == ",") and unmarked[0][0].islower():
        is_rewrapped = is_enclosed and len(unmarked) == 1 and 60 < len(last) < 82
        if is_rewrapped or (has_reply and unmarked[-1].rstrip().endswith((".", "!", "?"))):
            return True
    return reply_follows and len(quoted) == 1 and not ANSWER.match(unmarked[0])
