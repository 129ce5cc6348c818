"""The BC3 e-mail threads. A sentence is important when at least two of three people extracted it.

BC3 has no pyramids, so each extracted sentence is a unit, weighted by how many people chose it.
"""

import html
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from threadlab.corpora.schemas import Tables, chain, utterance_table
from threadlab.corpora.sentences import WITH_PYRAMIDS, label_tables

SCHEMAS = WITH_PYRAMIDS
VOTES_NEEDED = 2


def read(folder: Path) -> Tables:
    annotated = ElementTree.parse(folder / "annotation.xml").iter("thread")
    annotations = {thread.findtext("listno"): thread.findall("annotation") for thread in annotated}
    utterances = []
    rows: dict[str, list[Any]] = {name: [] for name in SCHEMAS}
    for thread in ElementTree.parse(folder / "corpus.xml").iter("thread"):
        name = str(thread.findtext("listno"))
        votes = Counter(
            chosen
            for annotation in annotations[name]
            for chosen in {node.get("id") for node in annotation.findall("sentences/*")}
        )
        mails = thread.findall("DOC")
        texts = [" ".join(map(_text, mail.iter("Sent"))) for mail in mails]
        utterances += chain(name, texts, [mail.findtext("From") for mail in mails])
        for turn, mail in enumerate(mails):
            for sentence in mail.iter("Sent"):
                item, weight = f"{name}/{sentence.get('id')}", votes[sentence.get("id")]
                rows["sentences"].append(
                    (name, f"{name}:{turn}", item, name, _text(sentence), weight >= VOTES_NEEDED)
                )
                if weight:
                    rows["units"].append((name, item, weight))
                    rows["expressed"].append((item, item))
        known = {sentence.get("id") for sentence in thread.iter("Sent")}
        for number, annotation in enumerate(annotations[name]):
            for part in annotation.findall("summary/sent"):
                links = (link.strip() for link in part.get("link", "").split(","))
                sources = " ".join(f"{name}/{link}" for link in links if link in known)
                rows["summaries"].append((name, number, _text(part), sources))
    return {"utterances": utterance_table(utterances), **label_tables(**rows)}


def _text(element: ElementTree.Element) -> str:
    """Return the text of an element, unescaped once more because the files were escaped twice."""
    return " ".join(html.unescape(element.text or "").split())
