from pathlib import Path

import pytest

from threadlab.encoders.latent import LatentSpace
from threadlab.errors import ThreadlabError
from threadlab.text.lexicon import load_lexicon, read_dic
from threadlab.text.phrases import phrases
from threadlab.text.tokens import LINK, sentences, words

CASES = Path(__file__).parent / "cases"
DIC = "%\n1\tjoy\n02\thedge (Hedges)\n\t3\tverb\n%\n"
DIC += "happ*\t1\nhappen*\t3\nhappy\t1\t2\nkind of\t2\nlike\t(02 3)1/3\n"


def test_sentences_and_words():
    assert sentences('Dr. Elm came. Why?! "No." Take e.g. this\nEnd') == [
        "Dr. Elm came.",
        "Why?!",
        '"No."',
        "Take e.g. this",
        "End",
    ]
    assert words("That ' s it, DON’T go_on") == ["that's", "it", "don't", "go", "on"]


def test_a_negator_turns_its_phrase_round():
    found = [
        (" ".join(chunk.words), chunk.polarity) for chunk in phrases("The bridge is not good.")
    ]
    assert found == [("the bridge", 0), ("is not good", -1)]


@pytest.mark.parametrize(
    "content", [DIC, "\ufeff" + DIC.replace("\n", "\r\n\r\n"), DIC.replace("\t", "  ")]
)
def test_a_dic_file_with_wildcards(tmp_path, content):
    (tmp_path / "own.dic").write_bytes(content.encode())
    lexicon = read_dic(tmp_path / "own.dic")
    assert lexicon.count("Happiness") == {"joy": 1}
    assert lexicon.count("happened") == {"verb": 1}
    assert lexicon.count("kind of happy, unhappy") == {"joy": 1, "hedge": 2}
    assert lexicon.count("like") == {"verb": 1}


@pytest.mark.parametrize(
    ("content", "message"), [("happy 1", "two lines"), (DIC + "sad\t9\n", "undefined category 9")]
)
def test_a_bad_dic_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "own.dic").write_text(content)
    with pytest.raises(ThreadlabError, match=message):
        read_dic(tmp_path / "own.dic")


def test_category_names_may_have_spaces():
    counts = load_lexicon(CASES / "names-with-spaces.dic").count("Glad, warm, warm and angry")
    assert counts == {"positive emotion": 1, "positive feeling": 2, "negative emotion": 1}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Fine :) really:):(", {"posemo": 2, "negemo": 1}),
        ("I enjoy it", {"verb": 1}),
        ("They enjoy it", {}),
        ("Open-minded, half-baked, b/c", {"posemo": 1, "negemo": 1, "verb": 1}),
        ("open minded, half, b c, ab/c", {}),
    ],
)
def test_entries_with_symbols(text, counts):
    assert load_lexicon(CASES / "symbols.dic").count(text) == counts


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("(: <3 :D", {"mood (good)": 3}),
        ("see https://example.org, note:do :/", {"mood (bad)": 1}),
        ("catch 22, 24/7", {"mood (bad)": 2}),
        ("we like", {"pronoun": 1, "mood (good)": 1}),
        ("it is like", {}),
        ("we love", {"pronoun": 1, "mood (good)": 1}),
        ("fed up, fed", {"mood (bad)": 1}),
        ("selfless-love don’t", {"pronoun": 1, "mood (good)": 1, "mood (bad)": 1}),
    ],
)
def test_further_entries_with_symbols(tmp_path, text, counts):
    entries = {
        1: ["(:", "<3", ":D", "(3) like*", "love", "(we) love"],
        2: [":/", "catch 22", "24/7", "fed (up)", "don’t"],
        3: ["we", "self*"],
    }
    lines = "".join(f"{entry}\t{number}\n" for number in entries for entry in entries[number])
    header = "%\n1\tmood (good)\n2\tmood (bad)\n3\tpronoun (Pronouns)\n%\n"
    (tmp_path / "symbols.dic").write_text(header + lines, encoding="utf-8")
    assert read_dic(tmp_path / "symbols.dic").count(text) == counts


def test_a_forum_link_ends_before_the_next_bracket():
    assert LINK.findall("[url [url [url=a]b") == ["[url=a]"]


def test_the_open_lexicon_has_function_words_topics_and_affect():
    counts = load_lexicon().count("Um, yes, I definitely won't hate the damn government")
    expected = "filler assent pronoun_i certainty tense_future negation swearing government hate"
    assert set(expected.split()) <= set(counts)


def test_the_latent_space_joins_words_that_occur_together(tmp_path):
    LatentSpace.fit(["bus tram ticket"] * 4 + ["apple pear plum"] * 5, 2).save(tmp_path / "s.npz")
    bus, tram, pear, empty = LatentSpace.load(tmp_path / "s.npz").embed(
        ["bus", "a tram", "pear", "the"]
    )
    assert (bus @ tram, bus @ pear, empty @ empty) == pytest.approx((1, 0, 0), abs=1e-4)
