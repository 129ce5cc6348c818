"""The full Agreement by Create Debaters corpus: `{training,development,testing}/*.xml`.

The layout is known from others' parsers: `<comment url= parent-url= side=>` holding `<user>` and
`<text>`. The first comment whose parent is not in the file is the debate's prompt.
"""

from pathlib import Path
from xml.etree import ElementTree

from threadlab.corpora.posts import SIDES, side_table
from threadlab.corpora.schemas import Tables, Utterance, utterance_table
from threadlab.errors import ThreadlabError

SCHEMAS = {"sides": SIDES}


def read(folder: Path) -> Tables:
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
        for number, parent, comment in _parents_first(file):
            own = f"{debate}:{number}"
            reply_to = None if parent is None else f"{debate}:{parent}"
            speaker = (comment.findtext("user") or "").strip() or None
            text = "".join(part for node in comment.findall("text") for part in node.itertext())
            utterances.append((str(debate), own, reply_to, speaker, text.strip()))
            sides.append((own, comment.get("side", "").strip().casefold() or None, None))
    return {"utterances": utterance_table(utterances), "sides": side_table(sides)}


def _parents_first(file: Path) -> list[tuple[int, int | None, ElementTree.Element]]:
    try:
        comments = list(ElementTree.parse(file).iter("comment"))
    except ElementTree.ParseError as error:
        raise ThreadlabError(f"Corpus abcd: {file} is not well-formed XML ({error}).") from error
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
    return [(number, parent, comments[number]) for number, parent in order]
