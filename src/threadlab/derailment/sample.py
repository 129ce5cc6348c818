"""The sample in the layouts of the derailment corpora."""

import io
import json
import tarfile
from functools import partial
from pathlib import Path
from typing import Any

from threadlab.corpora.sample.writer import Writer, json_lines, write_table, write_text

SPLITS = ["train", "train", "train", "val", "test"]


def cga_wiki_thinned(folder: Path, writer: Writer) -> None:
    """Write titled conversations to `folder`, as one CSV file with their splits."""
    rows = []
    for number in range(100):
        derails = number % 2 == 0
        title = f"== {writer.sentence('plan')} and {writer.sentence('people')} ==\n"
        text = " [SEP] ".join([title, *writer.context(derails, writer.randint(0, 4))])
        rows.append((f"convoid.{number}", text, derails, SPLITS[number // 2 % len(SPLITS)]))
    write_table(folder / "balancedTokenSep.csv", "id text label split", rows)


def cga_validation(folder: Path, writer: Writer) -> None:
    """Write the two validation splits to `folder`, as JSON lines."""
    for source in ("wiki", "cmv"):
        records = []
        for number in range(60):
            derails = number % 2 == 1
            first, *rest = writer.context(derails, writer.randint(2, 6))
            # Now and then a comment has lost its [SEP], as a cut one does in the real files.
            text = f" {first}{'  ' if number % 5 == 0 else ' [SEP]  '}{' [SEP]  '.join(rest)}"
            withheld = {"reply": writer.sentence("attack"), "comment_id": len(rest) + 1}
            records.append({"src": text.lower(), "tgt": derails, "convo_id": number, **withheld})
        write_text(folder / f"{source}.json", json_lines(records))


def cmv_ad_hominem(folder: Path, writer: Writer) -> None:
    """Write threads to `folder`, as an archive with a JSON file for each."""
    with tarfile.open(folder / "threads.tar.bz2", "w:bz2") as archive:
        for number in range(60):
            derails = number % 2 == 0
            bodies = writer.context(derails, 3)
            attack = writer.sentence("attack")
            if derails:
                bodies.append(attack)
            common = {"link_id": f"t3_{number // 3}", "delta": not derails}
            content = json_lines(
                {"id": f"c{number}x{n}", "author_name": writer.speaker(), "body": body, **common}
                for n, body in enumerate(bodies)
            ).encode()
            member = tarfile.TarInfo(f"threads/{number}_{'ah' if derails else 'delta'}_t1.json")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def wiki_trees(folder: Path, writer: Writer) -> None:
    """Write unlabelled threads with reply trees to `folder`, in two files that overlap."""
    conversations = [
        {
            f"{number}.{n}": {
                "content": ":" * n + writer.comment("civil", "none"),
                "user_text": writer.speaker(),
                "parent_id": f"{number}.{writer.randrange(n)}" if n else "",
            }
            for n in range(writer.randint(3, 6))
        }
        for number in range(40)
    ]
    write_text(folder / "conversations.json", json.dumps(conversations[:25]))
    overlapping = ([json.dumps(conversation)] for conversation in conversations[20:])
    write_table(folder / "reannotation.csv", "conversations", overlapping)


def cga(folder: Path, writer: Writer, wikipedia: bool) -> None:
    """Write a corpus in ConvoKit's layout to `folder`.

    If `wikipedia`, each conversation starts with a title, and ends with the attack or a civil
    comment.
    """
    label = "conversation_has_personal_attack" if wikipedia else "has_removed_comment"
    utterances: list[dict[str, Any]] = []
    conversations = {}
    for number in range(60):
        name, derails = f"{number}.0", number % 2 == 0
        texts = writer.context(derails, writer.randint(3, 5))
        if wikipedia:
            texts = [
                writer.sentence("plan"),
                *texts,
                writer.sentence("attack" if derails else "civil"),
            ]
        utterances += [
            {
                "id": f"{number}.{n}",
                "conversation_id": name,
                "speaker": writer.speaker(),
                "reply-to": f"{number}.{writer.randrange(n)}" if n else None,
                "timestamp": n,
                "text": text,
                "meta": {"is_section_header": wikipedia and not n},
            }
            for n, text in enumerate(texts)
        ]
        split = SPLITS[number // 2 % len(SPLITS)]
        conversations[name] = {
            "meta": {label: derails, "split": split, "pair_id": f"{number ^ 1}.0"}
        }
    write_text(folder / "utterances.jsonl", json_lines(utterances))
    write_text(folder / "conversations.json", json.dumps(conversations))


cga_wiki = partial(cga, wikipedia=True)
cga_cmv = partial(cga, wikipedia=False)
