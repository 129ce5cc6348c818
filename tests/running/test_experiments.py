"""Changing one thing: the targets of models, variations, sweeps and comparisons."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from threadlab.cli import main
from threadlab.commands.sweep import member_names, parse_sweep
from threadlab.core.digests import content_digest
from threadlab.errors import ThreadlabError
from threadlab.registry.parameter_docs import described_parameters
from threadlab.registry.parameters import load_settings
from threadlab.running.run import Run
from threadlab.running.targets import Targets

KEY = "summarization.rankers.lexrank_threshold"
LEXRANK = "summarization/bc3/predictions/lexrank.parquet"
EXTRACTS = "summarization/bc3/predictions/extracts.parquet"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def walked(new_checkout, root):
    """A checkout in which the manual's walk-through has run on the sample, and what it printed."""
    checkout, printed = new_checkout(), []
    walk = re.search(
        r"(?s)## Changing one thing\n(.*?)\n## ", (root / "docs/running.md").read_text()
    )
    for block in re.findall(r"(?s)```sh\n(.*?)```", walk[1]):
        for line in block.replace("\\\n", "").splitlines():
            program, *words = shlex.split(line, comments=True)
            if program == "./reproduce":
                words = ["reproduce", "sample", *words]
            elif words[0] == "compare" and len(words) == 2:
                words.append("sample")  # It takes the place of the accepted run.
            printed.append(checkout.threadlab(*words))
    return checkout, printed


@pytest.mark.slow
def test_the_walk_through_reruns_compares_and_sweeps(walked):
    checkout, (first, varied, compared, swept, between, runs) = walked
    assert re.search(r"lexrank +bc3 +weighted_f1 +0\.\d{3} \[", first)
    assert "It downloads nothing" in first
    assert re.search(r"5 because .*: rankers\.\n +\d+ only to copy", varied)
    assert f"{KEY}: 0.05 in loose, 0.1 in sample" in compared
    assert re.search(r"lexrank .*[+-]0\.\d{3} \[", compared)
    assert "Verdicts are not compared" in compared
    assert "[summarization/rankers-bc3-lexrank] the same as in results/loose" in swept
    assert len(re.findall(r"\] done in", swept)) == 10
    table = pd.read_csv(checkout.path / "results/links/sweep.csv")
    assert table.groupby(KEY).size().to_dict() == {0: 5, 0.05: 5, 0.2: 5}
    assert table.groupby("test")["value"].nunique().max() > 1
    assert (checkout.path / "results/links/sweep.svg").read_text().count("<svg") == 1
    assert f"{KEY}: 0.2 in links-0.2, 0.05 in loose" in between
    assert re.search(rf"loose +partial.*--set\s+{KEY}=0.05", runs)


@pytest.mark.slow
def test_a_run_remembers_its_settings_and_its_scale(walked):
    checkout, _ = walked
    before = content_digest(checkout.path / "results/loose")
    printed = checkout.threadlab("reproduce", "--name", "loose", "--", "summarization/lexrank")
    assert "keeps its settings" in printed
    assert "Nothing to be done" in printed
    assert content_digest(checkout.path / "results/loose") == before
    assert "at the sample scale" in checkout.threadlab(
        "reproduce", "cpu", "--name", "loose", fails=True
    )
    taken = ["reproduce", "--name", "loose", "--sweep", f"{KEY}=0,0.2"]
    assert "would replace the run" in checkout.threadlab(*taken, fails=True)


@pytest.mark.slow
def test_results_under_other_settings_are_not_compared(walked):
    checkout, _ = walked
    for value, target in (("0.3", "summarization/lexrank"), ("0.4", f"results/moved/{LEXRANK}")):
        checkout.threadlab(
            "reproduce", "sample", "--name", "moved", "--set", f"{KEY}={value}", "--", target
        )
    printed = checkout.threadlab("compare", "moved", "sample", "-o", "all.csv")
    assert "4 of the predictions files of moved are left out" in printed
    assert list(pd.read_csv(checkout.path / "all.csv")["test"]) == ["bc3"]


@pytest.mark.slow
@pytest.mark.parametrize("finished", [True, False])
def test_results_restored_from_a_copy_under_other_parameters_are_made_again(walked, finished):
    checkout, run = walked[0], ["sample", "--name", f"restored_{finished}"]
    folder, copy = checkout.path / "results" / run[-1], checkout.path / f"copy_{finished}"
    ranked, extracts = (f"results/{run[-1]}/{file}" for file in (LEXRANK, EXTRACTS))

    def make(threshold, target):
        checkout.threadlab("reproduce", *run, "--set", f"{KEY}={threshold}", "--", target)

    make(0.2, extracts)
    if not finished:  # LexRank is then as it should be, but not what was made from it.
        make(0, ranked)
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("settings.json"))
    make(0, extracts)
    expected = (checkout.path / extracts).read_bytes()
    shutil.copytree(copy, folder, dirs_exist_ok=True)
    for file in folder.rglob("*"):  # As after a copy that does not keep the files' times.
        os.utime(file, (4e9, 4e9) if finished else (1e9, 1e9))
    assert (checkout.path / extracts).read_bytes() != expected
    make(0, extracts)
    assert (checkout.path / extracts).read_bytes() == expected
    assert checkout.planned(*run, targets=[extracts]) == set()


@pytest.mark.slow
def test_a_new_version_of_a_package_reruns_the_jobs_that_use_it(walked, tmp_path):
    checkout, _ = walked
    (info := tmp_path / "scikit_learn-99.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: scikit-learn\nVersion: 99\n")
    dry = checkout.start("reproduce", "sample", "--", "-n", "summarization/lexrank", path=tmp_path)
    assert re.search("because a package's version has changed: .*rankers", dry.communicate()[0])
    arguments = ["reproduce", "sample", "--name", "newer", "--", f"results/newer/{LEXRANK}"]
    assert "rankers-bc3-lexrank] done" in checkout.start(*arguments, path=tmp_path).communicate()[0]
    for run, expected in (("newer", "99"), ("sample", version("scikit-learn"))):
        receipt = checkout.path / f"results/{run}/receipts/summarization/rankers-bc3-lexrank.json"
        assert json.loads(receipt.read_text())["packages"]["scikit-learn"] == expected
    assert "the same as" not in checkout.threadlab(*arguments, "-F")


@pytest.mark.slow
def test_a_users_model_with_braces_in_its_name_and_a_file_beside_it_runs(walked, root):
    checkout, _ = walked
    (folder := checkout.path / "my {models}").mkdir()
    shutil.copy(root / "examples/bayes.py", folder)
    (words := folder / "my words").write_text("one")
    reading = "open(__file__.replace('v{1}.py', 'my words')).read(); open('log', 'a').write('.')"
    (folder / "v{1}.py").write_text(f"from bayes import predict; {reading}")
    entry = "own.models.mine={study: summarization, file: 'my {models}/v{1}.py'}"
    arguments = ["sample", "--name", "braces", "--set", entry]
    printed = checkout.threadlab("reproduce", *arguments, "--", "summarization/mine")
    assert len(re.findall(r"(?m)^mine +\w+ +weighted_f1", printed)) == 5
    assert checkout.planned(*arguments, targets=["summarization/mine"]) == set()
    words.write_text("two")
    assert len(checkout.planned(*arguments, targets=["summarization/mine"])) == 5
    words.write_text("one")
    (folder / "bayes.py").write_text("import pandas")
    assert len(checkout.planned(*arguments, targets=["summarization/mine"])) == 5


@pytest.mark.slow
def test_plain_snakemake_names_an_unknown_key_and_a_mistyped_target_gets_a_suggestion(walked):
    checkout, _ = walked
    command = [sys.executable, "-m", "snakemake", "-n", "--config", "alpha=0.2"]
    refused = subprocess.run(command, cwd=checkout.path, capture_output=True, text=True)
    assert refused.returncode
    assert "has the key alpha" in refused.stdout + refused.stderr
    printed = checkout.threadlab("reproduce", "sample", "--", "-n", "lexrank", fails=True)
    assert "Did you mean summarization/lexrank?" in printed


def test_snakemakes_config_changes_the_parameters_of_a_named_run():
    section = {"alpha": "0.25", "tests": ["wiki_thinned"], "sweep": {"alphas": ["0", 0.5]}}
    study = Run({"name": "mine", "derailment": section}).settings.derailment
    assert (study.alpha, study.tests, study.sweep.alphas) == (0.25, ["wiki_thinned"], [0, 0.5])
    with pytest.raises(ThreadlabError, match="name=RUN"):
        Run({"derailment": section})
    with pytest.raises(ThreadlabError, match=r"Did you mean derailment\?"):
        Run({"name": "mine", "derailmnet": section})


def test_a_run_that_has_lost_its_settings_is_not_replaced_by_the_defaults():
    Path("results/mine/receipts").mkdir(parents=True)
    with pytest.raises(ThreadlabError, match="does not record its settings"):
        Run({"name": "mine"})


def test_a_rule_is_a_target_unless_an_option_takes_it():
    targets = Targets(Run({}))
    files, options = targets.spelled_out(["rankers", "-R", "rankers"])
    assert (options, len(files)) == (["-R", "rankers"], 10)
    assert f"results/cpu/{LEXRANK}" in files
    fewer, options = targets.spelled_out(["-R", "rankers", "Summarization/LexRank", "-c", "2"])
    assert set(fewer) < set(files)
    assert options == ["-R", "rankers", "-c", "2"]


def test_a_change_in_one_study_excuses_differences_in_all(root):
    Path("reports").symlink_to(root / "reports")
    assert not Run({}).is_varied
    assert Run({"name": "band", "set": ["agreement.neutral_band=2"]}).is_varied


@pytest.mark.slow
def test_a_job_stops_the_run_if_its_code_was_changed_after_the_start(walked):
    checkout, _ = walked
    run = ["reproduce", "sample", "--name", "edited", "--", "-F", f"results/edited/{LEXRANK}"]
    process = checkout.start(*run)
    while "] done" not in process.stdout.readline():
        assert process.poll() is None
    (checkout.path / "src/threadlab/summarization/rankers.py").touch()
    assert "rankers.py was changed while the run was under way" in process.communicate()[0]
    assert not (checkout.path / "results/edited" / LEXRANK).exists()


def snakemake(checkout, *arguments):
    """What plain Snakemake prints of the sample."""
    command = [sys.executable, "-m", "snakemake", "-c1", *arguments, "--config", "scale=sample"]
    return subprocess.run(command, **plain(checkout), check=True).stdout


def plain(checkout):
    variables = {"PYTHONPATH": str(checkout.path / "src"), "CUDA_VISIBLE_DEVICES": ""}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return {"cwd": checkout.path, "env": os.environ | variables, **output}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "job"),
    [
        ("summarization/lexrank", "summarization/rankers-bc3-lexrank"),
        ("rankers", "summarization/rankers-bc3-rankers"),
        ("results/sample/report/tables/agreement/main.csv", "agreement/paper"),
        ("beyond", "summarization/thread_agreement"),
    ],
)
def test_each_kind_of_target_works_under_plain_snakemake(walked, target, job):
    printed = snakemake(walked[0], "-n", "-f", target)
    assert f"logs/{job}.log" in printed
    assert "front_page" not in printed


@pytest.mark.slow
def test_a_printed_command_runs_by_itself_and_always_computes(walked):
    checkout, file = walked[0], f"results/sample/{LEXRANK}"
    before = (checkout.path / file).read_bytes()
    [command] = re.findall(
        "Shell command: python (.*)", snakemake(checkout, "-n", "-p", "-f", file)
    )
    assert len(command) < 330
    receipts = content_digest(checkout.path / "results/sample/receipts")
    printed = subprocess.run([sys.executable, *command.split()], **plain(checkout)).stdout
    assert content_digest(checkout.path / "results/sample/receipts") == receipts
    assert "rankers-bc3-lexrank] done" in printed
    assert (checkout.path / file).read_bytes() == before
    assert "Nothing to be done" in snakemake(checkout, file)
    (checkout.path / file).write_bytes(b"edited")
    assert "rankers-bc3-lexrank] done" in snakemake(checkout, file)
    assert (checkout.path / file).read_bytes() == before


@pytest.mark.slow
def test_a_restored_result_is_made_again_if_its_rule_now_has_other_inputs(walked):
    checkout, file = walked[0], "results/narrow/derailment/tested.parquet"
    folder, copy = checkout.path / "results/narrow", checkout.path / "narrow_copy"

    def tested(names):
        changes = ["--name", "narrow", "--set", f"derailment.tests={names}"]
        checkout.threadlab("reproduce", "sample", *changes, "--", file)
        return set(pd.read_parquet(checkout.path / file)["test"])

    tested("[wiki_thinned]")
    shutil.copytree(folder, copy)
    both = tested("[wiki_thinned, cmv_ad_hominem]")
    shutil.copytree(copy, folder, dirs_exist_ok=True)
    assert tested("[wiki_thinned, cmv_ad_hominem]") == both > {"wiki_thinned"}


@pytest.mark.slow
def test_a_failed_change_leaves_no_old_result_under_the_new_settings(walked, root):
    checkout, _ = walked
    rows = [(n // 4, "ab"[n % 2], f"Bus lane {n} is here.", n % 2) for n in range(48)]
    table = pd.DataFrame(rows, columns=["conversation_id", "speaker", "text", "important"])
    table.to_csv(checkout.path / "good.csv", index=False)
    table.drop(columns="important").to_csv(checkout.path / "bad.csv", index=False)
    for file in ("good.csv", "bad.csv"):
        entry = f"own.corpora.mine={{study: summarization, file: {file}}}"
        target = "results/failed/summarization/mine/predictions/lexrank.parquet"
        arguments = ["sample", "--name", "failed", "--set", entry, "--", target]
        checkout.threadlab("reproduce", *arguments, fails=file == "bad.csv")
    assert "are left out" in checkout.threadlab("compare", "failed", "failed", fails=True)


@pytest.mark.slow
def test_a_sweep_keeps_its_table_after_a_typo_and_remembers_its_target(walked):
    checkout, _ = walked
    checkout.threadlab("reproduce", "--name", "links", "--", "summarization/lexrnk", fails=True)
    assert (checkout.path / "results/links/sweep.csv").exists()
    assert checkout.planned("--name", "links") == set()


@pytest.mark.slow
def test_a_result_is_kept_while_its_receipt_holds_whatever_snakemake_thinks(walked):
    checkout, source = walked[0], walked[0].path / "src/threadlab/summarization/items.py"
    command = ["reproduce", "sample", "--", f"results/sample/{LEXRANK}"]
    shutil.rmtree(checkout.path / ".snakemake")
    printed = checkout.threadlab(*command)
    assert "4 only to confirm" in printed
    assert (printed.count("] kept"), printed.count("] done")) == (4, 0)
    assert "Nothing to be done" in checkout.threadlab(*command)
    original = source.read_text()
    source.write_text(f"{original}\nUNUSED = 1\n")
    try:  # The items come out as they were, so LexRank need not run again.
        printed = checkout.threadlab(*command)
    finally:
        source.write_text(original)
    assert "items-bc3] done" in printed
    assert "rankers-bc3-lexrank] kept" in printed
    assert "rankers-bc3-lexrank] done" in checkout.threadlab(*command, "-f")


@pytest.mark.slow
def test_touching_does_not_hide_an_edit_of_a_rule(walked):
    checkout, file = walked[0], "results/sample/summarization/tagger.parquet"
    rules = checkout.path / "workflow/rules/summarization.smk"
    snakemake(checkout, file)
    rules.write_text(
        rules.read_text().replace(
            "splits=splits", "splits=run.settings.splits --imports errors core.formulas"
        )
    )
    snakemake(checkout, "--touch", file)
    assert "dialogue_acts] done" in snakemake(checkout, file)


VALUES = st.recursive(
    st.none() | st.integers() | st.text("ab ,/{-_", max_size=5), lambda v: st.lists(v, max_size=2)
)


@given(st.lists(VALUES, min_size=2, max_size=4, unique_by=json.dumps))
def test_each_value_of_a_sweep_is_kept_whole_and_gets_a_safe_name_of_its_own(values):
    key, texts = parse_sweep("a.b=" + ",".join(map(json.dumps, values)))
    assert (key, list(map(yaml.safe_load, texts))) == ("a.b", values)
    names = member_names("run", texts)
    assert len({name.casefold() for name in names}) == len(values)
    assert all(re.fullmatch(r"run-[\w.-]+", name) for name in names)


def test_every_parameter_is_listed_with_its_default_and_meaning(capsys):
    assert not [key for key, _, meaning in described_parameters(load_settings()) if not meaning]
    assert main(["list", "parameters"]) == main(["list", "targets"]) == main(["list", "runs"]) == 0
    printed = capsys.readouterr().out
    assert re.search(rf"{KEY}: 0.1\n    \w+", printed)
    assert re.search(r"(?s)agreement/best .*\n  rankers .*no runs", printed)


def test_a_file_is_compared_with_the_accepted_run(root, capsys):
    where = [("experiment", "==", "main"), ("model", "in", ["lexrank", "longest", "lead"])]
    rows = pd.read_parquet(root / "reports/predictions/summarization.parquet", filters=where)
    rows = rows[rows["model"] != "lexrank"].replace({"model": {"longest": "lexrank"}})
    rows.to_parquet("mine.parquet")
    assert main(["compare", "mine.parquet"]) == 0
    printed = capsys.readouterr().out
    assert "5 identical" in printed
    assert re.search(r"lexrank +gun_control .* \+0\.\d+ \[\+.* different", printed)


def test_changed_verdicts_and_parameters_are_shown(root, capsys):
    for name in ("scores", "predictions/agreement"):
        shutil.copytree(root / "reports" / name, Path("theirs", name))
    where = [("experiment", "==", "main"), ("model", "==", "majority")]
    rows = pd.read_parquet(root / "reports/predictions/agreement.parquet", filters=where)
    rows.to_parquet("theirs/predictions/agreement.parquet")
    for name, old, new in (
        ("scores/agreement-verdicts.csv", ",reproduced,", ",contradicted,"),
        ("predictions/agreement/run.json", '"min_pairs": 5', '"min_pairs": 7'),
    ):
        Path("theirs", name).write_text(Path("theirs", name).read_text().replace(old, new, 1))
    assert main(["compare", "theirs"]) == 0
    printed = capsys.readouterr().out
    assert "A1: contradicted in theirs, reproduced in accepted" in printed
    assert (
        "parameters:\n  agreement.classifier.min_pairs: 7 in theirs, 5 in accepted\n\n" in printed
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "neither a run"), ("text.csv", "not a Parquet"), ("other.parquet", "no column")],
)
def test_what_cannot_be_compared_is_named(capsys, name, message):
    Path("text.csv").write_text("a,b")
    pd.DataFrame({"a": [1]}).to_parquet("other.parquet")
    assert main(["compare", name]) == 1
    assert message in capsys.readouterr().err
