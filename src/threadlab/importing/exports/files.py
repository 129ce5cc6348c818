"""The records of those exports that are not one JSON document: text, mail, XML and folders."""

import email.policy
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.message import EmailMessage
from email.parser import BytesParser
from email.utils import parseaddr, parsedate_to_datetime
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.exports.entry import Record, get
from threadlab.importing.fields import too_large
from threadlab.importing.opening import read_lines

type Folder = Path | zipfile.Path

# Android writes `date, time - `, and iOS `[date, time] `. Both follow the phone's language.
WHEN = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,?\s"
WHEN += r"(?:\w+ )?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?\w\.? ?\w\.?)?"
SPEAKER = r'(?P<speaker>(?:[^:"“]|["“][^:"“”]{1,40}["”]){1,80})'
WHATSAPP_LINE = re.compile(rf"\u200e?(?:\[{WHEN}\]\s|{WHEN}\s[-–—]\s)(?:{SPEAKER}:\s)?")
# The app's words in the place of an attachment or a deleted message.
WHATSAPP_PLACEHOLDER = re.compile(
    r"\A<[^<>\n]*[Mm][eéí]di[^<>\n]*>|\A.*\.\w{2,4} \(file attached\)|\u200e<[^<>\n]*>"
    r"|<This message was edited>|\A\u200e?You deleted this message\.?\s*\Z|\u200ePOLL:"
    r"|\u200e(?:Location: .*|.{0,40} (?:omitted|weggelassen|omitid[oa]|absente?|ocultad[oa]))"
    r"|\A\u200e.*(?:deleted|gelöscht|supprimé|elimin\w+|apagada)\.?\s*\Z"
)
MBOX_LINE = re.compile(rb"From \S.* \d\d?:\d\d.*\d{4}")
MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
DISQUS_ID = "{http://disqus.com/disqus-internals}id"


def whatsapp_messages(lines: Iterable[str]) -> Iterator[tuple[int, Record]]:
    """Yield each message with the number of its first line. A notice has no speaker."""
    number, speaker, pieces = 0, None, list[str]()

    def finished() -> Iterator[tuple[int, Record]]:
        # On iOS a notice has a sender, and starts with a left-to-right mark.
        text = WHATSAPP_PLACEHOLDER.sub("", "".join(pieces))
        author = None if text.startswith("\u200e") else speaker
        if number:
            yield number, {"speaker": author, "text": text.replace("\u200e", "")}

    for at, line in enumerate(lines, 1):
        if start := WHATSAPP_LINE.match(line):
            yield from finished()
            number, speaker, pieces = at, start["speaker"], [line[start.end() :]]
        else:
            pieces.append(line)
    yield from finished()


def _mail(content: bytes, number: int) -> Record:
    message = BytesParser(EmailMessage, policy=email.policy.compat32).parsebytes(content)

    raw = {name.lower(): value for name, value in message.raw_items()}

    def header(name: str) -> str:
        value = raw.get(name.lower(), "").encode(errors="surrogateescape")
        return " ".join(value.decode(errors="replace").split())

    def decoded(words: str) -> str:
        return str(email.policy.default.header_factory("unstructured", words))

    parts = [part for part in message.walk() if not part.get_filename()]
    bodies = (
        p for kind in ("plain", "html") for p in parts if p.get_content_type() == f"text/{kind}"
    )
    text = ""
    if (body := next(bodies, None)) is not None:
        encoded: Any = body.get_payload(decode=True)
        text = encoded.decode(errors="replace")
        with suppress(LookupError, UnicodeError):
            text = encoded.decode(body.get_content_charset() or "utf-8")
    parents = (
        MESSAGE_ID.findall(header("In-Reply-To"))[:1]
        or MESSAGE_ID.findall(header("References"))[-1:]
    )
    subject, time = re.sub(r"^(?:\[[\w.-]+\] *)+", "", decoded(header("Subject"))), None
    if not parents and not subject.casefold().startswith("re:"):
        text = f"{subject}\n\n{text}"
    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(header("Date")).timestamp()
    # Pipermail, a list archiver, disguises addresses, and leaves a note for each attachment.
    sender, text = header("From"), re.split(r"\n-+ next part -+\n", text)[0]
    name, address = parseaddr(sender if "@" in sender else sender.replace(" at ", "@", 1))
    return {
        "id": [*MESSAGE_ID.findall(header("Message-ID")), f"message-{number}"][0],
        "reply_to": parents[0] if parents else None,
        "speaker": decoded(name) or address,
        "text": re.sub(r"(?m)^>(>*From )", r"\1", text.replace("\r\n", "\n")),
        "timestamp": time,
    }


def mail_messages(source: str, file: IO[bytes]) -> Iterator[tuple[int, Record]]:
    """Yield each message of an mbox file with its number. A second copy of one is left out."""

    def contents() -> Iterator[bytearray]:
        content = bytearray()
        # Each message names its own encoding, and Latin-1 passes its bytes through.
        for line in (text.encode("latin-1") for text in read_lines(source, file, "latin-1")):
            if line.startswith(b"From ") and MBOX_LINE.match(line[:300]) and content:
                yield content
                content = bytearray()
            content += line
            if len(content) > limits.PIECE_CHARACTERS:
                raise too_large(source, f"{limits.PIECE_CHARACTERS:,} bytes in one message")
        yield content

    seen = set()
    for number, content in enumerate(contents(), 1):
        if (message := _mail(bytes(content), number))["id"] not in seen:
            seen.add(message["id"])
            yield number, message


def disqus_posts(source: str, file: IO[bytes]) -> Iterator[tuple[int, Record]]:
    """Yield each comment of a Disqus export with its number."""

    def linked(post: ElementTree.Element, name: str) -> str | None:
        return None if (link := post.find("{*}" + name)) is None else link.get(DISQUS_ID)

    try:
        posts = (e for _, e in ElementTree.iterparse(file) if e.tag == "{http://disqus.com}post")
        for number, post in enumerate(posts, 1):
            names = (post.findtext("{*}author/{*}" + name) for name in ("username", "name"))
            record = {
                "conversation_id": linked(post, "thread"),
                "id": post.get(DISQUS_ID),
                "reply_to": linked(post, "parent"),
                "speaker": next(filter(None, names), None),
                "text": post.findtext("{*}message"),
                "timestamp": post.findtext("{*}createdAt"),
            }
            post.clear()
            yield number, record
    except ElementTree.ParseError as error:
        raise ThreadlabError(f"{source} is damaged, or is not XML ({error}).") from error


def slack_root(folder: Folder) -> Folder | None:
    """Return the folder that holds a Slack export's channels: `folder`, or one inside it."""
    inside: list[Folder] = [folder, *(inner for inner in folder.iterdir() if inner.is_dir())]
    return next((root for root in inside if (root / "channels.json").is_file()), None)


def slack_days(source: str, root: Folder) -> Iterator[Record]:
    """Yield the messages of each day in each channel, with their channel's and authors' names."""

    def listed(file: Folder) -> list[Record]:
        with file.open("rb") as opened, suppress(ValueError, RecursionError):
            if isinstance(values := json.loads(opened.read(limits.PIECE_CHARACTERS)), list):
                return [value for value in values if isinstance(value, dict)]
        raise ThreadlabError(f"{source}: {file.name} is damaged, or is not a list in JSON.")

    people = listed(root / "users.json") if (root / "users.json").is_file() else []
    names = {get(person, "id"): get(person, "name") for person in people}
    for channel in sorted((inner for inner in root.iterdir() if inner.is_dir()), key=str):
        for day in sorted((f for f in channel.iterdir() if SLACK_DAY.fullmatch(f.name)), key=str):
            messages = [m | {"user_name": names.get(m.get("user"))} for m in listed(day)]
            yield {"channel_name": channel.name, "messages": messages}
