"""File formats, and the limits on size."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from compression import zstd
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from threadlab import applying
from threadlab.applying import comments, heads
from threadlab.corpora.convokit import read_conversation_meta, read_utterances
from threadlab.errors import ThreadlabError
from threadlab.importing import fields, limits
from threadlab.importing.comments import read_threads
from threadlab.importing.inputs import from_file, from_frame

SHOWN = ["conversation_id", "id", "reply_to", "speaker", "text"]
FRAME = pd.DataFrame(
    {
        "thread_id": "c",
        "id": ["007", "1e5", "3"],
        "parent_id": [None, "007", "1e5"],
        "author": ["NA", "null", None],
        "body": ["Café,\nplease", "=1+1", "NA"],
        "created_at": pd.to_datetime(["2024-01-05", "2024-01-13", "2024-02-01"]),
    }
)[::-1]
EXPECTED = [
    ["c", "007", "", "NA", "Café,\nplease"],
    ["c", "1e5", "007", "null", "=1+1"],
    ["c", "3", "1e5", "", "NA"],
]
CSV = FRAME.to_csv(index=False)
JSON_LINES = FRAME.to_json(orient="records", lines=True, date_format="iso")


def shown(table):
    return table[SHOWN].fillna("").to_numpy().tolist()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def excel(frame):
    frame.to_excel(saved := io.BytesIO())
    return saved.getvalue()


def zipped(name, text):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as members:
        members.writestr(name, text)
    return saved.getvalue()


def as_pushshift(text):
    """Pack `text` as a stream that asks its reader for a window of 2 GiB."""
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(text.encode()) + packer.flush()


def with_header_byte(archive, offset, value):
    """Return a zip with one byte of its central directory changed."""
    place = archive.index(b"PK\x01\x02") + offset
    return archive[:place] + bytes([value]) + archive[place + 1 :]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.xlsx", excel(FRAME), None),
        ("a.parquet", FRAME.to_parquet(), None),
        ("a.csv.gz", gzip.compress(CSV.encode()), None),
        ("a.JSONL.GZ", gzip.compress(JSON_LINES.encode()), None),
        ("RC_2024-01.bz2", bz2.compress(JSON_LINES.encode()), None),
        ("RC_2024-01.zst", as_pushshift(JSON_LINES), None),
        ("a.csv.xz", lzma.compress(CSV.encode()), None),
        ("a.csv", CSV.encode("cp1252"), "cp1252"),
        ("a.csv", CSV.encode("utf-8-sig"), "utf-8"),
        ("a.txt", FRAME.to_csv(sep="\t").encode("utf-16"), "utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_comments(read, name, content, encoding):
    assert shown(read(content, name, encoding=encoding)) == EXPECTED


def test_parquet_keeps_long_ids_beside_gaps_and_has_dotted_paths(read):
    ids = [1234567890123456789, 1234567890123456790]
    frame = pd.DataFrame({"id": ids, "parent": pd.array([None, ids[0]], "Int64"), "text": "x"})
    table = read(frame.assign(user=[{"login": "ash"}, None]).to_parquet(), "a.parquet")
    assert shown(table)[0][3] == "ash"
    assert shown(table)[1][1:3] == [str(ids[1]), str(ids[0])]


def test_a_workbook_may_have_a_title_notes_and_several_sheets(read):
    rows = [["Export"], [], ["ID", "Date", "Comment"], [2, datetime(2024, 2, 1), "b_x000D_\nc"]]
    rows += [[], [1.0, datetime(2024, 1, 2), "a"]]
    table = read(workbook(Notes=[["Made in May"]], May=rows), "a.xlsx")
    assert shown(table) == [["1", "1", "", "", "a"], ["1", "2", "1", "", "b\nc"]]
    assert list(table.index) == [6, 4]
    both = workbook(May=rows, June=[["text"], ["z"]])
    with pytest.raises(ThreadlabError, match=r"sheets are: May, June\. .* --records May "):
        read(both, "a.xlsx")
    assert list(read(both, "a.xlsx", records="June")["text"]) == ["z"]


CORPUS = zipped("utterances.jsonl", '{"text": "x"}')


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", with_header_byte(CORPUS, 8, 1), "is encrypted"),
        ("a.zip", with_header_byte(CORPUS, 10, 9), "Python cannot read"),
        ("a.zip", CORPUS.replace(b'"x"', b'"y"'), "is damaged"),
        ("a.zip", zipped("a.csv", CSV), "holds no utterances.jsonl"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-12], "it is damaged"),
        ("a.csv.gz", CSV, "it is damaged"),
        ("a.csv.xz", CSV, "it is damaged"),
        ("a.xlsx", CSV, "not an .xlsx workbook"),
        ("a.xlsx", CORPUS, "not an .xlsx workbook"),
        ("a.xlsx", workbook(A=[["id", "words"], [1, "a b"]]), "--columns text=words"),
        ("a.xlsx", workbook(A=[["id", "text"], [1234567890123456789, "a"]]), "id holds floats"),
        ("a.parquet", CSV, "not a Parquet file"),
        ("a.zst", CSV, "it is damaged"),
        ("a.csv.zst", zstd.compress(CSV.encode())[:-4], "it is damaged"),
        ("a.csv", CSV.encode("cp1252"), "--encoding cp1252"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '[\n{"text": "a"},\n{"text": }\n]', "line 3: not JSON"),
        ("a.json", "", "holds no comments"),
        ("a.jsonl", '{"text": "a"}\n{"text": {"b": 1}}', "line 2: text must be a string"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(read, name, content, message):
    with pytest.raises(ThreadlabError, match=f"{name}.*{message}") as caught:
        read(content, name)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(("header", "row"), [(b"text\n", b"x\n"), (b"", b'{"text": "x"}\n')])
def test_reading_stops_at_the_limit_without_reaching_the_end(monkeypatch, header, row):
    stream = io.BytesIO(header + row * 100_000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(stream, 8192)))
    monkeypatch.setattr(limits, "COMMENTS", 100)
    with pytest.raises(ThreadlabError, match="Standard input is over the limit of 100 comments"):
        applying.forecast("-")
    assert stream.tell() < 20_000


@pytest.mark.parametrize(
    ("limit", "name", "content", "message"),
    [
        ("PIECE_CHARACTERS", "a.csv", "text\n" + "x" * 21, "line 2: it is over"),
        ("PIECE_CHARACTERS", "a.json", [{"text": "x"}] * 3, "Save it as JSON Lines"),
        ("PIECE_CHARACTERS", "a.xlsx", excel(FRAME), "Save it as CSV"),
        ("THREAD_CHARACTERS", "a.csv", "text\n" + "seven x\n" * 3, "line 4: .* 20 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_each_limit_is_named(read, monkeypatch, limit, name, content, message):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(ThreadlabError, match=message):
        read(content, name)


def test_only_summaries_and_the_page_count_sentences(no_encoder, monkeypatch):
    monkeypatch.setattr(limits, "THREAD_SENTENCES", 3)
    frame = pd.DataFrame({"conversation_id": list("abb"), "text": "One. Two."})
    assert len(applying.forecast(frame)) == 3
    assert set(applying.summarize(frame[:2])["conversation_id"]) == {"a", "b"}
    with pytest.raises(ThreadlabError, match=r"row 2: .* limit of 3 sentences"):
        applying.summarize(frame)
    with pytest.raises(ThreadlabError, match="limit of 3 sentences for one page"):
        comments.read_comments(frame[:2])


@pytest.mark.parametrize("function", [applying.summarize, applying.forecast, applying.agreement])
def test_batches_change_no_result(no_encoder, monkeypatch, root, function):
    frame = pd.read_csv(root / "examples/threads.csv")
    frame = pd.concat([frame, pd.DataFrame({"conversation_id": ["z"], "id": 1, "text": ""})])
    whole = function(frame)
    monkeypatch.setattr(comments, "BATCH_SENTENCES", 1)
    assert len(list(comments.read_batches(frame))) == frame["conversation_id"].nunique() > 2
    pd.testing.assert_frame_equal(function(frame), whole, atol=2e-4)


@pytest.mark.parametrize(
    "text",
    [
        "One. Two! Three? Four",
        "One\nTwo\r\nThree\n \nFour\n",
        "One.\nTwo.\n\nThree.\nFour.",
        "One<br>Two<BR/>Three<br />\nFour",
        "<p>One.</p><p>Two.</p>\n<ul><li>Three</li><li>Four</li></ul>",
    ],
)
def test_lines_count_as_sentences_toward_the_limit(no_encoder, monkeypatch, text):
    frame = pd.DataFrame({"text": [text]})
    monkeypatch.setattr(limits, "THREAD_SENTENCES", 4)
    assert len(applying.summarize(frame, sentences=9)) == 4
    monkeypatch.setattr(limits, "THREAD_SENTENCES", 3)
    with pytest.raises(ThreadlabError, match="limit of 3 sentences"):
        applying.summarize(frame)


@pytest.mark.parametrize("function", [applying.forecast, applying.agreement])
def test_a_long_conversation_is_encoded_in_portions_with_the_same_result(monkeypatch, function):
    sizes, encode = [], heads.Models.encode

    class Encoder:
        """Gives each text a random vector of its own."""

        def __init__(self, *_):
            pass

        def embed(self, texts):
            return [np.random.default_rng(list(t.encode())).random(384, "f") for t in texts]

    def measured(models, head, pieces):
        encoded = encode(models, head, pieces)
        [(_, kept)] = models._encoders.values()
        sizes.append((len(encoded.vectors), len(kept)))
        return encoded

    monkeypatch.setattr("threadlab.encoders.frozen.FrozenEncoder", Encoder)
    monkeypatch.setattr(heads.Models, "encode", measured)
    texts = [f"Point {n}. {['I agree', 'You fool'][n % 2]}, {n}." for n in range(60)]
    frame = pd.DataFrame({"text": [*texts[:30], "[deleted]", *texts[30:]]})
    whole = function(frame)
    assert whole["score"].nunique() > 5 and np.max(sizes, axis=0).min() > 100
    sizes.clear()
    monkeypatch.setattr(heads, "PORTION_PIECES", 5)
    monkeypatch.setattr(heads, "KEPT_VECTORS", 10)
    pd.testing.assert_frame_equal(function(frame), whole, atol=2e-4)
    assert all(encoded <= 6 and kept <= 16 for encoded, kept in sizes)


def test_a_column_that_first_appears_in_a_later_chunk_is_read(read, monkeypatch):
    monkeypatch.setattr(fields, "CHUNK_ROWS", 2)
    table = read([{"text": "a"}, {"text": "b"}, {"text": "c", "parent": 1}], "a.json")
    assert list(table["text"] + table["reply_to"].fillna("")) == ["a", "c1", "b"]


def test_a_research_corpus_keeps_only_the_metadata_that_is_asked_for(root):
    folder = root / "tests/corpora/convokit/town-talk"
    assert list(read_utterances(folder)) == SHOWN
    assert set(read_utterances(folder, ["is_section_header"])["is_section_header"]) == {
        "True",
        "False",
    }
    assert read_conversation_meta(folder, ["split"])["a0"] == {"split": "test"}


@st.composite
def forests(draw):
    """Draw the parent of each comment, or None for a root."""
    size = draw(st.integers(1, 15))
    return [draw(st.sampled_from([None, *range(number)])) for number in range(size)]


@given(st.data(), forests(), st.sampled_from([("{}", "t1_{}"), ("{}.0", "{}"), ("{}", "{}.0")]))
def test_each_tree_is_a_conversation_however_its_links_are_written(data, parents, spellings):
    name, link = (lambda n, form=form: form.format(n + 1) for form in spellings)
    roots = []
    for number, parent in enumerate(parents):
        roots.append(number if parent is None else roots[parent])
    rows = [(name(n), "" if p is None else link(p), f"{n}") for n, p in enumerate(parents)]
    frame = pd.DataFrame(data.draw(st.permutations(rows)), columns=["id", "parent_id", "body"])
    table = read_threads(from_frame(frame)).sort_values("text", key=lambda texts: texts.astype(int))
    assert list(table["conversation_id"]) == list(map(name, roots))
    assert list(table["reply_to"].fillna("")) == ["" if p is None else name(p) for p in parents]


@given(forests())
def test_nesting_gives_the_same_links_as_a_column(tmp_path_factory, parents):
    nested = [{"id": f"c{n}", "text": "x", "replies": []} for n in range(len(parents))]
    roots = []
    for comment, parent in zip(nested, parents, strict=True):
        (roots if parent is None else nested[parent]["replies"]).append(comment)
    (file := tmp_path_factory.mktemp("nested") / "a.json").write_text(json.dumps(roots))
    links = read_threads(from_file(file)).set_index("id")["reply_to"].fillna("").to_dict()
    assert links == {f"c{n}": "" if p is None else f"c{p}" for n, p in enumerate(parents)}


@given(
    st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2030, 1, 1)), min_size=2, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"]),
    st.sampled_from(["{} %H:%M", "%H:%M {}", "%a {} %H:%M", "%A, {}, %I:%M %p"]),
)
def test_dates_come_in_their_true_order_or_are_refused_as_ambiguous(times, date, layout):
    times = [time.replace(second=0, microsecond=0) for time in times]
    frame = pd.DataFrame({"date": [f"{t:{layout.format(date)}}" for t in times], "text": "x"})
    try:
        order = read_threads(from_frame(frame)).index
    except ThreadlabError as error:
        assert "the order depends on" in str(error)
        assert date in ("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y")
    else:
        assert [times[number] for number in order] == sorted(times)


NAMES = st.sampled_from(
    "text body title id post_id parent thread_id author date time replies data other".split()
)
SCALARS = st.sampled_from([None, True, 0, 1, 2.0, "", "1", "t3_1", "a b", "2024-01-01", "\x1b[2J"])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=5)
)
COMMENTS = st.lists(st.dictionaries(NAMES, SCALARS | VALUES).map(lambda more: {"text": "x"} | more))


@given(VALUES | COMMENTS, st.sampled_from([None, None, "data", "replies.0"]))
def test_any_json_is_read_or_refused_in_one_printable_line(tmp_path_factory, value, records):
    (file := tmp_path_factory.mktemp("any") / "a.json").write_text(json.dumps(value))
    try:
        table = read_threads(from_file(file, records=records))
    except ThreadlabError as error:
        assert str(error).isprintable()
    else:
        assert not table.duplicated(["conversation_id", "id"]).any()
        assert set(table["parent"].dropna()) <= set(table.index)
