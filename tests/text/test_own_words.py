"""No convention of a site takes words from an author who is not on that site. All model-written."""

import re
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadlab.applying.comments import read_comments
from threadlab.text.markup import Markup
from threadlab.text.quotations import read_comment, split_quotations

CASES = Path(__file__).parent / "cases"
INSULT = "You are an idiot and a liar."
STAMP = "10:30, 4 March 2024 (UTC)"


@pytest.mark.parametrize("name", ["own-words.csv", "discord-quote.json"])
def test_an_insult_is_its_authors_however_it_is_dressed(name):
    comments = read_comments(CASES / name)
    replies = comments.loc[comments["parent"].notna(), "authored"]
    assert len(replies) == len(comments) / 2
    assert [words for words in replies if INSULT.lower() not in words.lower()] == []


@pytest.mark.parametrize("markup", get_args(Markup))
@pytest.mark.parametrize(
    "dress",
    [
        "Fine.\n-- \n{}",
        "Fine.\n-- \nElm\nelm@example.org\n{}",
        "Fine.\n----\nYou should unsubscribe. {}",
        "Fine.\n____\nroads mailing list\n{}",
        "<pre>{}</pre>",
        "<pre><code>x = 1\n{}</code></pre>",
        "[code]{}[/code]",
        "[img]{}[/img] [s]Fine.[/s]",
        "[quote]Fine.\n{}",
        "<q>Fine.</q> <q>{}",
        "<blockquote>Fine.</blockquote><blockquote>{}",
        '<div class="onebox">{}',
        "~~~\n{}\n~~~",
        "- ```\n  {}",
        "    x = 1\n    {}",
        "![{}](a.png)",
        "[Fine]({})",
        "| a |\n|---|\n| b | {} |",
        "@ash {} See what you wrote:\n> Fine.",
        "You are receiving this because {}",
        "Get Outlook for iOS. {}",
        f"{{{{{{{{big|{{}}}}}}}}}} [[User:Elm|Elm]] {STAMP}",
        f"[[User:Elm]] {{}} [[User:Elm|Elm]] {STAMP}",
        "[[File:a.png|thumb|{}]]",
    ],
)
def test_no_markup_hides_a_sentence_that_is_not_quoted(dress, markup):
    assert INSULT in split_quotations(dress.format(INSULT), markup).authored


@pytest.mark.parametrize("markup", get_args(Markup))
@pytest.mark.parametrize(
    "dress", ["> {}\n\nStop.", "<blockquote>{}</blockquote>Stop.", "> ```\n> {}\n> ```\nStop."]
)
def test_an_insult_that_is_quoted_is_not_its_quoters(dress, markup):
    assert split_quotations(dress.format(INSULT), markup) == ("Stop.", INSULT)


@pytest.mark.parametrize(
    ("markup", "comment", "authored", "elsewhere"),
    [
        ("markdown", "> It works.\nIt is cheap.\n\nNo.", "No.", "It is cheap.\nNo."),
        ("mail", "No.\n\n-- \nElm Tree\nHead of Roads", "No.", "No.\nElm Tree\nHead of Roads"),
        (
            "mail",
            "No.\n\n> The bridge is unsafe and its piers\nare cracked.",
            "No.",
            "No.\nare cracked.",
        ),
        ("mail", "No.\nOn 4 Mar 2025, at 09:12, Ash wrote:\nA.", "No.", None),
    ],
)
def test_a_sites_convention_applies_on_that_site_alone(markup, comment, authored, elsewhere):
    assert split_quotations(comment, markup).authored == authored
    for other in ("unknown", "chat"):
        assert split_quotations(comment, other).authored == (elsewhere or comment)


@pytest.mark.parametrize(
    ("markup", "comment"),
    [
        ("unknown", "Write to them.\nTo: help@example.org\nSubject: Refund\n\nShut up moron"),
        ("unknown", "Fine.\n--\nShut up moron\nhttps://example.org"),
        ("chat", "<!-- Shut up moron -->"),
        ("chat", "<script>Shut up moron</script>"),
    ],
)
def test_weak_evidence_of_a_convention_takes_no_words(markup, comment):
    assert "Shut up moron" in split_quotations(comment, markup).authored


SIGNS = [
    *"<>&*_`~[]{}|#:=-\\'\"().",
    *"``` ~~ ~~~ -- --- |---| <!-- --> <p> </p> <pre> </pre> <q> </q> <del> </del> <br>".split(),
    *"<blockquote> </blockquote> <script> </script> <ref> </ref> &gt; [quote] [/quote]".split(),
    *"[code] [/code] [img] [/img] [s] [/s] {{tq| }} ![ ]( >! !<".split(),
    *["\n", "\n", "\n\n", "\n    ", "\n> ", "\n--\n", "\n```\n", " ", "\nAt 10:30 you wrote:\n"],
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(SIGNS) | st.none(), max_size=25), st.sampled_from(get_args(Markup)))
def test_every_word_comes_out_as_the_authors_as_a_quotation_or_as_code(pieces, markup):
    comment = "".join(piece or f" word{chr(97 + n)} " for n, piece in enumerate(pieces))
    parts, code = read_comment(comment, markup)
    found = " ".join([*parts, code])
    assert [word for word in re.findall(r"word\w", comment) if word not in found] == []
