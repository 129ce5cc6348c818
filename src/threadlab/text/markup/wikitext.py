"""The markup of Wikipedia's talk pages: signatures, templates, links, emphasis and indents."""

import re

from threadlab.text.markup.literals import hide
from threadlab.text.markup.prose import is_prose

MONTH = r"[A-Z][a-z]{2,8}"
TIMESTAMP = re.compile(
    rf"(?:\d\d:\d\d,? (?:\d\d? {MONTH}|{MONTH} \d\d?,) \d{{4}}|\d\d? {MONTH} \d{{4}} \d\d:\d\d)"
    r" \(UTC\)(?P<last>(?:</\w+>| |\[ ?reply ?\]|Reply)*+$)?",
    re.MULTILINE,
)
LONGEST_SIGNATURE = 400
USER_LINK = re.compile(r"\[\[(?:User(?:[ _]talk)?:|Special:Contributions/)([^\]\[|/#]+)", re.I)
SHOWN_NAME = re.compile(r"(?:(?:[A-Z]\w* ){0,2}[^\s.!?]+|[\d.]{7,15}) ?\([Tt]alk\b[^()]*\)\W*$")
BARE_NAME = re.compile(r"(?:(?<=[.!?] )[A-Z]\w+|(?:--|[–—]) ?\w+(?: [A-Z]\w*)?) $")
UNSIGNED = re.compile(r"Preceding (?:\[\[[^\]\[]*\]\]|unsigned|undated) comment (?:was )?added")
BEFORE_NAME = re.compile(
    r"(?:[-–—\s(]|&[mn]dash;|'{2,3}+(?!\w)|<[a-z][^<>]*>)(?:[-–—\s(]|<[a-z][^<>]*>)*+$"
)
DECORATION = re.compile(
    r"\[\[[^\]\[]*+\]\]|\[http[^\]\[]*+\]|<[^<>]*+>|&#?\w++;|\b(?:talk|contribs?|contributions)\b",
    re.IGNORECASE,
)
BARE_WORD = re.compile(r"[^\W\d_]{3}")
IN_SENTENCE = re.compile(r"\b(?:at|of|on|from|since|until|by|before|after) $")

BRACES = re.compile(r"(\{\{|\}\})")
DEEPEST_TEMPLATE = 8
QUOTING = frozenset(
    "blockquote bq cquote gi green quotation quote quotebox talkquote talkquoteblock "
    "talkquoteinline tq tq2 tqb tqi tqq tqqi xt !xt".split()
)
ADDRESSING = frozenset("ping re reply replyto u user yo".split())
SILENT = frozenset("citationneeded cn ec editconflict od outdent unsigned unsignedip".split())
WRAPPING = frozenset("code em nowrap small strong tl tlx".split())
TEXT_ARGUMENT = re.compile(r"\s*(?:1|text|quote)\s*=")
NAMED_ARGUMENT = re.compile(r"\s*\w+\s*=")

LINK = re.compile(
    r"\[\[:?(?P<page>[^\W\d][^\]\[|\n]*+|\d{4}[^\]\[|\n,]*+)(?:\|(?P<label>[^\]\[\n]*+))?\]\]"
)
MEDIA = re.compile(r"(?:File|Image|Category):", re.IGNORECASE)
WEB_LINK = re.compile(r"\[(https?://[^\s\]\[]++)(?: ([^\]\[\n]*+))?\](?!\()")
EMPHASIS = re.compile(r"(?<!')('{2,5}+)(?=[^\s,)])((?:[^'\n]|'(?!'))++)'{2,5}+")
HEADING = re.compile(r"^ *+={2,6}+([^=\n]++)={2,6} *$", re.MULTILINE)
# The last part leaves emoticons and :emoji_names: alone.
INDENT = re.compile(
    r"^ ?[*#]*+:(?![a-z\d_+-]++:(?![^\s:.,!?]))[:*#]*+"
    r"(?= ++[^\s)(]|[^\W\d_]\w|[IAa]\b|\d\d|[@\"“]|''|\[\[|<\w|> ?\w|&gt;|\(\w|[\ufdd0-\ufdef])"
    r"(?!(?:D+|P+|p+|O+|o+)\b)(.*)",
    re.MULTILINE,
)
WIKI_BULLET = re.compile(r"^[*#]++(?![^\n]*\*)", re.MULTILINE)


def from_wikitext(text: str) -> str:
    """Return `text` without signatures, with quotation templates as HTML and links as their labels.

    Other templates and bullets with no space are markup only in a signed or linked comment.
    """
    received = text
    if "(UTC)" in text:
        text = _without_signatures(text)
    if "[" in text:
        text = LINK.sub(_label, LINK.sub(_label, text))  # A picture's caption may hold links.
    is_wiki = text != received
    if "{{" in text:
        text = _expand_templates(text, is_wiki)
    if "[http" in text:
        text = WEB_LINK.sub(lambda link: link[2] or link[1], text)
    if text.lstrip().startswith(":") or "\n:" in text or "*:" in text or "#:" in text:
        text = INDENT.sub(lambda line: f"\n{line[1].lstrip()}\n", text)
    if is_wiki:
        text = WIKI_BULLET.sub("\n", text)
    if "==" in text:
        text = HEADING.sub(r"\n\1\n", text)
    return EMPHASIS.sub(r"\2", EMPHASIS.sub(r"\2", text)) if "''" in text else text


def _label(link: re.Match[str]) -> str:
    if MEDIA.match(link["page"]):
        return " ".join(filter(is_prose, (link["label"] or "").split("|")))
    return link["label"] or link["page"]


def _without_signatures(text: str) -> str:
    kept, position = [], 0
    for stamp in TIMESTAMP.finditer(text):
        start = max(position, stamp.start() - LONGEST_SIGNATURE)
        start = max(start, text.rfind("\n", start, stamp.start()) + 1)
        before = text[start : stamp.start()]
        name = _signer(before)
        if name is None and (stamp["last"] is None or IN_SENTENCE.search(before)):
            continue
        kept.append(text[position:start] + BEFORE_NAME.sub("", before[:name]) + "\n")
        position = stamp.end()
    return "".join(kept) + text[position:]


def _signer(line: str) -> int | None:
    """Return where the signer's name starts in the text before a timestamp, if it is there."""
    if IN_SENTENCE.search(line):
        return None
    if notice := UNSIGNED.search(line):
        return notice.start()
    if links := list(USER_LINK.finditer(line)):
        # A link that words follow addresses someone, and signs nothing.
        names = [link[1].replace("_", " ").casefold() for link in links]
        for link, name in zip(links, names, strict=True):
            if name == names[-1] and not BARE_WORD.search(DECORATION.sub("", line[link.start() :])):
                return link.start()
    shown = SHOWN_NAME.search(line) if "(talk" in line.lower() else BARE_NAME.search(line)
    return shown.start() if shown else None


def _expand_templates(text: str, is_wiki: bool) -> str:
    levels: list[list[str]] = [[]]
    for piece in BRACES.split(text):
        if piece == "{{" and len(levels) <= DEEPEST_TEMPLATE:
            levels.append([])
        elif piece == "}}" and len(levels) > 1:
            inside = "".join(levels.pop())
            levels[-1].append(_template(inside, is_wiki))
        else:
            levels[-1].append(piece)
    return "{{".join(map("".join, levels))


def _template(inside: str, is_wiki: bool) -> str:
    title, *arguments = inside.split("|")
    name = re.sub(r"[\s_]", "", title.lower())
    plain = [argument for argument in arguments if not NAMED_ARGUMENT.match(argument)]
    named = [argument.partition("=")[2] for argument in arguments if TEXT_ARGUMENT.match(argument)]
    first = next(iter(named + plain + arguments), "").strip()
    if name in QUOTING and arguments:
        return f"<q>{first}</q>"
    if name in ADDRESSING and plain:
        return ", ".join(hide("@") + user.strip() for user in plain)
    if name in WRAPPING and arguments:
        return first
    if name in SILENT:
        return ""
    if is_wiki and arguments:
        return " ".join(filter(is_prose, named + plain))
    return title if is_wiki else hide("{{") + inside + hide("}}")
