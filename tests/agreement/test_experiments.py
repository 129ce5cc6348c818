import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from threadlab.agreement import pairs
from threadlab.agreement.models.baselines import baselines
from threadlab.agreement.models.classifier import Trainer, select_groups
from threadlab.agreement.descriptions import printable
from threadlab.agreement.models.examples import Examples, load_examples
from threadlab.agreement.extraction import extract
from threadlab.agreement.features import Lexical
from threadlab.agreement.scaling import families
from threadlab.agreement.experiments.sensitivity import labellings
from threadlab.agreement.protocol import ACROSS, sides
from threadlab.corpora.posts import side_table
from threadlab.corpora.schemas import utterance_table
from threadlab.text.latent import LatentSpace

# Post, parent, author, side.
THREAD = [
    (0, None, "op", None),
    (1, 0, "a", "x"),
    (2, 1, "b", "x"),
    (3, 1, "c", "y"),
    (4, 3, "c", "y"),
    (5, 4, "d", None),
    (6, 0, "d", None),
]
UTTERANCES = utterance_table(
    ("d", f"d:{n}", None if p is None else f"d:{p}", a, f"Post {n}") for n, p, a, _ in THREAD
)


def test_the_side_rule():
    found = pairs.by_sides(
        UTTERANCES, side_table([(f"d:{n}", side, None) for n, _, _, side in THREAD[1:]])
    )
    assert found[["item", "label", "depth", "quote"]].to_numpy().tolist() == [
        ["d:0>1", "none", 1, "Post 0"],
        ["d:1>2", "agree", 2, "Post 1"],
        ["d:1>3", "disagree", 2, "Post 1"],
        ["d:3>4", "none", 3, "Post 3"],
        ["d:0>6", "none", 1, "Post 0"],
    ]


def test_ratings_and_their_majority():
    rated = (
        [("d:1", "d:2", r) for r in (1.2, 4, -1)]
        + [("d:1", "d:3", r) for r in (1, -1.1)]
        + [(None, "d:4", 3)]
    )
    ratings = pd.DataFrame(rated, columns=["quote_id", "response_id", "rating"])
    ratings = ratings.assign(item=list("abcdef"), quote="span", response="span")
    spans = pairs.by_rating(UTTERANCES, ratings, band=1)
    assert list(spans["label"]) == ["agree", "agree", "none", "none", "disagree", "agree"]
    assert set(spans["response"]) == {"span"}
    assert not pairs.by_rule_none(spans).any()
    posts = pairs.by_majority(UTTERANCES, spans)
    assert posts[["item", "label", "response"]].to_numpy().tolist() == [
        ["d:1>2", "agree", "Post 2"]
    ]
    assert list(pairs.unrated_none(UTTERANCES, ratings)["item"]) == ["d:0>1", "d:0>6"]


@pytest.fixture(scope="module")
def datasets(tables, params, tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreement")
    corpora = {"iac": "iac", "iac_spans": "iac", "iac_unrated": "iac", "awtp": "awtp_pairs"}
    LatentSpace().save(folder / "space.npz")
    for name, corpus in corpora.items():
        (own := folder / name).mkdir()
        pairs.label(name, tables(corpus), 1, params.splits, own / "pairs.parquet")
        extract(own / "pairs.parquet", folder / "space.npz", 0.66, own / "features.npz")
    return load_examples(
        *([folder / name / file for name in corpora] for file in ("pairs.parquet", "features.npz"))
    )


def test_no_discussion_or_shared_text_trains_its_own_test(datasets, tmp_path):
    copied = datasets["iac"].pairs["item"][0]
    pd.DataFrame({"dataset": ["iac"], "item": copied}).to_parquet(tmp_path / "shared.parquet")
    *within, across = sides("iac", datasets, tmp_path / "shared.parquet")
    for side in within:
        for test in side.tests.values():
            assert set(side.train.pairs["group"]).isdisjoint(test.pairs["group"])
    assert sum(len(side.tests["iac_spans"]) for side in within) == len(datasets["iac_spans"])
    assert (across.fold, list(across.tests)) == (ACROSS, ["awtp"])
    assert set(datasets["iac"].pairs["item"]) - set(across.train.pairs["item"]) == {copied}


def test_the_experiments_see_what_the_transformers_see(datasets, params):
    train, test = datasets["iac"], datasets["awtp"]
    trainer = Trainer(train, params.agreement.classifier)
    transformer = Lexical(params.agreement.classifier.min_pairs).fit(train.pairs)
    stored = trainer.scale(test)[:, trainer.columns(["lexical"])]
    np.testing.assert_allclose(
        stored.toarray(), transformer.transform(test.pairs).toarray(), atol=1e-6
    )


def test_a_feature_of_any_data_set_that_is_trained_on_has_a_column(tmp_path):
    files = {"pairs.parquet": [], "features.npz": []}
    for name, own in (("a", "g/f/x\ng/f/y"), ("b", "g/f/z\ng/f/x")):
        (folder := tmp_path / name).mkdir()
        pd.DataFrame({"item": [name]}).to_parquet(folder / "pairs.parquet")
        names = np.frombuffer(own.encode(), np.uint8)
        np.savez(folder / "features.npz", names=names, data=[1, 2], indices=[0, 1], indptr=[0, 2])
        for file, paths in files.items():
            paths.append(folder / file)
    assert load_examples(*files.values())["b"].counts.toarray().tolist() == [[2, 0]]
    assert load_examples(*files.values(), trained=2)["b"].counts.toarray().tolist() == [[2, 0, 1]]


def test_the_other_labellings_of_none(datasets, params):
    rated, unrated = datasets["iac"], datasets["iac_unrated"]
    added, ruled = labellings(rated, unrated).values()
    assert list(added.pairs["label"]) == [*rated.pairs["label"], *["none"] * len(unrated)]
    assert (ruled.pairs["label"] == "none").equals(pairs.by_rule_none(ruled.pairs))
    guesses = pd.concat(baselines(ruled, ruled, params.agreement.classifier, 1, 0)).query(
        "model == 'none_rule'"
    )
    assert (guesses["prediction"] == "none").equals(guesses["label"] == "none")


def synthetic(labels, **columns):
    names = pd.Index([f"{group}/value" for group in columns])
    ids = list(map(str, range(len(labels))))
    table = pd.DataFrame({"item": ids, "group": ids, "content": ids, "label": labels})
    return Examples(
        table,
        csr_array(np.column_stack(list(columns.values())).astype(float)),
        names,
        families(names),
    )


def test_training_weighs_a_rare_class_like_a_common_one(params):
    # The cue marks all 20 agreements and 40 of 180 others: a minority, but telling.
    train = synthetic(["agree"] * 20 + ["none"] * 180, style=np.arange(200) < 60)
    trainer = Trainer(train, params.agreement.classifier)
    assert list(trainer.predict(["style"], trainer.scaled[[0, 199]])["prediction"]) == [
        "agree",
        "none",
    ]


def test_selection_keeps_the_group_that_tells(params):
    labels = np.array(["agree", "none"] * 60)
    train = synthetic(labels, style=np.random.default_rng(0).random(120), opinion=labels == "agree")
    assert select_groups(
        train, ["style", "opinion"], params.agreement.classifier, params.splits
    ) == ["opinion"]


@pytest.mark.parametrize(
    ("feature", "allowed"),
    [
        ("lexical/ngram/thanks hazel", False),
        ("lexical/ngram/hazel /", False),
        ("lexical/ngram/http://example.org/users/zorblat/", False),
        ("lexical/opening/zorblat", False),
        ("lexical/opening/old oak you", False),
        ("similarity/only/quote/hazel", False),
        ("lexical/opening/you do n't", True),
        ("style/count/all_caps", True),
    ],
)
def test_no_user_name_is_published_as_a_feature(feature, allowed):
    assert printable([feature], ["Hazel", "Old_Oak", "you"]) == [allowed]
