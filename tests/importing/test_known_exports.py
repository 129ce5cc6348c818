"""The table of known exports, on whole files and on the odd records that real ones hold.

The samples are model-written, after each format's own documentation.
"""

import json
import shutil

import pytest

from threadlab.importing.comments import read_threads
from threadlab.importing.exports.table import EXPORTS
from threadlab.importing.inputs import from_file

OPENING = "The choir should rehearse on Wednesdays."
CHAIN, TREE = [None, 0, 1, 2, 3], [None, 0, 1, 0, 3]
# The start of the export's name, each comment's parent by position, and how many conversations.
FILES = {
    "bluesky-thread.json": ("Bluesky", TREE, 1),
    "discord-chat.json": ("Discord", [None, 0, 1, 1, 3], 1),
    "discourse.json": ("Discourse", [None, 0, 0, 1, 0], 1),
    "disqus.xml": ("Disqus", TREE, 1),
    "gh-issue-view.json": ("GitHub", CHAIN, 1),
    "hacker-news.json": ("Hacker News", TREE, 1),
    "lemmy.json": ("Lemmy", TREE, 1),
    "list.mbox": ("E-mail", [*TREE, None], 2),
    "messenger.json": ("Messenger", CHAIN, 1),
    "slack-export": ("Slack", [None, 0, 1, None, 3], 2),
    "telegram.json": ("Telegram", CHAIN, 1),
    "tweets-flat.jsonl": ("X", TREE, 1),
    "whatsapp.txt": ("WhatsApp", CHAIN, 1),
}


def parents(table):
    position = {name: at for at, name in enumerate(table["id"])}
    return [position.get(name) for name in table["reply_to"]]


@pytest.mark.parametrize("name", FILES)
def test_an_export_needs_no_option_and_is_named(cases, caplog, name):
    site, links, conversations = FILES[name]
    table = read_threads(from_file(cases / "exports" / name))
    assert f"Export: {site}" in caplog.text
    assert (parents(table), table["conversation_id"].nunique()) == (links, conversations)
    assert OPENING in table["text"].iloc[0]
    assert "I disagree. Half of us work late that day." in " ".join(table["text"].iloc[1].split())
    assert "".join(table["speaker"].str[5][:5]) == "abcab"


def test_a_pull_requests_comments_and_reviews_are_one_conversation(cases):
    table = read_threads(from_file(cases / "exports/gh-pr-view.json"))
    assert (list(table["id"]), parents(table)) == (["IC_1", "PRR_1", "IC_2", "PRR_2"], CHAIN[:4])


@pytest.mark.parametrize("name", ["slack-export", "whatsapp.txt"])
def test_the_zip_that_an_app_saves_reads_as_its_content(cases, tmp_path, name):
    if (folder := (source := cases / "exports" / name)).is_file():
        (folder := tmp_path / "chat").mkdir()
        shutil.copy(source, folder / "_chat.txt")
    shutil.make_archive(tmp_path / "saved", "zip", folder)
    assert read_threads(from_file(tmp_path / "saved.zip")).equals(read_threads(from_file(source)))


@pytest.mark.parametrize(
    ("name", "path", "notice"),
    [
        ("telegram.json", "messages", {"id": 1, "type": "service", "actor_id": "u", "text": ""}),
        ("discord-chat.json", "messages", {"id": "1", "type": "GuildMemberJoin", "content": "Hi"}),
        ("messenger.json", "messages", {"content": "The call ended.", "call_duration": 9}),
        ("discourse.json", "post_stream.posts", {"post_number": 9, "post_type": 3, "cooked": ""}),
        ("bluesky-thread.json", "thread.replies", {"uri": "at://a/b/c", "notFound": True}),
    ],
)
def test_a_notice_of_the_system_is_no_comment(cases, read, name, path, notice):
    records = content = json.loads((cases / "exports" / name).read_text())
    clean = read(content, name)
    for step in path.split("."):
        records = records[step]
    records.insert(1, notice)
    shown = ["conversation_id", "speaker", "text"]
    assert (table := read(content, name))[shown].to_dict("list") == clean[shown].to_dict("list")
    assert parents(table) == parents(clean)


@pytest.mark.parametrize(
    ("name", "path", "lacking"),
    [
        ("telegram.json", "messages", ["text", "text_entities", "from"]),
        ("messenger.json", "messages", ["content"]),
        ("hacker-news.json", "comments", ["text", "by"]),
        ("gh-issue-view.json", "comments", ["author"]),
    ],
)
def test_a_post_without_words_or_author_keeps_its_place(cases, read, name, path, lacking):
    content = json.loads((cases / "exports" / name).read_text())
    for key in lacking:
        content[path][2].pop(key, None)
    assert parents(read(content, name)) == FILES[name][1]


@pytest.mark.parametrize(
    "start",
    [
        "04/03/2024, 10:0{} - ",
        "3/4/24, 1:0{}\u202fPM - ",
        "[04.03.24, 10:0{}:00] ",
        "4/3/24 1:0{} p. m. - ",
        "4/3/24\xa01:0{}\xa0– ",
    ],
)
def test_whatsapp_in_any_phones_spelling(read, start):
    said = ['Ash named the group "Choir: altos"', "Ash: Hi: all", "Elm: <Media omitted>", "Ash: Oh"]
    table = read("".join(f"{start.format(n)}{line}\n" for n, line in enumerate(said)), "chat.txt")
    assert list(table["speaker"] + "|" + table["text"]) == ["Ash|Hi: all", "Elm|", "Ash|Oh"]


def test_a_message_of_an_unknown_type_is_kept_and_notices_are_counted(cases, read, caplog):
    content = json.loads((cases / "exports/discord-chat.json").read_text())
    content["messages"][0]["type"], content["messages"][4]["type"] = "Whisper", 7
    assert list(read(content, "a.json")["id"]) == ["201", "202", "203", "204"]
    assert "not read: 1." in caplog.text


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_an_mbox_may_have_any_line_ends(cases, read, end):
    content = (cases / "exports/list.mbox").read_bytes()
    assert read(content.replace(b"\n", end), "a.mbox").equals(read(content, "a.mbox"))


@pytest.mark.parametrize(
    ("line", "read_as"),
    [
        ('Ash "Oak" Elm: No.', ["No."]),
        ("Ash: \u200eBild weggelassen", [""]),
        ("Ash: \u200eThis message was deleted.", [""]),
        ("Ash: plan.pdf (file attached)", [""]),
        ("Ash: Read it (file attached)", ["Read it (file attached)"]),
        ("Ash: You deleted this message, ha", ["You deleted this message, ha"]),
        ("Choir: \u200eAsh deleted this group's icon", []),
    ],
)
def test_whatsapps_own_words_are_told_from_an_authors(read, line, read_as):
    table = read(f"[04.03.24, 10:00:00] Elm: Hi\n[04.03.24, 10:01:00] {line}\n", "chat.txt")
    assert list(table["text"].str.strip()) == ["Hi", *read_as]


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        ("=?utf-8?q?M=C3=BCller=2C_Ash?= <a@example.org>", "Müller, Ash"),
        ("Zoë at Home <a@example.org>", "Zoë at Home"),
        ("a at example.org (Ash)", "Ash"),
    ],
)
def test_a_mails_sender_and_subject(read, sender, name):
    mail = f"From a Mon Mar  4 10:00:00 2024\nFrom: {sender}\nSubject: [choir] Grüße [sic]\n\nHi."
    table = read(mail, "a.mbox")
    assert (table["speaker"].item(), table["text"].item()) == (name, "Grüße [sic]\n\nHi.")


@pytest.mark.parametrize(
    "fields",
    [
        {"story_id": 7, "children": [], "user": "ash", "body": "Hi.", "parent_id": 1},
        {"by": "ash", "time": 1, "type": "a", "message": "Hi.", "parent": 1},
        {"type": "a", "ts": 1, "author": "ash", "text": "Hi.", "parent_id": 1},
        {"subreddit": "a", "created_utc": 1, "author": "ash", "body": "Hi.", "parent_id": 1},
    ],
)
def test_a_file_that_only_resembles_an_export_loses_nothing(read, fields):
    table = read(
        [fields | {"id": 1, "parent_id": None, "parent": None}, fields | {"id": 2}], "a.json"
    )
    assert list(table["speaker"] + table["text"]) == ["ashHi."] * 2
    assert (parents(table), table["conversation_id"].nunique()) == ([None, 0], 1)


def test_metas_doubly_encoded_text_is_repaired(read):
    message = {"sender_name": "ZoÃ«", "timestamp_ms": 1, "content": "SchÃ¶n."}
    table = read({"participants": [], "messages": [message]}, "message_1.json")
    assert table[["speaker", "text"]].to_numpy().tolist() == [["Zoë", "Schön."]]


def test_the_manual_has_the_table_of_exports(root):
    rows = (
        f"| {e.name.replace(': ', ' | ', 1)} | {'Yes' if e.chat else 'No'} | `{e.markup}` |\n"
        for e in EXPORTS
    )
    table = "".join(rows)
    assert table in (root / "docs/using.md").read_text(), f"paste this there:\n{table}"
