import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from threadlab.core.places import cache_root
from threadlab.encoders.encoder import Encoder
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.errors import ThreadlabError

TEXTS = ["Yes.", "Why do you keep ignoring the winter survey?", "", "Yes.", "the skate park " * 40]


SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "pad_token_id": 0}
OTHERS = {
    "distilbert": {"dim": 32, "hidden_dim": 64, "n_heads": 2, "n_layers": 2},
    "mpnet": SIZES,
    "modernbert": SIZES | {"local_attention": 8, "cls_token_id": 2, "sep_token_id": 3},
}
both_precisions = pytest.mark.parametrize("precision", ["fp32", "int8"])


def built(kind, sizes, tiny, folder):
    """Return the settings of a random model of some kind, with the sample's vocabulary."""
    tokenizer = AutoTokenizer.from_pretrained(tiny.name)
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)
    model = AutoModel.from_config(config)
    for name, parameter in model.named_parameters():
        # New biases are zero and new weights tiny, which would hide a mistake in a layer.
        if "norm" not in name.lower():
            torch.nn.init.normal_(parameter, std=0.15)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return tiny.model_copy(update={"name": str(folder)})


@pytest.fixture(params=["bert", "roberta"])
def settings(request, tiny, tmp_path):
    return built(request.param, SIZES, tiny, tmp_path / "model")


def error(found, expected):
    """Return the size of the difference, as a share of the spread of the `expected` vectors."""
    return np.linalg.norm(found - expected) / np.linalg.norm(expected - expected.mean(0))


def plain(settings, layer=None):
    """The usual way: each text alone, through the whole of transformers' own model."""
    model = AutoModel.from_pretrained(settings.name)
    tokenizer = AutoTokenizer.from_pretrained(settings.name)
    ids = tokenizer(TEXTS, truncation=True, max_length=settings.max_tokens)["input_ids"]
    outputs = [model(torch.tensor([text]), output_hidden_states=True) for text in ids]
    states = [out.hidden_states[layer] if layer else out.last_hidden_state for out in outputs]
    return model, torch.cat([text.mean(1) for text in states])


@pytest.mark.parametrize(("layers", "tune"), [(2, 0), (2, 1), (1, 0)])
def test_vectors_equal_those_of_plain_transformers(settings, layers, tune):
    cut, expected = settings.model_copy(update={"layers": layers}), plain(settings, layers)[1]
    found = FrozenEncoder(cut).vectors(TEXTS, tune=tune)
    np.testing.assert_allclose(found, expected.detach(), atol=1e-4, rtol=0)
    assert 0 < error(FrozenEncoder(cut.at("int8")).vectors(TEXTS, tune=tune), found) < 0.05


@pytest.mark.parametrize("kind", OTHERS)
def test_any_architecture_runs_frozen_and_whole(kind, tiny, tmp_path):
    other = built(kind, OTHERS[kind], tiny, tmp_path / "model")
    found = FrozenEncoder(other).embed(TEXTS)
    np.testing.assert_allclose(found, plain(other)[1].detach(), atol=1e-4, rtol=0)
    assert error(FrozenEncoder(other.at("int8")).embed(TEXTS), found) < 0.05
    with pytest.raises(ThreadlabError, match=f"is a {kind} model.*whole and frozen"):
        Encoder(other, 1)
    with pytest.raises(ThreadlabError, match="whole and frozen"):
        FrozenEncoder(other.model_copy(update={"layers": 1}))


@both_precisions
@pytest.mark.parametrize("tune", [1, 2])
def test_tuning_starts_from_the_frozen_vectors_and_repeats_no_layer(
    settings, precision, tune, monkeypatch
):
    frozen = FrozenEncoder(settings.at(precision))
    vectors = frozen.vectors(TEXTS, tune=tune)
    assert np.array_equal(vectors, frozen.embed(TEXTS))
    encoded = watch(frozen, monkeypatch)
    encoder = Encoder(settings.at(precision), tune)
    assert error(encoder(encoder.states(TEXTS)).detach().cpu().numpy(), vectors) < 0.05
    assert not encoded


@pytest.mark.parametrize("trainable", [1, 2])
def test_cached_lower_layers_give_the_same_output_and_gradients(settings, trainable):
    Encoder(settings, trainable).states(TEXTS)
    encoder = Encoder(settings, trainable)
    whole, expected = plain(settings)
    found, direction = encoder(encoder.states(TEXTS)).cpu(), torch.linspace(-1, 1, 32)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    for vectors in (found, expected):
        (vectors * direction).sum().backward()
    reference = dict(whole.named_parameters())
    trained = {name: own for name, own in encoder.named_parameters() if own.requires_grad}
    assert any(name.startswith("embeddings") for name in trained) == (trainable == 2)
    assert any(name.startswith("layers.1") for name in trained)
    for name, own in trained.items():
        gradient = reference[name.replace("layers.", "encoder.layer.")].grad
        torch.testing.assert_close(own.grad.cpu(), gradient, atol=1e-3, rtol=1e-3)


def watch(encoder, monkeypatch):
    """Return a list that gets every text that a network of this kind is run on."""
    encoded, kind = [], type(encoder.network)
    run = kind.run
    monkeypatch.setattr(
        kind, "run", lambda self, texts, below: encoded.extend(texts) or run(self, texts, below)
    )
    return encoded


@both_precisions
def test_each_text_is_encoded_once_and_a_damaged_shard_again(tiny, precision, monkeypatch):
    encoder = FrozenEncoder(tiny.at(precision))
    encoded = watch(encoder, monkeypatch)
    first = encoder.vectors(TEXTS)
    assert len(encoded) == 4
    assert np.array_equal(encoder.vectors(TEXTS[::-1]), first[::-1])
    assert len(encoded) == 4
    for damage in (lambda content: content[:-1] + b"!", lambda content: content[:20]):
        [shard] = cache_root().glob("encoder/*/*.safetensors")
        shard.write_bytes(damage(shard.read_bytes()))
        encoded.clear()
        assert np.array_equal(encoder.vectors(TEXTS), first)
        assert len(encoded) == 4
    assert encoder.vectors([]).shape == (0, 32)


@both_precisions
def test_a_vector_depends_neither_on_other_texts_nor_on_threads(settings, precision, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    texts = [" ".join(["the", "bus", "lane"][n % 3 :] * (n % 40)) for n in range(100)]
    encoder = FrozenEncoder(settings.at(precision))
    alone = np.concatenate([encoder.embed([text]) for text in texts])
    assert np.array_equal(encoder.vectors(texts), alone)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert np.array_equal(encoder.embed(texts), alone)


def drop_a_weight(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["encoder.layer.0.output.dense.bias"]
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def pickle_the_weights(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_a_weight, "lack encoder.layer.0.output.dense.bias"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "lacks the vocabulary"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "missing or damaged"),
        (lambda folder: (folder / "config.json").unlink(), "missing or damaged"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "x"}'), "never run"),
        (pickle_the_weights, "missing or damaged"),
    ],
)
@both_precisions
def test_an_unfit_folder_is_refused(tiny, precision, tmp_path, damage, message):
    damage(folder := shutil.copytree(tiny.name, tmp_path / "copy"))
    with pytest.raises(ThreadlabError, match=message):
        FrozenEncoder(tiny.at(precision).model_copy(update={"name": str(folder)}))


@both_precisions
def test_the_cache_is_not_shared_between_two_configurations(tiny, precision, tmp_path):
    config = shutil.copytree(tiny.name, tmp_path / "copy") / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"relu"'))
    other = tiny.model_copy(update={"name": str(config.parent)})
    first, second = (FrozenEncoder(model.at(precision)).vectors(TEXTS) for model in (tiny, other))
    assert not np.array_equal(first, second)


def test_a_long_text_is_cut_at_the_end_asked_for(tiny):
    short = FrozenEncoder(tiny.model_copy(update={"max_tokens": 4}))
    start, end = short.vectors(["the skate", "bus lane"])
    text = ["the skate park and the bus lane"]
    assert np.array_equal(short.vectors(text, "start")[0], start)
    assert np.array_equal(short.vectors(text, "end")[0], end)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"layers": 3}, "Cannot use 3"),
        ({"max_tokens": 999}, "at most 512"),
        ({"name": "no/model"}, "Cannot get the encoder"),
    ],
)
def test_impossible_settings_are_refused(tiny, changes, message):
    with pytest.raises(ThreadlabError, match=message):
        FrozenEncoder(tiny.model_copy(update=changes))
