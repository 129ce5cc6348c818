import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from threadlab.corpora.catalogue import CORPORA
from threadlab.corpora.fetching import official
from threadlab.corpora.fetching.pins import read_pins
from threadlab.corpora.sample.writer import json_lines
from threadlab.corpora.validation import load
from threadlab.errors import ThreadlabError

# Model-written conversations, saved by the convokit package itself (convokit/write.py).
CORPUS = Path(__file__).parent / "convokit/town-talk"
NAME = CORPORA["cga_wiki"].convokit
ADDRESS = f"/{NAME}/{NAME}.zip"


def zipped(folder, tmp_path):
    return Path(shutil.make_archive(tmp_path / "corpus", "zip", folder.parent, folder.name))


def test_titles_and_last_comments_are_withheld_and_broken_links_dropped():
    tables = load("cga", CORPUS)
    assert tables["utterances"][["id", "reply_to", "speaker"]].fillna("").to_numpy().tolist() == [
        ["a1", "", "alder"],
        ["a2", "a1", "birch"],
        ["a3", "", "alder"],
        ["b1", "", "cedar"],
        ["b2", "", "elm"],
    ]
    assert tables["outcomes"].to_numpy().tolist() == [
        ["a0", True, "a0", "test"],
        ["b0", False, "a0", "test"],
    ]


def test_a_zip_and_the_older_layout_read_the_same(tmp_path):
    older = tmp_path / "older"
    older.mkdir()
    names = {"conversation_id": "root", "speaker": "user", "reply-to": "reply_to"}
    records = map(json.loads, (CORPUS / "utterances.jsonl").read_text().splitlines())
    (older / "utterances.jsonl").write_text(
        json_lines({names.get(k, k): v for k, v in r.items()} for r in records)
    )
    flat = {
        k: v["meta"] for k, v in json.loads((CORPUS / "conversations.json").read_text()).items()
    }
    (older / "conversations.json").write_text(json.dumps(flat))
    for source in (older, zipped(CORPUS, tmp_path)):
        for name, table in load("cga", CORPUS).items():
            assert load("cga", source)[name].equals(table)


def test_the_cmv_corpus_keeps_its_last_comment(raw):
    lines = (raw("cga_cmv") / "utterances.jsonl").read_text().splitlines()
    assert len(load("cga", raw("cga_cmv"))["utterances"]) == len(lines)


def test_the_first_download_makes_the_pin_and_later_ones_must_match(
    server, raw, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    whole, target = zipped(CORPUS, tmp_path).read_bytes(), Path("data/cga_wiki")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("a", "text " * 99)
    for damaged in (whole[:-40], packed.getvalue()[:31] + b"\xff" + packed.getvalue()[32:]):
        server.files[ADDRESS] = damaged
        with pytest.raises(ThreadlabError, match="not a whole zip"):
            official.pull("cga_wiki", NAME, server.data, Path("stamp"))
    assert not Path("cga_wiki.dvc").exists()

    server.files[ADDRESS] = whole
    official.pull("cga_wiki", NAME, server.data, Path("stamp"))
    pin = read_pins(Path("cga_wiki.dvc"))
    assert pin["cga_wiki"]["size"] == len(whole)
    assert len(load("cga", target)["outcomes"]) == 2

    shutil.rmtree(target)
    server.files[ADDRESS] = zipped(raw("cga_wiki"), tmp_path).read_bytes()
    with pytest.raises(ThreadlabError, match=r"not the one that cga_wiki\.dvc pins"):
        official.pull("cga_wiki", NAME, server.data, Path("stamp"))
    assert read_pins(Path("cga_wiki.dvc")) == pin
    assert not target.exists()
