"""From raw comments to their authors' words. Every comment here is model-written."""

import html
import textwrap

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadlab.text.quotations import (
    QUOTE_CHARACTERS,
    excerpt_text,
    flattened_text,
    split_quotations,
    with_parts,
)
from threadlab.text.tokens import sentences

STAMP = "09:30, 4 March 2025 (UTC)"
SIGNED = f"[[User:Elm|Elm]] ([[User talk:Elm|talk]]) {STAMP}"
WROTE = "On Tue, 4 Mar 2025 at 09:12, Ash Tree <ash@example.org> wrote:"
HEADERS = "From: Ash Tree <ash@example.org>\nSent: Tuesday\nTo: Elm\nSubject: Bridge"

PLAIN = [
    "a < b and c > d",
    "if a<b and c>d then stop",
    "2 * 3 * 4 and 2*3*4 and 2**8 or 3**2",
    "snake_case, other_name_here and __init__ in _private",
    "#1 fan",
    "#hashtag time",
    "# of cars is up",
    ":) fine",
    ":D great",
    ":P",
    ":-( oh",
    ":smile: nice :+1:",
    ":thumbs_up:",
    ">_< 3 > 2 [quote]",
    ">:( not fair",
    ">.< oops",
    ">= 3 is needed",
    ">50% agree.",
    "^_^ hello ^_^ and -_- or -_-",
    "I <3 this </3",
    "¯\\_(ツ)_/¯",
    "Open C:\\Users\\elm or \\\\server\\share",
    "f*ck this sh*t, f***ing s**t",
    "don`t do it, I can`t",
    "It takes ~5 or ~6 minutes, 3~4 at best~",
    "Use List<String> or a <div> here. <sarcasm>Great.</sarcasm>",
    "AT&T, R&D; and https://example.org/a_b_c?x=1&copy=2&reg=3",
    "a[i] = b[i] [sic] [1] [citation needed]",
    "[[1, 2], [3, 4]] and [[ -f x ]]",
    "Set ${{ secrets.KEY }} or {{ user.name }}",
    "[edit]: typo",
    "+1",
    "+ 1 from me",
    "-5 degrees",
    "It costs $5 | $6 | $7",
    "1984. That was the year.",
    "3. Third\n7. Seventh",
    "Two things:\n1) cost\n2) noise",
    "lol\nno way\nsee you at 5\nok",
    "i dont think thats what the report actually said\nlol\nread it again",
    "Great video, loved the part about bridges\nThanks for sharing.",
    "Hi Elm,\nThanks for the note.\nBest,\nAsh",
    "From: Leeds\nTo: York\nDate: Monday",
    "On Monday the mayor wrote:\nWe will see.",
    "Sent from my office to yours by courier.",
    f"The outage began at {STAMP}",
    f"Your edit of {STAMP} was wrong.",
    "The post was removed by a moderator, which is unfair.",
    "这不对。真的吗？\n好的",
    "👨‍👩‍👧 family",
    "x == y == z",
    "He is 5'11'' and she is 5'2''.",
    "Pass '' or '' here",
    "*.py and *.js files",
    "d = 1.22*λ*f",
    "+",
    "Great idea </s>",
    'Add <script src="a.js"> and close the </div> after it.',
    "@ash this bit at 2:15 is the best part\nwho is here in 2025?",
]

MARKED = {
    "quote, then reply": ("> It works.\nIt does not.", "It does not.", "It works."),
    "escaped quote": ("&gt;It works.\n\nNo.", "No.", "It works."),
    "answer under quote": (
        "> It works.\nNo, sorry.\n\nTry it.",
        "No, sorry.\nTry it.",
        "It works.",
    ),
    "interleaved": ("> One.\nWhy?\n\n> Two.\nHow?", "Why?\nHow?", "One.\nTwo."),
    "interleaved tightly": ("> One.\nWhy?\n> Two.\nHow?", "Why?\nHow?", "One.\nTwo."),
    "nested quote": (">> One.\n>\n> Two.\n\nThree.", "Three.", "One.\nTwo."),
    "quote of a number": (">3 of 4 agree.\n\nSource?", "Source?", "3 of 4 agree."),
    "quote of an ellipsis": (">...and so on\n\nNo.", "No.", "...and so on"),
    "spoiler": (">50% agree.\n>!It fails.!<", ">50% agree.\nIt fails.", ""),
    "escaped spoiler": ("&gt;!It fails.!&lt; Sad.", "It fails. Sad.", ""),
    "emphasis": ("It is **very** _bad_, *so* ***bad***.", "It is very bad, so bad.", ""),
    "struck out": ("It costs ~~five~~ seven.", "It costs five seven.", ""),
    "links": ("See [the plan](https://example.org/a_(b)) ![x](y.png)", "See the plan", ""),
    "reference link": ("See [it][1].\n\n[1]: https://example.org", "See it.", ""),
    "escapes": ("user\\_name \\*really\\* ^(small print)", "user_name *really* small print", ""),
    "list": (
        "## Steps\n- [x] open it\n- shut it\n    - twice",
        "Steps\nopen it\nshut it\ntwice",
        "",
    ),
    "table": ("| a | b |\n|---|---|\n| 1 | 2 |", "a b\n1 2", ""),
    "fence": ("It fails:\n```py\n> x = [quote]\n\ny\n```\nWhy?", "It fails:\nWhy?", ""),
    "tilde fence": ("It fails:\n~~~\nx\n~~~\nWhy?", "It fails:\nWhy?", ""),
    "tilde dividers": ("One.\n\n~~~~~~\n\nTwo.", "One.\nTwo.", ""),
    "quoted fence": ("> Run:\n> ```\n> x\n> ```\n\nIt fails.", "It fails.", "Run:"),
    "code span": ("Use `<b>*x*</b>` or `[b]a[/b]`.", "Use <b>*x*</b> or [b]a[/b].", ""),
    "indented code": ("Try:\n\n    x = f(1)\n    print(x)\n\nDone.", "Try:\nDone.", ""),
    "indented prose": ("    We need it (badly).\n\n\tWe do.", "We need it (badly).\nWe do.", ""),
    "issue template": ("<!-- Say what\n\nfailed -->\n### Bug\nIt hangs.", "Bug\nIt hangs.", ""),
    "details": (
        "<details><summary>Log</summary>\n\n```\nx\n```\n</details>\nOdd.",
        "Log\nOdd.",
        "",
    ),
    "slack": (
        "<@U01|elm> see <https://example.org|the doc> in <#C02|plans> <!here>",
        "@elm see the doc in #plans @here",
        "",
    ),
    "slack fence": ("I get ```error: x\nat y``` every time", "I get\nevery time", ""),
    "slack quote": ("&gt; ship it today\nno way", "no way", "ship it today"),
    "youtube": (
        '<a href="https://example.org?t=1&amp;v=2">1:02</a> It&#39;s <b>great</b><br>so true',
        "1:02 It's great\nso true",
        "",
    ),
    "html quote": ("<blockquote>a</blockquote>No.", "No.", "a"),
    "endless entity": ("<div>&#" + "9" * 5000 + ";</div>", "&#" + "9" * 5000 + ";", ""),
    "html escapes": ("<p>Use &lt;b&gt; if a &lt; b.</p>", "Use <b> if a < b.", ""),
    "html code": ("<p>Try</p><pre><code>a\n\n&gt; b\n</code></pre><p>Done.</p>", "Try\nDone.", ""),
    "html paragraphs": ("<p>&gt; One.</p><p>Why?<p>&gt; Two.<p>How?", "Why?\nHow?", "One.\nTwo."),
    "html line break": ("<p>&gt; One.<br>\nIt is not.</p>", "It is not.", "One."),
    "indented html": ("<div>\n    <p>\n        Fine.\n    </p>\n</div>", "Fine.", ""),
    "reddit html": (
        '&lt;div class="md"&gt;&lt;p&gt;It&amp;#39;s so.&lt;/p&gt;&lt;/div&gt;',
        "It's so.",
        "",
    ),
    "discourse": (
        '<aside class="quote" data-post="1"><div class="title">\n<img src="a.png"> ash:</div>'
        '<blockquote><p>It works.</p></blockquote></aside><p>No <img class="emoji" alt=":cry:"></p>'
        '<aside class="onebox"><article><h3>A page</h3></article></aside>',
        "No :cry:",
        "It works.",
    ),
    "discourse source": ('[quote="ash, post:1"]\nIt works.\n[/quote]\nNo.', "No.", "It works."),
    "nested bbcode": ("[QUOTE=Ash][quote]a[/quote]b[/QUOTE] No.", "No.", "a\nb"),
    "phpbb": ('[quote="Ash [x]":1a]A.[/quote:1a][b:1a]No[/b:1a].', "No.", "A."),
    "bbcode": (
        "[url=https://example.org]See[/url] [img]a.png[/img]"
        "[list][*]one[*]two[/list][code]x[/code]",
        "See\none\ntwo",
        "",
    ),
    "stray bbcode": ("It is so.[/QUOTE]", "It is so.", ""),
    "wiki": (
        f"::'''Keep''' per [[WP:N|the rule]] and [[Bridge]]s. --{SIGNED}",
        "Keep per the rule and Bridges.",
        "",
    ),
    "wiki bullet": (
        f"*'''Oppose''' as [https://example.org this] shows. {SIGNED}",
        "Oppose as this shows.",
        "",
    ),
    "wiki mention": (f"I back [[User:Ash|Ash]]. {SIGNED}", "I back Ash.", ""),
    "wiki styled": (
        f'Fine. <span style="color:red">[[User:Elm|<b>E</b>]]</span>'
        f"<sup>[[User talk:Elm|t]]</sup> {STAMP}",
        "Fine.",
        "",
    ),
    "wiki rendered": (f"It is fine. Elm Tree (talk) {STAMP}", "It is fine.", ""),
    "wiki address": (f"It is fine. 192.0.2.1 (talk) {STAMP}", "It is fine.", ""),
    "wiki unsigned": ("It is fine. ~~~~", "It is fine.", ""),
    "wiki templates": (
        "{{od}} {{ping|Ash}} {{tq|1=It is [[a|b]] {{em|so}}.}} No.",
        "@Ash No.",
        "It is b so.",
    ),
    "wiki block": ("{{talk quote block|text=A.\n\nB.|by=Ash}}\n:No.", "No.", "A.\nB."),
    "wiki heading": ("== Title ==\nText.<ref>A book</ref>", "Title\nText.\nA book", ""),
    "wrapped attribution": (
        f"No.\n\n{WROTE.replace(' wrote', chr(10) + 'wrote')}\n\n> A.",
        "No.",
        "A.",
    ),
    "unmarked message": (f"No.\n\n{WROTE}\nIt works.", "No.", "It works."),
    "reply under mail": (f"{WROTE}\n> A.\nIt is not.\n\nAsh", "It is not.\nAsh", "A."),
    "named attribution": ("Ash Tree <ash@example.org> writes:\n\n> A.\n\nNo.", "No.", "A."),
    "german": ("Nein.\n\nAm 04.03.2025 um 09:12 schrieb Ash Tree:\n> A.", "Nein.", "A."),
    "outlook": (f"No.\n\n________________\n{HEADERS}\n\nA.\n\n{HEADERS}\n\nB.", "No.", "A.\nB."),
    "forwarded": (f"See.\n---------- Forwarded message ---------\n{HEADERS}\n\nA.", "See.", "A."),
    "its headers": (f"{HEADERS}\n\nIt works.", "It works.", ""),
    "trimmed signature": ("No.\n--\nElm Tree\n+1 555 0100", "No.", ""),
    "divider": ("No.\n\n--\n\nEdit: yes.", "No.\nEdit: yes.", ""),
    "phone": (
        "No.\n\nSent from my iPhone\n\n> On 4 Mar 2025, at 09:12, Ash wrote:\n>\n> A.",
        "No.",
        "A.",
    ),
    "list footer": ("No.\n_______________\nroads mailing list\nroads@example.org", "No.", ""),
    "gmail": (
        f'<div>No.</div><div class="gmail_quote"><div class="gmail_attr">{html.escape(WROTE)}<br>'
        "</div><blockquote>A.</blockquote></div><div>Sorry.</div>",
        "No.\nSorry.",
        "A.",
    ),
    "dated address": ("No.\n\n2025-03-04 9:12 GMT+01:00 Ash <ash@example.org>:\n> A.", "No.", "A."),
    "yahoo": (f"No.\n\n--- {WROTE}\n\nA.", "No.", "A."),
    "quoting": ("Quoting Ash <ash@example.org>:\n\n> A.\n\nNo.", "No.", "A."),
    "github mail": (
        "No.\n\n—\nReply to this email directly, view it on GitHub, or unsubscribe.",
        "No.",
        "",
    ),
    "long line after hyphens": (
        "No.\n\n-- \n" + "Really. " * 20,
        "No.\n" + "Really. " * 19 + "Really.",
        "",
    ),
    "alert": ("> [!NOTE]\n> It is slow.", "It is slow.", ""),
    "tight bold": ("**Note:**it is **slow**, **very**.", "Note:it is slow, very.", ""),
    "traceback": (
        'Traceback (most recent call last):\n  File "a"\n    f()\nKeyError: 1\nWhy?',
        "Why?",
        "",
    ),
    "html code span": ("<p>Use <code>*a* &lt;b&gt;</code>.</p>", "Use *a* <b>.", ""),
    "indented aside": (
        "    I agree (see above);\n    it is fine.",
        "I agree (see above);\nit is fine.",
        "",
    ),
    "enclosed quote": (">>It works.<< It does not.", "It does not.", "It works."),
    "reply above a number": ("No.\n\n>3 of 4 agree.", "No.", "3 of 4 agree."),
    "wiki bare name": (f":Agreed: it is so. Elm {STAMP}", "Agreed: it is so.", ""),
    "filled lines": (
        "we took the early train towards\nLondon and then a bus that left\n"
        "Leeds. it was late in reaching\nYork",
        "we took the early train towards London and then a bus that left "
        "Leeds. it was late in reaching York",
        "",
    ),
    "windows line ends": ("> A.\r\n\r\nNo.\r\n", "No.", "A."),
    "narrow wrap": (
        "The council met in\nthe hall and voted.",
        "The council met in the hall and voted.",
        "",
    ),
}


@pytest.mark.parametrize("text", PLAIN)
def test_plain_text_is_unchanged(text):
    assert split_quotations(text) == (text, "")


@pytest.mark.parametrize("kind", MARKED)
def test_markup_gives_the_authors_words_and_the_quoted_words(kind):
    comment, authored, quoted = MARKED[kind]
    assert split_quotations(comment) == (authored, quoted)


@pytest.mark.parametrize(
    "notice",
    [
        " [Deleted] ",
        "\\[removed\\]",
        "[ Removed by Reddit ]",
        "[ Removed by Reddit on account of violating the [content policy](/help). ]",
        "<p>(post deleted by author)</p>",
        "_This message was deleted._",
        "This comment has been removed by a blog administrator.",
        "[flagged]",
        "&amp;#x200B;\n\n&nbsp;",
    ],
)
def test_a_removal_notice_has_no_words(notice):
    assert split_quotations(notice) == ("", "")


def test_a_reply_answers_what_it_quotes_or_else_its_parents_words():
    comments = pd.DataFrame(
        {"text": ["> A.\n\n**B" + "b" * 3000 + "**", "> C.\n\nD.", "E."], "parent": [None, 0, 0]}
    )
    assert list(with_parts(comments)["quote"]) == ["A.", "C.", "B" + "b" * (QUOTE_CHARACTERS - 1)]


def test_a_corpus_that_lost_its_line_ends_keeps_a_comment_that_opens_with_a_quotation():
    assert flattened_text("> It works.  It does ''not''.", "wiki") == "It works. It does not."


def test_a_labelled_passage_never_becomes_empty():
    assert [excerpt_text(text, "forum") for text in ["> A.\n\nB.", "> A.", "[deleted]"]] == [
        "B.",
        "A.",
        "[deleted]",
    ]


WORDS = (
    "the bridge London costs 40 well-known don't council, AT&T because I traffic (mostly)".split()
)
SENTENCE = st.lists(st.sampled_from(WORDS), min_size=2, max_size=25).map(
    lambda words: f"Then {' '.join(words)} stopped."
)
PROSE = st.lists(SENTENCE, min_size=1, max_size=4)
DIALECTS = [
    "> {quoted}\n\n{authored}",
    "&gt; {quoted}<p>{authored}",
    "<blockquote><p>{quoted}</p></blockquote><p><em>{authored}</em></p>",
    "[quote=Ash]{quoted}[/quote][b]{authored}[/b]",
    "::{{{{tq|{quoted}}}}} {authored} " + SIGNED,
    "{authored}\n\n" + WROTE + "\n> {quoted}",
    "{authored}\n\n-----Original Message-----\n" + HEADERS + "\n\n{quoted}",
]
SIGNS = [
    *"<>&*_`~[]{}|#:=-\\'\"\n\r\t .!?a1é。",
    "    ",
    "```",
    "<p>",
    "</p>",
    "<pre>",
    "<q>",
    "<![",
    "&gt;",
]
SIGNS += ["[quote]", "[/quote]", "{{tq|", "}}", "[[", "]]", "<!--", "-->", "-- \n", WROTE, SIGNED]


@given(PROSE, PROSE, st.sampled_from(DIALECTS))
def test_every_kind_of_markup_gives_the_same_sentences(authored, quoted, dialect):
    parts = split_quotations(dialect.format(authored=" ".join(authored), quoted=" ".join(quoted)))
    assert (sentences(parts.authored), sentences(parts.quoted)) == (authored, quoted)


@given(PROSE, st.integers(60, 100))
def test_wrapping_changes_no_sentence(prose, width):
    wrapped = textwrap.fill(" ".join(prose), width, break_on_hyphens=False)
    assert sentences(split_quotations(wrapped).authored) == prose


@given(st.text(st.characters(categories=["L", "N"]) | st.sampled_from(" \n,;?!")))
def test_text_without_markup_loses_only_spaces(text):
    assert "".join(split_quotations(text).authored.split()) == "".join(text.split())


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SIGNS), max_size=30).map("".join))
def test_broken_markup_never_takes_the_paragraph_before_it(tail):
    authored, quoted = split_quotations(f"The bridge stays open.\n\n{tail}")
    assert authored.startswith("The bridge stays open.")
    assert not any("\ufdd0" <= character <= "\ufdef" for character in authored + quoted)
