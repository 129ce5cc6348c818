import json
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression

from threadlab.agreement.beyond import entailment
from threadlab.agreement.beyond.problem import soft_labels
from threadlab.agreement.experiments.correction import suspects
from threadlab.core.places import MODELS
from threadlab.corpora.entries import STUDIES
from threadlab.derailment.beyond import inputs as comments
from threadlab.derailment.beyond.improved import unshared
from threadlab.derailment.beyond.problem import MEMBERS, peak_loss
from threadlab.derailment.beyond.settings import DerailmentInput
from threadlab.derailment.models.recurrent import Recurrent
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.blocks import Data, hashed
from threadlab.learning.stacking.combiner import balancing, cross_entropy, fit_combiner
from threadlab.learning.stacking.stack import Trainer
from threadlab.learning.stacking.stored import restore, store
from threadlab.registry import shipped
from threadlab.summarization.beyond import inputs as sentences
from threadlab.summarization.beyond.problem import make_problem

RANDOM = np.random.default_rng(0)


def noise(size=240):
    """Sentences whose labels have nothing to do with their many features."""
    random, names = np.random.default_rng(1), list(map(str, range(size)))
    rows = pd.DataFrame({"item": names, "content": names, "group": [n[-1] for n in names]})
    words = hashed([list(map(str, random.integers(150, size=12))) for _ in names])
    blocks = {"vectors": random.normal(size=(size, 300)), "words": words}
    return Data(rows.assign(important=random.random(size) < 0.5), blocks)


def test_no_test_label_bears_on_a_model(params):
    data, train = noise(), np.arange(160)
    flipped = data.rows.assign(important=data.rows["important"] ^ (data.rows.index >= 160))
    first, second = (
        Trainer(make_problem(Data(rows, data.blocks)), train, params.beyond.stacking, 0).fit(
            ["words", "vectors"]
        )[1]
        for rows in (data.rows, flipped)
    )
    assert np.array_equal(first, second)


@pytest.mark.parametrize("block", ["words", "vectors"])
def test_scores_on_the_training_side_are_out_of_fold(params, block):
    data = noise()
    trainer = Trainer(make_problem(data), np.arange(240), params.beyond.stacking, 0)
    member, scores = trainer.member(block)
    held_out, seen = (
        np.corrcoef(own[:, 0], data.rows["important"])[0, 1]
        for own in (scores, member.scores(data.blocks[block]))
    )
    assert abs(held_out) < 0.2
    assert seen > 0.5


def test_the_combiner_is_logistic_regression():
    inputs = RANDOM.normal(size=(200, 3))
    inputs = (inputs - inputs.mean(0)) / inputs.std(0)
    classes = (inputs[:, 0] + RANDOM.normal(size=200) > [[-1], [0.5]]).sum(0)
    ours = fit_combiner(inputs * 7 + 3, 3, cross_entropy(classes, balancing(classes)), 2)
    theirs = LogisticRegression(alpha=2, class_weight="balanced", tol=1e-8).fit(inputs, classes)
    assert ours.logits(inputs * 7 + 3) == pytest.approx(theirs.decision_function(inputs), abs=0.01)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(0, 99))
def test_the_peak_loss_has_the_right_gradient(sizes, seed):
    conversation = np.repeat(np.arange(len(sizes)), sizes)
    loss = peak_loss(pd.DataFrame({"conversation_id": conversation, "derails": conversation % 2}))
    logits = np.random.default_rng(seed).normal(size=len(conversation))
    slopes = approx_fprime(logits, lambda own: loss(own[:, None])[0])
    assert loss(logits[:, None])[1][:, 0] == pytest.approx(slopes, abs=1e-4)


THREAD = pd.DataFrame(
    {
        "conversation_id": list("xxxxy"),
        "id": list("abcde"),
        "reply_to": [None, "a", "a", "b", None],
        "speaker": list("pqpqp"),
    }
)


@pytest.mark.parametrize(
    ("inputs", "column", "expected"),
    [
        ([], 1, [0, 1, 1.5, 7 / 3, 0]),
        (["replies"], 1, [0, 1, 1, 1.5, 0]),
        (["speakers"], 2, [0, 0, 1, 2, 0]),
    ],
)
def test_what_leads_to_a_comment(inputs, column, expected):
    scores = [np.array([[1.0], [2], [4], [8], [16]])]
    assert comments.combiner_inputs(Data(THREAD, {}), scores, inputs)[:, column] == pytest.approx(
        expected
    )


def test_only_unshared_training_conversations_are_borrowed():
    copied = " ".join(f"w{n}" for n in range(12))
    others = pd.DataFrame(
        {
            "conversation_id": list("aabc"),
            "part": ["folds", "folds", "train", "test"],
            "text": ["fine", f"As you say, {copied.upper()}.", "new", "held back"],
        }
    )
    assert list(unshared(others, pd.DataFrame({"text": [copied]}))) == [2]


def test_the_recurrent_model_sees_no_later_comment(params):
    torch.manual_seed(0)
    model = Recurrent(8, params.derailment.hierarchical.network).eval()
    torch.nn.init.normal_(model.heads.weight)
    long = torch.randn(40, 8)
    whole, cut = model([long, long[:3]]), model([torch.cat([-long[:1], long[1:3]])])
    assert torch.allclose(whole[0, :3], whole[1, :3], atol=1e-6)
    assert not torch.allclose(whole[0, 2], cut[0, 2], atol=1e-4)


def test_a_dialogues_features_do_not_depend_on_the_others_in_the_table():
    rows = pd.DataFrame(
        {
            "conversation_id": ["x"] * 100 + ["y"] * 300,
            "id": [str(n // 4) for n in range(400)],
            "speaker": [None if n // 4 % 3 else "p" for n in range(400)],
            "text": "Fares rise.",
        }
    )
    vectors = RANDOM.normal(size=(400, 8))
    both = sentences.describe(rows, vectors).blocks["discourse"]
    alone = sentences.describe(rows[100:].reset_index(drop=True), vectors[100:]).blocks["discourse"]
    assert both[100:] == pytest.approx(alone)


def test_soft_labels_cross_one_half_at_the_band():
    soft = soft_labels(pd.DataFrame({"rating": [1.0, -1, 4]}), band=1, softness=1)
    assert (soft["agree"][0], soft["disagree"][1]) == (0.5, 0.5)
    assert soft["agree"][2] > 0.95 > 0.01 > soft["disagree"][2]


def test_a_label_is_suspect_only_where_the_text_outweighs_it():
    random = np.random.default_rng(0)
    agrees = random.random(4000) < 0.15
    wrong = random.random(4000) < 0.05
    names = np.array(["disagree", "agree"])
    pairs = pd.DataFrame({"meant": names[agrees * 1], "label": names[(agrees != wrong) * 1]})

    def flagged(skill):
        leaning = skill * (agrees - 0.5) + random.normal(size=4000)
        return suspects(pairs, np.column_stack([leaning, -leaning]), np.arange(2000), 0.5)[2000:]

    sharp = flagged(4)
    assert wrong[2000:][sharp].mean() > 0.75
    assert sharp.sum() > wrong[2000:].sum() / 2
    assert flagged(0).mean() < 0.01


def test_the_cross_encoder_returns_the_response_given_its_quote(tiny):
    encoder = entailment.CrossEncoder(tiny)
    first, second = encoder.responses(["yes", "no " * 99], ["the bus lane"] * 2, 6)
    assert len(first) == len(second) == 4
    assert not torch.equal(first, second)
    assert torch.equal(second, encoder.responses(["no " * 4], ["the bus lane"], 6)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "lacking"),
    [
        ("summarization", set()),
        ("derailment", {"with_speakers", "with_replies", "everything_and_speakers"}),
        ("agreement", set()),
    ],
)
def test_improved_is_the_best_on_the_inner_folds_of_those_that_can_run(
    trained, params, study, lacking
):
    rows, ran = trained.predictions[study], {*getattr(params.beyond, study).candidates} - lacking
    tried, chosen = rows.query("experiment == 'beyond'"), rows.query("experiment == 'main'")
    assert set(tried["model"]) == ran
    assert set(chosen["model"]) == {"improved"}
    assert len(chosen) == len(tried) / len(ran)
    best = tried.groupby("fold")["validation"].max()
    assert chosen.groupby("fold")["validation"].first().equals(best)


@pytest.mark.slow
def test_a_stored_model_holds_no_word_and_a_foreign_file_is_refused(trained, tmp_path):
    file = trained.folder / "derailment.safetensors"
    assert "iac_tone/words" in restore(file).tone
    assert b"according" not in file.read_bytes()
    (tmp_path / "cut").write_bytes(file.read_bytes()[:-9])
    with pytest.raises(ThreadlabError, match="damaged"):
        restore(tmp_path / "cut")
    with safe_open(file, "np") as stored:
        facts = json.loads(stored.metadata()["threadlab_head"]) | {"format": 4}
    save_file(load_file(file), tmp_path / "later", {"threadlab_head": json.dumps(facts)})
    with pytest.raises(ThreadlabError, match=r"format 4.*upgrade"):
        restore(tmp_path / "later")


def test_a_candidate_can_name_no_derailment_input_that_would_be_ignored():
    assert set(get_args(DerailmentInput)) == {
        *MEMBERS,
        *"elsewhere speakers replies position tone".split(),
    }


@pytest.mark.parametrize("folder", [MODELS, Path(__file__).parents[1] / "registry/format1/models"])
@pytest.mark.parametrize("study", STUDIES)
def test_a_model_that_is_half_zeroed_is_refused(folder, study, tmp_path):
    content = (folder / f"{study}.safetensors").read_bytes()
    half = len(content) // 2
    (tmp_path / "model").write_bytes(content[:half] + bytes(len(content) - half))
    with pytest.raises(ThreadlabError, match="is damaged"):
        restore(tmp_path / "model")


def test_a_weight_that_is_no_number_and_an_edited_header_are_refused(tmp_path):
    head, file = restore(MODELS / "derailment.safetensors"), tmp_path / "model"
    combiner = head.stack.combiner._replace(bias=np.array([np.nan]))
    store(head._replace(stack=head.stack._replace(combiner=combiner)), file)
    with pytest.raises(ThreadlabError, match="not numbers"):
        restore(file)
    store(head._replace(threshold=0.75), file)
    file.write_bytes(file.read_bytes().replace(b"0.75,", b"0.25,", 1))
    with pytest.raises(ThreadlabError, match="checksum"):
        restore(file)


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES)
def test_a_family_that_is_left_out_teaches_nothing(sample, study):
    registry = sample.registry
    protocol = sample.bind(shipped.protocol(registry.settings, registry.corpora, study))()
    fit = sample.bind([*shipped.recipes(registry.settings, study).values()][-1])
    items, label = (
        protocol.items,
        {"summarization": "important", "derailment": "derails"}.get(study),
    )
    folds = list(protocol.folds())
    assert len(folds) == items["family"].nunique() > 1
    for fold in folds:
        [family] = set(items["family"][fold.test])
        assert family not in set(items["family"][fold.train])
    changed = items.copy()
    changed.loc[fold.test, label or "label"] = items[label or "label"][fold.test[::-1]].to_numpy()
    first, second = (fit(table, fold, 0).score(fold.test) for table in (items, changed))
    np.testing.assert_equal(*(s if isinstance(s, list) else np.asarray(s) for s in (first, second)))


@pytest.mark.slow
def test_the_attacks_teach_no_forecaster_that_is_tested_on_reddit(sample, tmp_path):
    registry = sample.registry
    protocol = sample.bind(shipped.protocol(registry.settings, registry.corpora, "derailment"))()
    fit = sample.bind(shipped.recipes(registry.settings, "derailment")["tone"])
    for fold in protocol.folds():
        fit(protocol.items, fold, 0).store(tmp_path / "model", None)
        on_reddit = protocol.items["family"][fold.test[0]] == "Reddit"
        assert ("cmv_attacks/words" in restore(tmp_path / "model").tone) != on_reddit
