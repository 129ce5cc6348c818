import io
import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadlab.agreement.items import by_sides
from threadlab.corpora import mysql_dump
from threadlab.corpora.catalogue import CORPORA
from threadlab.corpora.readers.argument_dialogues import pyramid_weights
from threadlab.corpora.readers.iac import without_ranges
from threadlab.corpora.sample.writer import json_lines
from threadlab.corpora.validation import load
from threadlab.errors import ThreadlabError


@pytest.mark.parametrize("corpus", [name for name in CORPORA if name != "cmv_attacks"])
def test_every_reader_yields_the_utterance_table_and_no_attack(tables, corpus):
    utterances = pd.read_parquet(tables(corpus) / "utterances.parquet")
    assert list(utterances) == ["conversation_id", "id", "reply_to", "speaker", "text"]
    for file in tables(corpus).iterdir():
        assert "turnip" not in pd.read_parquet(file).to_csv()


@pytest.mark.parametrize("corpus", ["cga_validation", "cmv_ad_hominem", "cga_wiki"])
def test_the_raw_sample_does_hold_attacks(raw, corpus):
    files = list(raw(corpus).iterdir())
    if corpus == "cmv_ad_hominem":
        with tarfile.open(files[0]) as archive:
            assert any(b"turnip" in archive.extractfile(member).read() for member in archive)
    else:
        assert any(b"turnip" in file.read_bytes() for file in files)


def test_cga_validation_finds_lost_separators_and_pairs(tmp_path):
    labels = [True, False, False, False, True, True]
    rows = [
        {"src": " one [SEP]  two''was''cut  three", "tgt": t, "convo_id": n}
        for n, t in enumerate(labels)
    ]
    for name in ("wiki", "cmv"):
        (tmp_path / f"{name}.json").write_text(json_lines(rows))
    read = load("cga_validation", tmp_path)
    assert list(read["utterances"]["text"][:3]) == ["one", "two was cut", "three"]
    assert list(read["outcomes"]["group"][6:]) == ["cmv-pair-0"] * 2 + ["cmv-pair-1"] * 4


def test_ad_hominem_loses_footers_and_telling_names(tmp_path):
    footer = "\n_____\n\n> *This is a footnote from the CMV moderators. Be kind. *Happy CMVing!*"
    bodies = [f"My view.{footer}", "&gt; My view.\n\nA **reply**.", "Another.", "The attack."]
    records = [
        {"id": f"c{n}", "author_name": "elm", "body": b, "link_id": f"t{n}"}
        for n, b in enumerate(bodies)
    ]
    with tarfile.open(tmp_path / "threads.tar.bz2", "w:bz2") as archive:
        member = tarfile.TarInfo("x/1_ah_t1_c3.json")
        member.size = len(content := json_lines(records).encode())
        archive.addfile(member, io.BytesIO(content))
    read = load("cmv_ad_hominem", tmp_path)
    assert list(read["utterances"]["text"]) == ["My view.", "A reply.", "Another."]
    assert read["outcomes"].to_numpy().tolist() == [["c2-0", True, "t3", "all"]]


def test_wiki_trees_are_distinct_and_lose_their_indents(raw):
    utterances = load("wiki_trees", raw("wiki_trees"))["utterances"]
    assert utterances["conversation_id"].nunique() == 40
    assert not utterances["text"].str.startswith(":").any()


def test_wikidetox_links_become_their_labels(tmp_path):
    content = " ::See [WIKI_LINK: Wikipedia:Sandbox@the sandbox] and ''[WIKI_LINK: Bridge]''."
    comments = {"1": {"parent_id": "", "user_text": "elm", "content": content}}
    (tmp_path / "conversations.json").write_text(json.dumps([comments]))
    (tmp_path / "reannotation.csv").write_text("conversations\n")
    assert list(load("wiki_trees", tmp_path)["utterances"]["text"]) == [
        "See the sandbox and Bridge."
    ]


def test_bc3_is_unescaped_twice_and_needs_two_votes(raw):
    read = load("bc3", raw("bc3"))
    sentences = read["sentences"].set_index("item")
    assert sentences["text"].str.startswith("> ").sum() == 24
    assert not sentences["text"].str.contains("&").any()
    assert set(sentences.index[sentences["important"]]) == set(
        read["units"].query("weight >= 2")["unit"]
    )


def test_a_unit_weighs_its_summaries_not_its_contributors(tmp_path):
    lines = ["-----", "D0", "-----", "first one", "-----", "D1", "-----", "second"]
    parts = "".join(f'<contributor><part start="{n}"/></contributor>' for n in (15, 21, 40))
    text = "".join(f"<line>{line}</line>" for line in lines)
    (tmp_path / "p.pyr").write_text(
        f'<pyramid><text>{text}</text><scu uid="4">{parts}</scu></pyramid>'
    )
    assert pyramid_weights(tmp_path / "p.pyr") == {"4": 2}


def test_quotations_are_cut_even_where_they_overlap():
    assert without_ranges("ab cd ef gh", [(3, 7), (4, 5), (6, 8)]) == "ab\n\ngh"


@given(st.lists(st.none() | st.text("a'\\\n,();NUL\" é"), min_size=1, max_size=5))
def test_any_text_survives_a_dump(values):
    def literal(text):
        if text is None:
            return "NULL"
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"

    inserts = "".join(f"INSERT INTO `t` VALUES (1,{literal(text)}),(2,NULL);\n" for text in values)
    dump = (
        f"CREATE TABLE `t` (\n  `n` int(8),\n  `v` text,\n  KEY `v` (`v`)\n) ENGINE=X;\n{inserts}"
    )
    assert [row["v"] for row in mysql_dump.rows(dump, "t") if row["n"] == "1"] == values


def debate(folder, *comments):
    body = "".join(
        f'<comment url="{url}" parent-url="{parent}" side="For ">'
        f"<user>elm</user><text>{url} &amp; co</text></comment>"
        for url, parent in comments
    )
    (folder / "training").mkdir(exist_ok=True)
    (folder / "training/debate.XML").write_text(f"<root><title>Why?</title>{body}</root>")
    return folder


def test_abcd_puts_the_title_and_then_parents_first(tmp_path):
    read = load("abcd", debate(tmp_path, ("top", "-1"), ("late", "early"), ("early", "top")))
    assert list(read["utterances"]["text"]) == ["Why?", "top & co", "early & co", "late & co"]
    assert list(read["utterances"]["reply_to"].fillna("")) == ["", "0:title", "0:0", "0:2"]
    assert set(read["sides"]["side"]) == {"for"}


def test_only_abcd_replies_to_the_title_are_none_for_their_place(tmp_path):
    links = [("a", "-1"), ("b", "-1"), ("c", "a"), ("d", "gone")]
    read = load("abcd", debate(tmp_path, *links))
    pairs = by_sides(read["utterances"], read["sides"])
    assert dict(zip(pairs["response"].str[0], pairs["quote_is_root"], strict=True)) == {
        "a": True,
        "b": True,
        "c": False,
    }


def test_every_sample_debate_has_its_title_as_its_only_root(raw):
    utterances = load("abcd", raw("abcd"))["utterances"]
    assert list(utterances["id"][utterances["reply_to"].isna()]) == [
        f"{n}:title" for n in range(12)
    ]


def test_a_bad_abcd_folder_names_the_cause(tmp_path):
    with pytest.raises(ThreadlabError, match="no XML file"):
        load("abcd", tmp_path)
    with pytest.raises(ThreadlabError, match=r"debate\.XML form a cycle"):
        load("abcd", debate(tmp_path, ("a", "b"), ("b", "a")))
    with pytest.raises(ThreadlabError, match=r"debate\.XML is not well-formed"):
        load("abcd", debate(tmp_path, ("<", "b")))
    (tmp_path / "training/debate.XML").write_text("<root/>")
    with pytest.raises(ThreadlabError, match=r"debate\.XML has no <title>"):
        load("abcd", tmp_path)


DATA = Path(__file__).parents[2] / "data"
COUNTS = json.loads((Path(__file__).parent / "counts.json").read_text())


@pytest.mark.parametrize("corpus", COUNTS)
def test_the_real_corpora_have_their_documented_counts(corpus):
    entry = CORPORA[corpus]
    if not (DATA / entry.source).exists():
        pytest.skip("needs the corpora: ./reproduce -- data")
    read = load(entry.reader, DATA / entry.source, **entry.layout)
    found = {"conversations": read["utterances"]["conversation_id"].nunique()}
    for key in COUNTS[corpus].keys() - found.keys():
        table, _, condition = key.partition(": ")
        found[key] = len(read[table].query(condition) if condition else read[table])
    assert {key: found[key] for key in COUNTS[corpus]} == COUNTS[corpus]
