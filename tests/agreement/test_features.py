"""Each expected value is counted from the example, not copied from a run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

from threadlab.agreement.features import (
    GROUPS,
    Accommodation,
    Categories,
    Lexical,
    Opinion,
    Similarity,
    Style,
    ThreadStructure,
)
from threadlab.agreement.scaling import Scaling, families
from threadlab.agreement.settings import GROUP_NAMES
from threadlab.agreement.terms import TERMS


def pair(response, quote="Nothing."):
    return {
        "quote": quote,
        "response": response,
        "quote_is_root": True,
        "same_author": False,
        "depth": 3,
    }


def family(group, name, *texts):
    described = group.describe(pair(*texts))
    return {key.removeprefix(name): n for key, n in described.items() if key.startswith(name) and n}


@pytest.fixture
def dictionary(tmp_path):
    (tmp_path / "own.dic").write_text("%\n1\ttravel\n2\tfood\n%\nbus*\t1\ntram\t1\npear\t2\n")
    return tmp_path / "own.dic"


def test_structure():
    expected = {"quote_is_root": True, "same_author": False, "depth": 3, "sentences": 2}
    assert ThreadStructure().describe(pair("One. And two!")) == expected


def test_ngrams_opening_and_tags():
    assert family(Lexical(), "ngram/", "No no bus") == {"no": 2, "bus": 1, "no no": 1, "no bus": 1}
    opening = {"no": 3, ",": 2, "no ,": 2, ", no": 2}
    assert family(Lexical(), "opening/", "No, no, no bus") == opening
    assert family(Lexical(), "tag/", "the cat and the dog") == {"DT": 2, "NN": 2, "CC": 1}


def test_cue_terms_and_questions():
    text = "Good point, yes, but I don't agree. It is never wrong?"
    assert family(Lexical(), "cue/", text) == {
        "agreement": 3,
        "disagreement": 2,
        "negation": 2,
        "question": 1,
    }
    assert family(Lexical(), "cue/", "A bus.") == {}
    assert [len(own.split(", ")) for own in TERMS.values()] == [11, 14, 16]


@pytest.mark.parametrize(
    ("feature", "text", "value"),
    [
        ("all_caps", "I said NO to THAT Plan", 2),
        ("out_of_vocabulary", "the blorft isn't a zzyx", 2),
        ("emoticons", "fine :) and :-( but 3:1", 2),
        ("acronyms", "LOL, imo a lolly", 2),
        ("has_punctuation", "well, so, yes", 1),
        ("repeated_punctuation", "what?! no. way...", 2),
        ("links_and_images", "see https://example.org/a?b and [img]", 2),
        ("capitalised", "Elm met Hazel in TOWN", 2),
        ("punctuation_marks", "well, so; yes!! www.example.org/a", 4),
        ("exclamation_marks", "go! go!!", 3),
        ("repeated_exclamations", "go! go!!! go!!", 2),
        ("question_marks", "so? so??", 3),
        ("repeated_questions", "so? so???", 1),
        ("ellipses", "so... and… yes.", 2),
        ("lengthened", "sooo good, 1000 yesss", 2),
        ("mean_word_length", "a bus stops", 3),
    ],
)
def test_style(feature, text, value):
    assert Style().describe(pair(text))[f"count/{feature}"] == value
    assert len(Style().describe(pair(text))) == 16
    assert Style().describe(pair(""))[f"count/{feature}"] == 0


def test_categories(dictionary):
    found = family(Categories(dictionary=dictionary), "count/", "Buses, a tram and a pear")
    assert found == {"travel": 2, "food": 1}


def test_opinion():
    # Four phrases: the bridge | is wonderful | the road | is terrible.
    text = "The bridge is wonderful. The road is terrible."
    assert family(Opinion(), "phrases/", text) == {
        **dict.fromkeys(["has_subjective", "has_positive", "has_negative"], 1),
        "share_subjective": 0.5,
        "share_positive": 0.25,
        "share_negative": 0.25,
    }
    assert family(Opinion(), "ngram/", text) == {
        "wonderful": 1,
        "terrible": 1,
        "wonderful terrible": 1,
    }
    assert family(Opinion(), "", "The bridge") == {}


def test_sentence_similarity():
    quote = "Hello. The harbour wall needs stone."
    # Three of four content words give a cosine near 0.75; one of four, near 0.25.
    assert "sentence" in family(Similarity(), "shared/", "No. A harbour wall needs paint.", quote)
    assert "sentence" not in family(Similarity(), "shared/", "The garden wall wants paint.", quote)


def test_phrase_similarity():
    found = family(
        Similarity(), "", "a terrible old stone harbour wall", "a wonderful old stone harbour wall"
    )
    assert set(found) - {"shared/sentence"} == {
        "shared/phrase",
        "polarity/quote_positive",
        "polarity/response_negative",
        "only/quote/wonderful",
        "only/response/terrible",
    }


def test_accommodation(dictionary):
    found = family(
        Accommodation(dictionary=dictionary), "", "the old bus!", "the new tram and a pear?"
    )
    assert set(found) == {
        "tags/DT JJ NN",
        "categories/travel",
        "style/has_punctuation",
        "style/punctuation_marks",
    }


@pytest.mark.parametrize("group", GROUPS.values())
@given(st.text(max_size=60), st.text("ab .?!\n'😀", max_size=20))
def test_any_text_gives_finite_values(group, quote, response):
    for texts in ((quote, response), (response, quote)):
        assert all(0 < value < np.inf for value in group().named(pair(*texts)).values())


def test_groups_combine_in_a_pipeline():
    assert tuple(GROUPS) == GROUP_NAMES
    texts = ["Yes, the good bus!", "No, the bad bus.", "Yes, a good tram!", "No, a bad tram."]
    pairs, labels = (
        pd.DataFrame(pair(text, "The bus is good.") for text in texts),
        ["agree", "disagree"] * 2,
    )
    union = make_union(*(group() for group in GROUPS.values()))
    model = clone(make_pipeline(union, LogisticRegression())).fit(pairs, labels)
    assert list(model.predict(pd.DataFrame([pair("No, a bad ferry.")]))) == ["disagree"]
    assert len(model[0].get_feature_names_out()) == model[1].coef_.shape[1]
    with pytest.raises(NotFittedError):
        Lexical().transform(pairs)


def test_scaling_knows_only_the_training_side():
    names = families(
        ["lexical/ngram/a", "lexical/ngram/b", "lexical/ngram/unseen", "structure/depth"]
    )
    scaling = Scaling(min_pairs=1).fit(csr_array([[1, 1, 0, 0], [1, 1, 0, np.e**4 - 1]]), names)
    # The two words weigh alike and make a unit vector; log depths of 0 and 4 deviate by 2.
    found = scaling.transform(csr_array([[3, 3, 9, np.e**6 - 1]])).toarray()
    assert found[0] == pytest.approx([0.5**0.5, 0.5**0.5, 3])
