"""Reading a user's own threads."""

import json
import logging
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.comments import read_threads
from threadlab.importing.inputs import from_file, from_frame

SHOWN = ["conversation_id", "id", "reply_to", "speaker", "text"]
CLEAN = (
    "conversation_id,id,reply_to,speaker,text\n"
    'c,007,,NA,"Yes, null."\n'
    'c,1e5,007,null,"Two\nlines 🙂"\n'
    "c,7,1e5,,NA\n"
    "d,007,,Ёлка,\n"
)
EXPECTED = [
    ["c", "007", "", "NA", "Yes, null."],
    ["c", "1e5", "007", "null", "Two\nlines 🙂"],
    ["c", "7", "1e5", "", "NA"],
    ["d", "007", "", "Ёлка", ""],
]
AS_JSON = "".join(json.dumps(dict(zip(SHOWN, row, strict=True))) + "\n" for row in EXPECTED)


def shown(table):
    return table[SHOWN].fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", "sep=;\n" + CLEAN.replace(",", ";").replace("Yes;", "Yes,")),
        ("a.tsv", CLEAN.replace(",", "\t").replace("Yes\t", "Yes,")),
        ("a.csv", "My export\n\n" + CLEAN.replace("\nd,", "\n,,,,\n\nd,")),
        ("a.csv", CLEAN.replace("conversation_id,id,reply_to", "conversationID, ID ,Reply To")),
        ("a.csv", CLEAN.replace("d,007", f"\ufeff{','.join(SHOWN)}\nd,007")),
        ("a.csv", CLEAN.replace("c,007,,", "c,007,NULL,").replace("d,007,,", "d,007,0,")),
        ("a.json", json.dumps([json.loads(line) for line in AS_JSON.splitlines()], indent=1)),
        ("a.jsonl", AS_JSON),
        ("a.JSONL", "\ufeff" + AS_JSON.replace("\n", "\r\n\r\n").replace('""', "null")),
        ("a.jsonl", AS_JSON.replace('"1e5"', "1e5").replace('"7"', "7").replace("y_t", "y-T")),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, name, content):
    assert shown(read(content, name)) == EXPECTED


def test_text_alone_is_one_chain(read):
    table = read('Text\nOne, two; three\n\n""\ntext\nnull\n')
    assert shown(table) == [
        ["1", "1", "", "", "One, two; three"],
        ["1", "2", "1", "", ""],
        ["1", "3", "2", "", "text"],
        ["1", "4", "3", "", "null"],
    ]


def test_odd_links_lose_no_comment_and_are_reported(read, caplog):
    with caplog.at_level(logging.INFO, "threadlab"):
        table = read("id,reply_to,text\n3,2.0,early\n1,1,self\n2,1,x\n4,gone,orphan\n")
    assert list(table["id"]) == ["1", "2", "3", "4"]
    assert list(table["reply_to"].fillna("")) == ["", "1", "2", "gone"]
    assert list(table["parent"].fillna(0)) == [0, 3, 4, 0]
    assert "not in their conversation: 1" in caplog.text
    assert "own parent, and so read as having none: 1" in caplog.text


def test_a_column_that_may_have_been_meant_is_named(read, caplog):
    with caplog.at_level(logging.INFO, "threadlab"):
        read("who,text\nAsh,x\n")
    assert "Not read: who." in caplog.text


@pytest.mark.parametrize(
    "times",
    [
        ["100", "9", "10"],
        ["45300,5", "45299,75", "45300,25"],
        ["1,700,000,100", "1,700,000,009", "1,700,000,010"],
        ["2024-02-01", "2024-01-02", "2024-01-03T09:00:00Z"],
        ["2024-01-01T10:00+00:00", "2024-01-01T11:00+05:00", "2024-01-01 09:00"],
        ["01/02/2024 10:00", "13/01/2024 9:00", "13/01/2024 10:00"],
        ["2/1/24 1:00 PM", "1/13/24 9:00 AM", "2/1/24 11:00 AM"],
        ["01.02.2024", "02.01.2024", "03.01.2024"],
        ["1/2/2024 10:00", "1/2/2024 8:00", "1/2/2024 9:00"],
        ["1 Feb 2024", "Jan 2, 2024", "3 January 2024 09:00"],
        ["5", "1", ""],
        ["1700000120", "1700000000000", "1700000060000000"],
        ["1700000120.5", "1.7000000001e+09", "1700000060"],
        ["Thu 01/02/2024 10:00", "Fri 05/01/2024 10:00", "Sat 13/01/2024 10:00"],
        ["10:00 01/02/2024", "10:00 05/01/2024", "10:00 13/01/2024"],
        ["9:00 AM, 2/1/2024", "9:00 AM, 1/5/2024", "9:00 PM, 1/13/2024"],
        ["01 02 2024 10:00", "05 01 2024 10:00", "13 01 2024 10:00"],
        ["01/02/2024T10:00", "05/01/2024T10:00", "13/01/2024T10:00"],
        ["9999-12-31", "1969-07-20", "2024-01-01T10:00:00.123456Z"],
        [f"Wed Oct {day} 20:19:24 +0000 2018" for day in ("12", "02", "10")],
        [f"Tue, {day} Jan 2024 10:00:00 -0500" for day in ("16", "02", "09")],
        ["2024-01-02", "2024-01-01", "NA"],
        ["1/13/01", "12/31/99", "1/1/00"],
        ["09:00, 6 May 2020 (UTC)", "12:30, 5 May 2020 (UTC)", "13:30, 5 May 2020 (UTC)"],
        [f"Mon Jan 01 2024 10:00:00 GMT{zone} (Some Time)" for zone in ("-0500", "+0100", "+0000")],
    ],
)
def test_timestamps_give_the_order_and_the_default_links(read, times):
    rows = "".join(f'"{time}",{text}\n' for time, text in zip(times, "cab", strict=True))
    table = read("timestamp,text\n" + rows)
    assert list(table["text"]) == ["a", "b", "c"]
    assert list(table["reply_to"].fillna("")) == ["", "2", "3"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,words\n1,x\n", "has no column named text"),
        ("a.csv", 'id,words\n1,"a link, text, or photo"\n', "has no column named text"),
        ("a.csv", "id,type,words\n1,text,x\n2,image,y\n", "has no column named text"),
        ("a.csv", "id,text\n1,first\nsecond line\n", "line 3: one cell where the header has 2"),
        ("a.csv", "timestamp,text\n23:50,x\n00:10,y\n", "line 2: the timestamp has no date"),
        ("a.jsonl", '{"words": "x"}\n', "has no column named text"),
        ("a.csv", "id,text\n", "holds no comments"),
        ("a.csv", 'id,text\n1,"x\ny"\n2,x\n1,y\n', "line 5: the id '1' occurs twice"),
        ("a.csv", "id,reply_to,text\n0,1,x\n1,2,x\n2,1,y\n", "line 3: reply_to makes a cycle"),
        ("a.csv", "id,text\n1,x\n,y\n", "line 3: id is empty"),
        ("a.csv", 'id,text\n1,"x\n2,y\n', "line 2: a quotation mark"),
        ("a.csv", "timestamp,text\n1/2/2024,x\n2/1/2024,y\n", "line 2: .* the day, the month"),
        ("a.csv", "timestamp,text\nMon 1/2/24,x\nThu 2/1/24,y\n", "line 2: .* the day, the"),
        ("a.csv", "timestamp,text\n13/1/2024,x\n1/13/2024,y\n", "line 3: .* like the others"),
        ("a.csv", "timestamp,text\n2024-01-01,x\nnow,y\n", "line 3: the timestamp 'now'"),
        ("a.csv", "timestamp,text\n05/01 2024 10:00,x\n", "line 2: .* is no date"),
        ("a.csv", "timestamp,text\n050124 10:00,x\n", "line 2: .* is no date"),
        ("a.csv", "timestamp,text\nFri.5/1/2024,x\nThu.1/2/2024,y\n", "line 2: .* the day, the"),
        ("a.csv", "time,text\n2 days ago,x\n", "line 2: .* --columns timestamp= "),
        ("a.csv", "id,parent_id,text\n1.23457E+18,,x\n", "line 2: id holds floats"),
        ("a.csv", "thread_id,id,parent,text\nA,1,,x\n,2,,y\n", "line 3: conversation_id is empty"),
        ("a.csv", "id,parent,text\n1,,x\n2,1,y\n1,,z\n", "line 3: .* conversation_id=COLUMN"),
        ("a.csv", "Text,text\nx,y\n", "has the column Text twice"),
        ("a.csv", "timestamp,text\n23-12-30,x\n24-02-01,y\n", "line 2: .* or the year"),
        ("a.csv", "timestamp,text\nDec 31 23:00,x\nJan 1 01:00,y\n", "line 2: .* is no date"),
        ("a.csv", 'timestamp,text\n999,x\n"1,001",y\n', "line 3: .* may not be decimal"),
        ("a.csv", "timestamp,text\n2024-01-01,x\nsoon,y\n", "line 3: the timestamp 'soon'"),
        ("a.csv", "timestamp,text\n1.7E+12,x\n", "line 2: a spreadsheet has cut"),
        ("a.jsonl", '{"text": "x"}\n{"text": \n', "line 2: not JSON"),
        ("a.json", '["x"]\n', "element 1: not an object"),
        ("a.jsonl", '{"text": ["x"]}\n', "line 1: text must be a string"),
        ("a.csv", "text\né\n".encode("utf-16"), "not UTF-8"),
        ("a.zip", "text\nx\n", "not a zip"),
        ("a.csv", f"text\nx\n{'y' * 200_001}\n", "line 3: text is over the limit of 200,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_line_that_names_the_place(read, name, content, message):
    with pytest.raises(ThreadlabError, match=f"{name}.*{message}") as caught:
        read(content, name)
    assert "\n" not in str(caught.value)


def test_the_other_limits(read, monkeypatch, tmp_path):
    assert len(read(f"text\n{'y' * 200_000}\n")["text"].iloc[0]) == 200_000
    monkeypatch.setattr(limits, "THREAD_COMMENTS", 2)
    with pytest.raises(ThreadlabError, match="line 4: its conversation is over the limit"):
        read("text\na\nb\nc\n")
    monkeypatch.setattr(limits, "CHARACTERS", 5)
    with pytest.raises(ThreadlabError, match="over the limit of 5 characters"):
        read("text\nabc\ndef\n")
    with pytest.raises(ThreadlabError, match=r"Cannot read .*absent\.csv: No such file"):
        from_file(tmp_path / "absent.csv")


def test_half_an_emoji_and_a_line_separator_stay_in_their_comment(read):
    table = read('{"text": "a\u2028b \\ud83d"}\n', "a.jsonl")
    assert list(table["text"]) == ["a\u2028b ?"]


def test_convokit_as_a_folder_a_zip_and_in_the_older_layout(tmp_path):
    folder = Path(__file__).parents[1] / "corpora/convokit/town-talk"
    table = read_threads(from_file(folder))
    assert len(table) == len((folder / "utterances.jsonl").read_text().splitlines())
    assert table["parent"].notna().any()
    archive = shutil.make_archive(tmp_path / "talk", "zip", folder.parent, folder.name)
    assert shown(read_threads(from_file(Path(archive)))) == shown(table)
    older = (folder / "utterances.jsonl").read_text().replace('"conversation_id"', '"root"')
    with zipfile.ZipFile(tmp_path / "older.zip", "w") as members:
        members.writestr("utterances.jsonl", older.replace('"speaker"', '"user"'))
    assert shown(read_threads(from_file(tmp_path / "older.zip"))) == shown(table)


def test_convokit_labels_come_from_meta(tmp_path):
    line = {"id": "a", "text": "x", "meta": {"Label": "agree", "text": "other", "parsed": [1]}}
    (tmp_path / "utterances.jsonl").write_text(json.dumps(line))
    table = read_threads(from_file(tmp_path, labels=["label"]))
    assert table[["text", "label"]].to_numpy().tolist() == [["x", "agree"]]


def test_a_frame_whose_links_pandas_made_floats():
    frame = pd.DataFrame({"ID": [1, 2], "reply_to": [None, 1], "text": ["a", None]})
    assert shown(read_threads(from_frame(frame))) == [
        ["1", "1", "", "", "a"],
        ["1", "2", "1", "", ""],
    ]


def test_columns_from_python_or_yaml_need_not_be_strings():
    frame = pd.DataFrame({0: ["a"], "author": "ash"})
    table = read_threads(from_frame(frame, {"text": 0, "speaker": None}))
    assert shown(table) == [["1", "1", "", "", "a"]]
    with pytest.raises(ThreadlabError, match="columns must map"):
        from_frame(frame, "text=0")


def test_ids_that_floats_have_rounded_are_refused():
    frame = pd.DataFrame({"reply_to": [None, 1234567890123456789], "text": "a"})
    with pytest.raises(ThreadlabError, match="reply_to holds floats"):
        read_threads(from_frame(frame))


@given(st.data(), st.integers(1, 25))
def test_any_order_of_any_tree_keeps_every_comment_with_parents_first(data, size):
    links = [data.draw(st.integers(-2, number)) for number in range(size)]
    frame = pd.DataFrame({"id": range(size), "reply_to": links, "text": "x"})
    table = read_threads(from_frame(frame.iloc[data.draw(st.permutations(range(size)))]))
    place = {int(name): n for n, name in enumerate(table["id"])}
    assert sorted(place) == list(range(size))
    assert all(place[link] < place[reply] for reply, link in enumerate(links) if 0 <= link < reply)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r")), min_size=1))
def test_any_text_survives_csv_and_json_lines(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("any")
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts})
    frame.to_csv(folder / "a.csv", index=False)
    frame.to_json(folder / "a.jsonl", orient="records", lines=True, force_ascii=False)
    for file in folder.iterdir():
        assert list(read_threads(from_file(file))["text"]) == [t.strip() for t in texts]
