"""The full Agreement by Create Debaters corpus: `{training,development,testing}/*.xml`.

The layout is known from others' parsers: `<comment url= parent-url= side=>` holding `<user>` and
`<text>`. The debate's `<title>` is the root, and a comment with `parent-url="-1"` replies to it.
"""

from pathlib import Path
from xml.etree import ElementTree

from threadlab.corpora.posts import SIDES, side_table
from threadlab.corpora.schemas import Tables, Utterance, utterance_table
from threadlab.errors import ThreadlabError
from threadlab.text.quotations import authored_text

SCHEMAS = {"sides": SIDES}
TOP_LEVEL = "-1"


def read(folder: Path) -> Tables:
    """Return the utterances of every debate under `folder`, and the side of each comment."""
    files = sorted(folder.rglob("[!.]*.[xX][mM][lL]"))
    if not files:
        raise ThreadlabError(
            f"Corpus abcd: no XML file is under {folder}. Set agreement.abcd to the folder that "
            "holds training, development and testing."
        )
    utterances: list[Utterance] = []
    sides: list[tuple[str, str | None, str | None]] = []
    # Debates and comments are numbered, because file names and addresses spell out their titles.
    for debate, file in enumerate(files):
        title, comments = _parse(file)
        root = f"{debate}:title"
        utterances.append((str(debate), root, None, None, authored_text(title, "forum")))
        for number, parent in _parents_first(comments, file):
            comment, comment_id = comments[number], f"{debate}:{number}"
            reply_to = None if parent is None else f"{debate}:{parent}"
            if comment.get("parent-url", "").strip() == TOP_LEVEL:
                reply_to = root
            speaker = (comment.findtext("user") or "").strip() or None
            text = "".join(part for node in comment.findall("text") for part in node.itertext())
            utterances.append(
                (str(debate), comment_id, reply_to, speaker, authored_text(text, "forum"))
            )
            sides.append((comment_id, comment.get("side", "").strip().casefold() or None, None))
    return {"utterances": utterance_table(utterances), "sides": side_table(sides)}


def _parse(file: Path) -> tuple[str, list[ElementTree.Element]]:
    try:
        debate = ElementTree.parse(file)
    except ElementTree.ParseError as error:
        raise ThreadlabError(f"Corpus abcd: {file} is not well-formed XML ({error}).") from error
    if (title := next(debate.iter("title"), None)) is None:
        raise ThreadlabError(f"Corpus abcd: {file} has no <title>, which is a debate's root.")
    return "".join(title.itertext()), list(debate.iter("comment"))


def _parents_first(comments: list[ElementTree.Element], file: Path) -> list[tuple[int, int | None]]:
    """Return each comment's number with its parent's, or with None if no comment is its parent."""
    numbers = {c.get("url"): n for n, c in reversed(list(enumerate(comments))) if c.get("url")}
    children: dict[int | None, list[int]] = {}
    for number, comment in enumerate(comments):
        parent = numbers.get(comment.get("parent-url"))
        children.setdefault(None if parent == number else parent, []).append(number)
    order: list[tuple[int, int | None]] = [(root, None) for root in children.get(None, [])]
    for number, _ in order:
        order += [(child, number) for child in children.get(number, [])]
    if len(order) < len(comments):
        raise ThreadlabError(f"Corpus abcd: the parent-url links in {file} form a cycle.")
    return order
