import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import (
    AutoModel,
    AutoTokenizer,
    DistilBertConfig,
    DistilBertModel,
    RobertaConfig,
    RobertaModel,
)

from threadlab.core.places import cache_root
from threadlab.errors import ThreadlabError
from threadlab.text.encoder import Encoder

TEXTS = ["Yes.", "Why do you keep ignoring the winter survey?", "", "Yes.", "the skate park " * 40]


@pytest.fixture(params=["bert", "roberta"])
def settings(request, tiny, tmp_path):
    if request.param == "bert":
        return tiny
    tokenizer = AutoTokenizer.from_pretrained(tiny.name)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_attention_heads": 2,
        "pad_token_id": 0,
    }
    RobertaModel(
        RobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)
    ).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    return tiny.model_copy(update={"name": str(tmp_path)})


def plain(settings, layer=-1):
    """The usual way: each text alone, through the whole of transformers' own model."""
    model, tokenizer = (
        AutoModel.from_pretrained(settings.name),
        AutoTokenizer.from_pretrained(settings.name),
    )
    inputs = (
        tokenizer(t, truncation=True, max_length=settings.max_tokens, return_tensors="pt")
        for t in TEXTS
    )
    states = [model(**own, output_hidden_states=True).hidden_states[layer] for own in inputs]
    return model, torch.cat([own.mean(1) for own in states])


@pytest.mark.parametrize(("layers", "tune"), [(2, 0), (2, 1), (2, 2), (1, 0)])
def test_vectors_equal_those_of_plain_transformers(settings, layers, tune):
    found = Encoder.vectors(settings.model_copy(update={"layers": layers}), TEXTS, tune=tune)
    torch.testing.assert_close(found, plain(settings, layers)[1], atol=1e-4, rtol=0)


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


def test_each_text_is_encoded_once_and_a_damaged_shard_again(tiny, monkeypatch):
    encoded, run = [], Encoder._run
    monkeypatch.setattr(
        Encoder, "_run", lambda self, batch, *a: encoded.extend(set(batch)) or run(self, batch, *a)
    )
    first = Encoder.vectors(tiny, TEXTS)
    assert len(encoded) == 4
    assert torch.equal(Encoder.vectors(tiny, TEXTS[::-1]), first.flip(0))
    assert len(encoded) == 4
    for damage in (lambda content: content[:-1] + b"!", lambda content: content[:20]):
        [shard] = cache_root().rglob("*.safetensors")
        shard.write_bytes(damage(shard.read_bytes()))
        encoded.clear()
        assert torch.equal(Encoder.vectors(tiny, TEXTS), first)
        assert len(encoded) == 4


def test_a_vector_does_not_depend_on_the_texts_beside_it(settings, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    texts = [" ".join(["the", "bus", "lane"][n % 3 :] * n) for n in range(30)]
    together, encoder = Encoder.vectors(settings, texts), Encoder(settings)
    assert torch.equal(together, torch.cat([encoder.embed([text]) for text in texts]))


def drop_a_weight(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["encoder.layer.0.output.dense.bias"]
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_a_weight, "lack encoder.layer.0.output.dense.bias"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "lacks the vocabulary"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "missing or damaged"),
        (DistilBertModel(DistilBertConfig(dim=12, n_layers=1)).save_pretrained, "is a distilbert"),
    ],
)
def test_an_unfit_folder_is_refused(tiny, tmp_path, damage, message):
    damage(folder := shutil.copytree(tiny.name, tmp_path / "copy"))
    with pytest.raises(ThreadlabError, match=message):
        Encoder(tiny.model_copy(update={"name": str(folder)}))


def test_the_cache_is_not_shared_between_two_configurations(tiny, tmp_path):
    config = shutil.copytree(tiny.name, tmp_path / "copy") / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"relu"'))
    other = tiny.model_copy(update={"name": str(config.parent)})
    assert not torch.equal(Encoder.vectors(tiny, TEXTS), Encoder.vectors(other, TEXTS))


def test_a_long_text_is_cut_at_the_end_asked_for(tiny):
    short = tiny.model_copy(update={"max_tokens": 4})
    start, end = Encoder.vectors(short, ["the skate", "bus lane"])
    text = ["the skate park and the bus lane"]
    assert torch.equal(Encoder.vectors(short, text, "start")[0], start)
    assert torch.equal(Encoder.vectors(short, text, "end")[0], end)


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
        Encoder(tiny.model_copy(update=changes))
