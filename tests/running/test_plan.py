"""The jobs that Snakemake plans, without running them."""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import directives, jobs_behind, run_with

from threadlab.core.places import PACKAGE, WORKFLOW
from threadlab.core.source import source_files
from threadlab.corpora.entries import STUDIES
from threadlab.derailment.scoring import lists
from threadlab.running.dry_run import describe_all_jobs, jobs_in
from threadlab.running.execution import run_by_hand
from threadlab.running.jobs import Job, _lists
from threadlab.running.targets import Targets

USERS_ENTRIES = (
    *(f"own.corpora.my_{study}={{study: {study}, file: mine}}" for study in STUDIES),
    *(f"own.models.for_{study}={{study: {study}, file: mine}}" for study in STUDIES),
    *(f"{key}=mine" for key in ("liwc", "agreement.abcd", "summarization.vectors.glove")),
    "summarization.topics.guns=mine",
)
LOG = "--log results/sample/logs/study/rule.log"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").write_text("a user's file")


@cache
def dry_run(scale, assignments=()):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("mine").write_text("a user's file")
        Path("reports").symlink_to(WORKFLOW / "reports")  # So that there is a run to compare with.
        return describe_all_jobs(run_with(scale, assignments))


def planned(scale="cpu", assignments=()):
    jobs = jobs_in(dry_run(scale, assignments), run_with(scale, assignments))
    return {job.name: job for job in jobs}


def megabytes(directive):
    return int(re.search(r"mem_mb=(\d+)", directive["resources"])[1])


@pytest.mark.parametrize(("scale", "assignments"), [("sample", ()), ("paper", USERS_ENTRIES)])
def test_every_command_fits_its_function_and_reads_just_its_rules_inputs(scale, assignments):
    jobs, printed = planned(scale, assignments), directives(dry_run(scale, assignments))
    assert len(jobs) == len(printed) > 150
    made = set()
    for name, job in jobs.items():
        function = job.bind(job.outputs, Path("scratch"))
        inspect.signature(function.func).bind(**function.keywords)
        for call in job.call.within(job.run.folder).calls():
            call.bind()
        check, *inputs = printed[name]["input"].split(", ")
        assert (check, set(inputs)) == (".snakemake/threadlab/receipt_check", set(job.inputs)), name
        assert printed[name]["output"].split(", ") == [
            f"{p} (update)" for p in job.outputs.values()
        ]
        assert {path for path in inputs if not path.startswith("reports/")} <= made
        made.update(job.outputs.values())


def test_each_rule_checks_the_receipt_of_its_own_job():
    for file in (WORKFLOW / "workflow/rules").glob("[!c]*.smk"):
        for name, body in re.findall(
            r"(?ms)^(?:use rule \w+ as|rule) (\w+)(.*?)(?:\n\n\n|\Z)", file.read_text()
        ):
            [job] = set(re.findall(r'(?:check_receipt\("|<logs>/|<benchmarks>/)([^".]+)', body))
            assert job.partition("/")[2].partition("-")[0] == name


def test_snakemake_lists_every_rule_with_what_it_does():
    command = [sys.executable, "-m", "snakemake", "-s", WORKFLOW / "Snakefile", "--list-rules"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    targets = Targets(run_with("cpu"))
    assert set(re.findall(r"(?m)^(\w+)(?: \(|$)", printed)) == {*targets.named, *targets.rules}
    for name, description in (targets.named | targets.rules).items():
        assert f"{name} ({description}" in printed
    assert {job.rule for job in planned("paper", USERS_ENTRIES).values()} <= targets.rules.keys()


PATHS = st.lists(st.from_regex(r"results/[a-z_./-]{1,9}", fullmatch=True), max_size=3)


@given(st.dictionaries(st.from_regex(r"[a-z_.]{1,6}", fullmatch=True), PATHS))
def test_lists_of_files_come_back_from_the_words_that_snakemake_makes_of_them(named):
    assert _lists(" ".join(f"{n}={' '.join(paths)}" for n, paths in named.items()).split()) == named


def test_a_job_refuses_an_input_that_its_function_does_not_take():
    job = planned("sample")["derailment/forecaster-wiki_thinned-hierarchical_full"]
    [trial] = job.call.options["trials"]
    needs = {name.replace("pretrained", "pretraind"): v for name, v in trial["fit"].needs.items()}
    with pytest.raises(TypeError, match="hierarchical:fit does not take pretraind; it takes"):
        replace(trial["fit"], needs=needs).bind()
    command = f"corpora.sample.encoder:build {LOG} --input vocabulary=mine --output folder=made"
    with pytest.raises(TypeError, match="does not take vocabulary"):
        run_by_hand(Job(command.split(), job.run))
    assert not Path("made").exists()


def test_training_stands_alone_and_every_job_that_imports_torch_asks_for_a_gpu():
    neural, reporting = set(), (WORKFLOW / "workflow/rules/report.smk").read_text()
    for name, job in planned("paper").items():
        files = source_files(*job.modules)
        if f"rule {job.rule}:" not in reporting and not job.rule.startswith("collect"):
            packages = {file.relative_to(PACKAGE).parts[0] for file in files}
            assert len(packages & {*STUDIES}) <= 1
            assert not packages & {"registry", "evaluation", "reporting", "running"}, name
        if job.rule != "fit_vectors":  # word2vec uses the CPU.
            sources = (file.read_text() for file in files if file.suffix == ".py")
            assert job.options.gpu == any(re.search("(?m)^import torch", s) for s in sources), name
        neural |= {job.rule} if job.options.gpu else set()
    assert {"forecaster", "craft", "networks", "pretrain_structure", "fit_vectors"} <= neural


def test_scoring_and_reporting_know_no_study_by_name():
    for file in [*PACKAGE.glob("evaluation/*.*"), *PACKAGE.glob("reporting/*.py")]:
        assert not re.search(f"[\"'.]({'|'.join(STUDIES)})[\"'.]", file.read_text()), file


@pytest.mark.parametrize(
    ("job", "guarded"),
    [
        (
            "derailment/unlabelled_threads",
            "cga_wiki_thinned cga_validation cmv_ad_hominem my_derailment",
        ),
        ("derailment/craft_text", "cga_wiki_thinned cga_validation cmv_ad_hominem my_derailment"),
        (
            "summarization/forum_text",
            "argument_dialogues gun_control abortion bc3 guns my_summarization",
        ),
        ("agreement/latent_space", "awtp_pairs my_agreement"),
    ],
)
def test_whatever_is_pretrained_is_checked_against_every_test_corpus(job, guarded):
    read = planned("cpu", USERS_ENTRIES)[job].inputs
    assert {f"results/cpu/tables/{name}" for name in guarded.split()} <= set(read)


def test_the_agreement_scorer_leaves_out_the_discussions_of_the_forum_topics():
    job = planned()["summarization/agreement_scores-turns"]
    held_out = job.bind(job.outputs, Path("scratch")).keywords["held_out"]
    assert [file.parent.name for file in held_out] == ["gun_control", "abortion"]


@pytest.mark.parametrize("scale", ["cpu", "paper"])
def test_the_full_model_has_a_version_on_the_encoder_of_concatenation(scale):
    registry = run_with(scale).registry
    models = {m.name: m for m in registry.models(registry.corpora.in_paper("derailment")[0])}
    [name] = lists(registry.settings.derailment.model_dump())["matched"]
    ours, theirs = (models[n].fit.options["recipe"] for n in (name, "concatenation_prefixes"))
    assert ours.trainable_layers == theirs.trainable_layers
    assert dict(ours.encoder) | {"max_tokens": 0} == dict(theirs.encoder) | {"max_tokens": 0}


@pytest.mark.parametrize("study", STUDIES)
def test_a_users_corpus_gets_every_model_of_its_study_and_trains_none_elsewhere(study):
    jobs = planned("cpu", USERS_ENTRIES)
    report = jobs[f"report/own_report-my_{study}"]
    parts = [p for p in report.run.registry.parts if p.dataset.name == f"my_{study}"]
    reported = {m.name for p in parts for m in p.models if f"/{p.name}." in str(report.inputs)}
    # The tuned forecaster runs only on the data sets that the parameters name.
    assert {*report.run.registry.roles(study)} - reported <= {"hierarchical_full_tuned"}
    names = [job.name for job in jobs_behind(list(jobs.values()), report.outputs.values())]
    foreign = rf"{study}/.*-(bc3|cmv_|wiki_|iac(?!_tone)|create)"
    assert not [name for name in names if re.match(foreign, name)]


def users_job(file):
    """A job that reads a user's file. A job remembers its request, so each call makes a new one."""
    run = run_with("sample", [f"own.models.mine={{study: agreement, file: {file}}}"])
    return Job(f"agreement.models.user:fit {LOG} --setting predict=own.models.mine".split(), run)


def test_a_users_file_that_is_swapped_for_an_older_one_changes_the_job():
    Path("folder").mkdir()
    Path("folder/weights").write_text("new")
    before = users_job("folder").request
    os.utime("folder/weights", (0, 0))
    assert users_job("folder").request == before
    Path("folder/weights").write_text("older")
    os.utime("folder/weights", (0, 0))
    assert users_job("folder").request != before


def test_what_a_users_model_imports_is_part_of_its_job():
    Path("model.py").write_text("import helper, dateutil, not_installed, threadlab.text.tokens")
    Path("helper.py").write_text("A = 1")
    before = users_job("model.py").request
    assert {"dateutil", "textblob"} <= users_job("model.py").packages.keys()
    Path("unrelated.py").write_text("A = 1")
    assert users_job("model.py").request == before
    Path("helper.py").write_text("A = 22")
    assert users_job("model.py").request != before


def test_a_job_depends_on_the_versions_of_the_packages_that_it_uses():
    used = {name: job.packages.keys() for name, job in planned().items()}
    assert {"python", "scikit-learn", "numpy"} <= (svm := used["summarization/svm-bc3-svm"])
    assert "torch" in used["derailment/craft-wiki_thinned-craft"] - svm
    assert {"empath", "vaderSentiment"} <= used["summarization/sentence_features-bc3"]
    assert "typst" in used["agreement/paper"] - used["agreement/collect_agreement"]


def test_the_paper_scale_keeps_few_trained_encoders():
    kept, printed = 0, directives(dry_run("paper"))
    for name, job in planned("paper").items():
        if "models" in job.outputs and any("/encoders/" in path for path in job.inputs):
            kept += job.call.options["stored_seeds"]
            assert megabytes(printed[name]) >= 16000, name
    assert 0 < kept <= 18  # Half a gigabyte each.


def test_each_rule_asks_for_a_quarter_more_memory_than_it_was_measured_to_use(root):
    # The accepted run's record is written before these three rules run.
    peaks = [("score", 3050), ("compare", 3990), ("paper", 1330)]
    for record in root.glob("reports/predictions/*/run.json"):
        peaks += [
            (row["rule"], row["peak_mib"]) for row in json.loads(record.read_text())["compute"]
        ]
    asked, printed = {}, directives(dry_run("cpu"))
    for name, job in planned().items():
        asked[job.rule] = max(asked.get(job.rule, 0), megabytes(printed[name]))
    peaks = [(rule, peak) for rule, peak in peaks if rule in asked]
    assert len(peaks) > 45
    assert not [(rule, peak) for rule, peak in peaks if asked[rule] < 1.25 * peak]
