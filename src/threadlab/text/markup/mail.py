"""The parts of an e-mail that its author did not write: headers, earlier messages and footers."""

import re

from threadlab.text.markup.prose import is_prose

VERBS = ("wrote", "writes", "schrieb", "a écrit", "escribió", "ha scritto", "escreveu", "schreef")
# Most comments have none of these, and are spared the work line by line.
CUES = ("\n--", "\n___", "Sent from", "Get Outlook", "this email directly")
CUES_WITH_COLON = (*VERBS, "@", "From:", "Subject:", "Von:", "De :", "Begin forwarded")
VERB = f"(?:{'|'.join(VERBS)})"
DATED = re.compile(
    rf"(?:-+ )?(?:On|At|In|Am|Le|El|Il|Em|Op) \D*+\d.*\b{VERB}\b(?: [^:]*)?:"
    r"|\d{4}[-/]\d\d?[-/]\d\d?\b[^@]*+@\S+:"
)
NAMED = re.compile(
    rf"(?:\S+|(?:[A-Z\"][^\s]* ){{1,3}}(?:[A-Z]\S*|\S*@\S*)|[^@]*+@.*) {VERB} ?:|Quoting [^@]*+@.*:"
)
ADDRESS, TIME = re.compile(r"\w@\w"), re.compile(r"\d:\d\d")
CONTACT = re.compile(r"\w@\w|https?://|www\.|\d[\d ().-]{7}")
# A program's attribution has a date and a name, and none of these words.
PERSONAL = re.compile(r"\b(?:you|your|I|we|he|she|they|it|that|this|what|who|is|are)\b(?![@.])")
LONGEST_ATTRIBUTION = 250
BANNER = re.compile(
    r"-{2,} ?(?:Original (?:Message|E-?mail)|Forwarded (?:message|by .*)|Ursprüngliche Nachricht"
    r"|Message d'origine|Mensaje original) ?-{2,}|Begin forwarded message:",
    re.IGNORECASE,
)
HEADER = re.compile(
    r"\*{0,2}(From|Sent|Date|To|Cc|CC|Bcc|Subject|Reply-To|In-Reply-To|References|Message-I[Dd]"
    r"|Importance|Attachments|MIME-Version|Content-[\w-]+|X-[\w-]+|Von|Gesendet|An|Betreff|De"
    r"|Envoyé|À|Objet) ?:(?:[ *]|$)"
)
SUBJECTS = frozenset({"Subject", "Sent", "Betreff", "Objet"})
FOOTER = re.compile(
    r"Sent from my (?:[\w-]+ ){0,2}"
    r"(?:iPhone|iPad|Android|BlackBerry|Galaxy|phone|smartphone|device)"
    r"(?: using \w+)?\.?|Sent from (?:Yahoo )?(?:Mail|Outlook)(?: (?:for|on) [\w ]+)?"
    r"|Get Outlook for (?:iOS|Android)(?: ?\W?https?:\S+)?"
    r"|Reply to this email directly(?:,| or) view it on GitHub"
    r"(?:\W+(?:https?:\S+|or unsubscribe|or mute the thread))*\W*"
    r"|You are receiving this because (?:you (?:were (?:mentioned|assigned)|commented"
    r"|(?:authored the|are subscribed to this) thread|modified the \S+ state)"
    r"|your review was requested)\W*(?:Message ID:.*)?"
)
LIST_FOOTER = re.compile(
    r"^\S+ mailing list|^\W*(?:To )?(?:[Uu]n)?[Ss]ubscribe"
    r"|^You received this message because|^To view this"
)
SIGNATURE_LINES = 8
LONGEST_SIGNATURE_LINE = 100
TAG = re.compile(r"</?\w[^<>]*>")


def from_mail(text: str, is_mail: bool, code: list[str]) -> str:
    """Return `text` without headers, signatures and "… wrote:" lines, and with any earlier message
    that it repeats unmarked inside a `<blockquote>`.

    Unless the text is known to be mail, an unmarked message or a signature needs an address or the
    like to show what it is. The lines that are removed are added to `code`.
    """
    cues = CUES + CUES_WITH_COLON if ":" in text else CUES
    if not (text.startswith("--") or any(map(text.__contains__, cues))):
        return text
    raw = text.split("\n")
    # The patterns see a line without its tags and quotation marks, and never a long line.
    marked = [line.lstrip().startswith((">", "<blockquote")) for line in raw]
    lines = [TAG.sub("", line).lstrip("> ").strip()[: LONGEST_ATTRIBUTION + 1] for line in raw]
    kept: list[str] = []
    has_words, at = False, 0
    while at < len(raw):
        end, opens_message = _furniture(lines, marked, at, is_mail) if lines[at] else (at, False)
        if end == at and has_words and not marked[at]:
            end = _signature_end(raw[at], lines, marked, at, is_mail)
        if end == at:
            # A mail program marks every quoted line, so the first unmarked one is the reply.
            ends_quote = is_mail and at > 0 and marked[at - 1] and not marked[at]
            kept += ["", raw[at]] if ends_quote and not raw[at][:1].islower() else [raw[at]]
            has_words |= bool(lines[at])
            at += 1
            continue
        kept += ["".join(TAG.findall("".join(raw[at:end]))), ""]
        code += lines[at:end]
        heads_this_mail = not has_words and HEADER.match(lines[at])
        if opens_message and not (marked[at] or heads_this_mail or _quotes(lines, marked, end)):
            kept += ["<blockquote>", ""]
        is_mail, at = True, end
    return "\n".join(kept)


def _quotes(lines: list[str], marked: list[bool], start: int) -> bool:
    """Say whether the next line with anything on it is marked as a quotation."""
    ahead = range(start, min(start + SIGNATURE_LINES, len(lines)))
    return next((marked[at] for at in ahead if marked[at] or lines[at]), False)


def _furniture(lines: list[str], marked: list[bool], at: int, is_mail: bool) -> tuple[int, bool]:
    """Return where the header, banner or attribution at line `at` ends, which is `at` if there is
    none, and whether an earlier message follows it.
    """
    if BANNER.fullmatch(lines[at]):
        return _headers_end(lines, at + 1), True
    if FOOTER.fullmatch(lines[at + 1] if lines[at] == "—" and at + 1 < len(lines) else lines[at]):
        return at + 1, False
    # Outside mail, two headers may be an example that the author gives.
    if (end := _headers_end(lines, at)) > (at if is_mail else at + 2):
        return end, True
    for end in (at + 1, at + 2):  # A long attribution is wrapped.
        line = " ".join(lines[at:end]).strip()
        if ":" not in line[-3:] or len(line) > LONGEST_ATTRIBUTION or PERSONAL.search(line):
            continue
        is_dated = DATED.fullmatch(line)
        if is_dated and (ADDRESS.search(line) or TIME.search(line)):
            quotes = is_mail or ADDRESS.search(line) or marked[at] or _quotes(lines, marked, end)
            return (end, True) if quotes else (at, False)
        if end == at + 1 and (is_dated or NAMED.fullmatch(line)) and _quotes(lines, marked, end):
            return end, False
    return at, False


def _headers_end(lines: list[str], start: int) -> int:
    """Return the end of the block of headers at `start`. "From: Leeds, To: York" is none."""
    names, end, has_address = set(), start, False
    for at in range(start, min(start + 4 * SIGNATURE_LINES, len(lines))):
        if header := HEADER.match(lines[at]):
            names.add(header[1])
            has_address |= "@" in lines[at] or " Re: " in lines[at]
        elif not (names and "@" in lines[at] and lines[at - 1].endswith((",", ";"))):
            break
        end = at + 1
    is_block = len(names) > 1 and (has_address or (len(names) > 2 and names & SUBJECTS))
    return end if is_block else start


def _signature_end(line: str, lines: list[str], marked: list[bool], at: int, is_mail: bool) -> int:
    """Return the end of the signature or the list's footer that `line` opens, or else `at`."""
    if not line.startswith(("--", "___")) or line.strip("-_ "):
        return at
    end = at + 1
    while end < min(at + 2 * SIGNATURE_LINES, len(lines)) and lines[end] and not marked[end]:
        end += 1
    block = lines[at + 1 : end]
    said = [line for line in block if is_prose(line) and not LIST_FOOTER.search(line)]
    if said or not (is_mail or any(map(CONTACT.search, block))):
        return at
    if any(map(LIST_FOOTER.search, block[:2])):
        return end
    if not is_mail and any(word.islower() and word.isalpha() for word in block[0].split()[1:]):
        return at  # The first line is no name.
    if any(len(line) > LONGEST_SIGNATURE_LINE for line in block):
        return at
    if line == "-- ":
        return end
    # Exports trim the space of "-- ", and people also type two hyphens as a divider.
    is_name = block and len(block[0].split()) <= 5 and not block[0].endswith((".", "!", "?"))
    return end if line == "--" and is_name and len(block) <= SIGNATURE_LINES else at
