from pathlib import Path

import pytest
import yaml

from threadlab.errors import ThreadlabError
from threadlab.registry import parameters
from threadlab.registry.parameters import SCALES, load_settings

RELEASED = Path(__file__).parent / "params-b6a90ad.yaml"


@pytest.fixture
def local(tmp_path, monkeypatch):
    """Loads the settings in a folder whose params.yaml has some content."""
    monkeypatch.chdir(tmp_path)

    def load(content, *arguments):
        Path("params.yaml").write_text(content)
        return load_settings(*arguments)

    return load


def flat(tree, path=""):
    if not isinstance(tree, dict):
        return {path: tree}
    return {k: v for key, branch in tree.items() for k, v in flat(branch, f"{path}.{key}").items()}


@pytest.mark.parametrize("scale", SCALES)
def test_the_released_file_loads_whole(local, scale):
    written = yaml.safe_load(RELEASED.read_text())
    overrides = written.pop("scales")[scale]
    loaded = flat(local(RELEASED.read_text(), scale).model_dump())
    retired = tuple(f".{key}" for key in parameters.RETIRED)
    expected = flat(written) | flat(overrides)
    expected = {key: value for key, value in expected.items() if not key.startswith(retired)}
    assert expected[".derailment.sweep.alphas"].pop() == 1
    expected[".derailment.sweep.alphas"].append(0.9)
    assert expected.items() <= loaded.items()


@pytest.mark.parametrize("scale", SCALES)
def test_the_second_released_file_loads_whole(local, scale):
    written = yaml.safe_load(text := RELEASED.with_name("params-366b9f9.yaml").read_text())
    overrides = written.pop("scales")[scale]
    expected = flat(written) | flat(overrides)
    if expected[".derailment.tests"] is None:  # That stands for every pinned data set.
        del expected[".derailment.tests"]
    assert expected.items() <= flat(local(text, scale).model_dump()).items()


def test_a_whole_file_is_told_where_it_differs_from_todays(local, root, caplog):
    todays = (root / "params.yaml").read_text()
    local(todays), local("splits: {folds: 9}")
    assert not caplog.text
    tree = yaml.safe_load(todays)
    default, tree["splits"]["folds"] = tree["splits"]["folds"], 9
    local(yaml.safe_dump(tree))
    assert caplog.messages[0].splitlines()[1:] == [
        f"  splits.folds: 9, where the default is {default}"
    ]


def test_an_alpha_of_one_is_migrated_in_a_file_and_refused_on_the_command_line(local, caplog):
    assert local("derailment: {alpha: 1}").derailment.alpha == 0.9
    assert "1 is read as 0.9" in caplog.text
    with pytest.raises(ThreadlabError, match=r"derailment\.alpha: .*less than 1"):
        local("", "cpu", ["derailment.alpha=1"])


def test_a_local_file_need_only_hold_what_differs(local):
    defaults = local("")
    changed = local("derailment: {alpha: 0.25}\nagreement: {models: {tone: [style]}}")
    differing = flat(changed.model_dump()).items()
    assert {k: v for k, v in differing if flat(defaults.model_dump()).get(k) != v} == {
        ".derailment.alpha": 0.25,
        ".agreement.models.tone": ["style"],
    }
    assert local("scales: {sample: {splits: {folds: 4}}}", "sample").splits.folds == 4
    assert local("splits: {folds: 9}", "cpu", ["splits.folds=8"]).splits.folds == 8


def test_a_named_model_is_removed_by_null_or_by_a_whole_file_that_lacks_it(local):
    whole = RELEASED.read_text().replace("    ngram: [lexical/ngram, lexical/opening]\n", "")
    for content in (whole, "agreement: {models: {ngram: null}}"):
        assert {*local("").agreement.models} - {*local(content).agreement.models} == {"ngram"}


def test_a_retired_key_is_migrated_with_a_remark(local, monkeypatch, caplog):
    retired = {"derailment.weight": "derailment.alpha", "splits.shuffle": None}
    monkeypatch.setattr(parameters, "RETIRED", retired)
    assert local("derailment: {weight: 0.1}\nsplits: {shuffle: true}").derailment.alpha == 0.1
    assert "params.yaml: derailment.weight is now derailment.alpha" in caplog.text
    assert "params.yaml: splits.shuffle is retired" in caplog.text
    assert local("scales: {cpu: {derailment: {weight: 0.2}}}").derailment.alpha == 0.2
    assert local("", "cpu", ["derailment.weight=0.3"]).derailment.alpha == 0.3
    assert local("derailment: {weight: 0.1, alpha: 0.4}").derailment.alpha == 0.4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("- a list", "params.yaml must hold parameters"),
        ("scales: null", "does not define scales.cpu"),
        ("a: [", "params.yaml is not valid YAML"),
        ("scales: {cpu: 3}", "scales.cpu must hold parameters"),
        ("derailment: {alhpa: 1}", "derailment.alhpa: no such parameter"),
        ("derailment: {tests: [wiki]}", "derailment.tests: wiki is not one of wiki_validation"),
        ("agreement: 3", "agreement: Input should be"),
    ],
)
def test_a_bad_file_names_the_cause(local, content, message):
    with pytest.raises(ThreadlabError, match=message):
        local(content)


@pytest.mark.parametrize("scale", SCALES)
def test_an_assignment_goes_over_the_scale_and_leaves_the_rest(scale):
    changed = load_settings(scale, ["derailment.pretraining.learning_rate=1e-2"])
    assert changed.derailment.pretraining.learning_rate == 0.01
    # In the file, these two are one YAML node.
    assert changed.derailment.hierarchical == load_settings(scale).derailment.hierarchical
