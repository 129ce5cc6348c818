"""The sample in the layouts of the summarization corpora."""

import json
import zipfile
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from threadlab.corpora.sample.writer import NOISE, Writer, write_table, write_text

TOPIC_HEADER = "topic key discussion_id post_id start end speaker turn votes important"


def _sentences(writer: Writer, count: int) -> list[tuple[str, bool]]:
    """Sentences, and whether each is important: claims mostly are, and the first always is."""
    kinds = ["claim", *writer.choices(["claim", "aside", "civil"], k=count - 1)]
    return [
        (writer.sentence(kind), not n or (kind == "claim") != (writer.random() < NOISE / 2))
        for n, kind in enumerate(kinds)
    ]


def argument_dialogues(folder: Path, writer: Writer) -> list[tuple[Any, ...]]:
    """Write dialogues, their pyramids and their sentences' labels, and return the labels."""
    dialogues, labels = [], []
    for number in range(18):
        key, text, units = f"{number // 2}_{number}", "", []
        for place, (sentence, important) in enumerate(_sentences(writer, 12)):
            turn = place // 3
            speaker = f"S{turn % 2 + 1}"
            if place % 3 == 0:
                text += f"{speaker}:{turn // 2 + 1}- "
            weight = writer.randint(3, 5)
            if important:
                units.append((sentence, weight))
            unit = len(units) if important else ""
            labels.append(
                (
                    key,
                    len(text),
                    len(text) + len(sentence),
                    speaker,
                    turn,
                    3 * important,
                    int(important),
                    unit,
                )
            )
            text += f"{sentence} "
        units.append((writer.sentence("aside"), 1))
        summaries, parts = "", [""] * len(units)
        for author in range(5):
            summaries += f"----------\nD{author}\n----------\n"
            for unit, (sentence, weight) in enumerate(units):
                if author < weight:
                    parts[unit] += f'<contributor><part start="{len(summaries)}"/></contributor>'
                    summaries += f"{sentence}\n"
        lines = "".join(f"<line>{escape(line)}</line>" for line in summaries.splitlines())
        scus = "".join(
            f'<scu uid="{uid}">{contributors}</scu>' for uid, contributors in enumerate(parts, 1)
        )
        write_text(folder / f"pyramids/{key}.pyr", f"<pyramid><text>{lines}</text>{scus}</pyramid>")
        dialogues.append({"key": key, "Dialog": text, "Summary": summaries})
    write_text(folder / "dialogues.json", json.dumps(dialogues))
    header = "key start end speaker turn votes important scu_uids"
    write_table(folder / "argument_importance.csv", header, labels)
    return list(labels)


def gay_marriage(folder: Path, writer: Writer) -> None:
    """Write the sample of `argument_dialogues`, with a second labelling that mostly agrees."""
    rows = [
        ("gay_marriage", key, "", "", *place, 3 * important, important)
        for key, *place, _, first, _ in argument_dialogues(folder, Writer("argument_dialogues"))
        for important in [int(first != (writer.random() < NOISE / 2))]
    ]
    write_table(folder / "topic_importance.csv", TOPIC_HEADER, rows)


def _forum_topic(topic: str, first_discussion: int, folder: Path, writer: Writer) -> None:
    """Write discussions in the layout of the IAC, and labels for the sentences of a `topic`."""
    rows = []
    for discussion in range(first_discussion, first_discussion + 9):
        posts: list[list[Any]] = []
        for turn in range(4):
            text = ""
            for sentence, important in _sentences(writer, 4):
                place = len(text), len(text) + len(sentence), f"S{turn % 2 + 1}", turn
                ids = f"{discussion}-0", discussion, turn
                rows.append((topic, *ids, *place, 3 * important, int(important)))
                text += f"{sentence} "
            posts.append([turn, None, writer.speaker(), text, {}, turn - 1 if turn else None])
        write_text(folder / f"discussions/{discussion}.json", json.dumps([posts, {}, {}]))
    write_table(folder / "topic_importance.csv", TOPIC_HEADER, rows)


gun_control = partial(_forum_topic, "gun_control", 100)
abortion = partial(_forum_topic, "abortion", 200)


def pronouns(folder: Path, writer: Writer) -> None:
    """Write dialogues of two sentences, of which the second opens with a labelled pronoun."""
    sentences, labels = [], []
    for discussion in range(12):
        noun = writer.choice(["ferries", "bridges", "tickets"])
        texts = [f"The {noun} are too slow.", writer.choice(["They are not.", "They say so."])]
        posts = [[n, None, writer.speaker(), text, None, None] for n, text in enumerate(texts)]
        write_text(folder / f"discussions/{discussion}.json", json.dumps([posts, {}, {}]))
        sentences += [
            ("abortion", discussion, discussion, turn, 0, len(text), f"S{turn + 1}", turn, 0, 0)
            for turn, text in enumerate(texts)
        ]
        antecedent = f"0:4:{4 + len(noun)}" if texts[1] == "They are not." else ""
        labels.append(("abortion", f"{discussion}/1", 0, 4, antecedent))
    write_table(folder / "topic_importance.csv", TOPIC_HEADER, sentences)
    write_table(folder / "pronoun_antecedents.csv", "topic item start end antecedents", labels)


def bc3(folder: Path, writer: Writer) -> None:
    """Write e-mail threads, each with three extracts and summaries, to `folder` as XML."""
    threads = annotations = ""
    for number in range(12):
        mails, chosen = "", []
        for mail in range(1, 4):
            sentences = _sentences(writer, 5)
            quoted = f"> {writer.sentence('aside')}"
            if mail > 1:
                sentences.append((quoted, False))
            body = "".join(
                f'<Sent id="{mail}.{n}">{escape(escape(text))}</Sent>'
                for n, (text, _) in enumerate(sentences, 1)
            )
            mails += f"<DOC><From>{writer.speaker()}</From><Text>{body}</Text></DOC>"
            chosen += [(f"{mail}.{n}", text) for n, (text, kept) in enumerate(sentences, 1) if kept]
        threads += f"<thread><listno>list-{number}</listno>{mails}</thread>"
        annotations += f"<thread><listno>list-{number}</listno>"
        for _ in range(3):
            picked = writer.sample(chosen, len(chosen) - 1)
            summary = "".join(f'<sent link="{key}">{escape(text)}</sent>' for key, text in picked)
            extract = "".join(f'<sent id="{key}"/>' for key, _ in picked)
            annotations += f"<annotation><summary>{summary}</summary>"
            annotations += f"<sentences>{extract}</sentences></annotation>"
        annotations += "</thread>"
    write_text(folder / "corpus.xml", f"<root>{threads}</root>")
    write_text(folder / "annotation.xml", f"<root>{annotations}</root>")


def nps_chat(folder: Path, writer: Writer) -> None:
    """Write chat logs with dialogue acts to `folder`, as a zip of XML files."""
    acts = {"claim": "Statement", "agree": "Accept", "disagree": "Reject", "none": "whQuestion"}
    with zipfile.ZipFile(folder / "nps_chat.zip", "w") as archive:
        for log in range(6):
            posts = "".join(
                f'<Post class="{acts[kind]}" user="{writer.speaker()}">'
                f"{escape(writer.sentence(kind))}</Post>"
                for kind in writer.choices(list(acts), k=20)
            )
            session = f'<Session><Post class="System" user="elm">JOIN</Post>{posts}</Session>'
            archive.writestr(zipfile.ZipInfo(f"nps_chat/log-{log}_posts.xml"), session)
