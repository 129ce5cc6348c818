"""The planned jobs, without running them."""

import inspect
import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from in_process import bound

from threadlab.core.calls import Call
from threadlab.core.places import PACKAGE
from threadlab.core.source import source_files
from threadlab.corpora.entries import STUDIES
from threadlab.derailment.scoring import lists
from threadlab.registry.parameters import load_settings
from threadlab.running import job as runner
from threadlab.running.requests import context, request
from threadlab.running.rules import make_plan
from threadlab.running.rules.plan import Job
from threadlab.running.run import Run
from threadlab.running.steps import steps_behind

USERS_ENTRIES = [
    *(f"own.corpora.my_{study}={{study: {study}, file: mine}}" for study in STUDIES),
    *(f"own.models.for_{study}={{study: {study}, file: mine}}" for study in STUDIES),
    *(f"{key}=mine" for key in ("liwc", "agreement.abcd", "summarization.vectors.glove")),
    "summarization.topics.guns=mine",
]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").write_text("a user's file")


def planned(scale="cpu", assignments=(), target="all"):
    plan = make_plan(Run({"scale": scale}, load_settings(scale, assignments)))
    return plan, {name: rest for name, _, *rest in steps_behind(plan, plan.targets[target].files)}


@pytest.mark.parametrize(("scale", "assignments"), [("sample", []), ("paper", USERS_ENTRIES)])
def test_every_call_fits_its_function_and_every_input_has_a_maker(scale, assignments):
    plan, jobs = planned(scale, assignments)
    made = {path for _, outputs in jobs.values() for path in outputs.values()}
    assert len(jobs) > 150
    for job, outputs in jobs.values():
        function = bound(plan, job, outputs, Path("scratch"))
        inspect.signature(function.func).bind(**function.keywords)
        for call in job.call.within(plan.run.folder).calls():
            call.bind()
        assert set(plan.inputs(job)) <= made | {"mine"}


def test_a_job_refuses_an_input_that_its_function_does_not_take():
    plan, jobs = planned("sample")
    job, _ = jobs["derailment/forecaster-wiki_thinned-hierarchical_full"]
    [trial] = job.call.options["trials"]
    needs = {name.replace("pretrained", "pretraind"): v for name, v in trial["fit"].needs.items()}
    with pytest.raises(TypeError, match="hierarchical:fit does not take pretraind; it takes"):
        replace(trial["fit"], needs=needs).bind()

    job = Job(Call("corpora.sample.encoder:build", needs={"vocabulary": Path("mine")}))
    described = context(plan, job, {"folder": "results/sample/encoder"}, False)
    with pytest.raises(TypeError, match="does not take vocabulary"):
        runner.run("data/encoder", request(plan, job), described)
    assert not Path("results/sample/encoder").exists()


def test_training_stands_alone_and_every_job_that_imports_torch_asks_for_a_gpu():
    plan, jobs = planned("paper")
    neural = set()
    for name, (job, _) in jobs.items():
        files = source_files(*request(plan, job)["modules"])
        rule = name.partition("/")[2].partition("-")[0]
        if plan.rules[rule].stage != "report" and not rule.startswith("collect"):
            packages = {file.relative_to(PACKAGE).parts[0] for file in files}
            assert len(packages & {*STUDIES, "registry", "evaluation", "reporting", "running"}) <= 1
            assert not packages & {"registry", "evaluation"}, name
        if rule not in ("rule_graph", "fit_vectors"):  # The first plans; word2vec uses the CPU.
            sources = (file.read_text() for file in files if file.suffix == ".py")
            assert job.resources.gpu == any(re.search("(?m)^import torch", s) for s in sources), (
                name
            )
        neural |= {rule} if job.resources.gpu else set()
    assert {"forecaster", "craft", "networks", "pretrain_structure", "fit_vectors"} <= neural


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
    plan, jobs = planned("cpu", USERS_ENTRIES)
    assert {f"results/cpu/tables/{name}" for name in guarded.split()} <= set(
        plan.inputs(jobs[job][0])
    )


def test_the_agreement_scorer_leaves_out_the_discussions_of_the_forum_topics():
    job = planned("cpu")[1]["summarization/agreement_scores-turns"][0]
    assert [file.split("/")[1] for file in job.call.needs["held_out"]] == [
        "gun_control",
        "abortion",
    ]


@pytest.mark.parametrize("scale", ["cpu", "paper"])
def test_the_full_model_has_a_version_on_the_encoder_of_concatenation(scale):
    registry = planned(scale)[0].run.registry
    models = {m.name: m for m in registry.models(registry.corpora.in_paper("derailment")[0])}
    [name] = lists(registry.settings.derailment.model_dump())["matched"]
    ours, theirs = (models[n].fit.options["recipe"] for n in (name, "concatenation_prefixes"))
    assert ours.trainable_layers == theirs.trainable_layers
    assert dict(ours.encoder) | {"max_tokens": 0} == dict(theirs.encoder) | {"max_tokens": 0}


@pytest.mark.parametrize("study", STUDIES)
def test_a_users_corpus_gets_every_model_of_its_study_and_trains_none_elsewhere(study):
    entries = [entry for entry in USERS_ENTRIES if f"_{study}=" in entry]
    plan, jobs = planned("cpu", entries, "own")
    [report] = (job for name, (job, _) in jobs.items() if "own_report" in name)
    parts = [p for p in plan.run.registry.parts if p.dataset.name == f"my_{study}"]
    reported = {m.name for p in parts for m in p.models if f"/{p.name}." in str(report.call.needs)}
    # The tuned forecaster runs only on the data sets that the parameters name.
    assert {*plan.run.registry.roles(study)} - reported <= {"hierarchical_full_tuned"}
    assert not [
        name for name in jobs if re.match(rf"{study}/.*-(bc3|cmv_|wiki_|iac(?!_tone)|create)", name)
    ]


def test_a_users_file_that_is_swapped_for_an_older_one_changes_the_job():
    Path("folder").mkdir()
    Path("folder/weights").write_text("new")
    plan, job = (
        planned("sample")[0],
        Job(Call("encoders.hub:fetch", needs={"name": Path("folder")})),
    )
    before = request(plan, job)
    assert request(plan, job) == before
    Path("folder/weights").write_text("old")
    os.utime("folder/weights", (0, 0))
    assert request(plan, job) != before


def test_a_file_beside_a_users_model_is_part_of_its_job():
    Path("model.py").write_text("import helper")
    Path("helper.py").write_text("A = 1")
    plan = planned("sample")[0]
    job = Job(Call("agreement.models.user:fit", needs={"predict": Path("model.py")}))
    before = request(plan, job)
    Path("unrelated.py").write_text("A = 1")
    assert request(plan, job) == before
    Path("helper.py").write_text("A = 22")
    assert request(plan, job) != before


def test_a_job_depends_on_the_versions_of_the_packages_that_it_uses():
    plan, jobs = planned()
    used = {name: request(plan, job)["packages"].keys() for name, (job, _) in jobs.items()}
    assert {"python", "scikit-learn", "numpy"} <= used["summarization/svm-bc3"]
    assert "torch" in used["derailment/craft-wiki_thinned"] - used["summarization/svm-bc3"]
    assert {"empath", "vaderSentiment"} <= used["summarization/sentence_features-bc3"]
    assert "typst" in used["agreement/paper"] - used["agreement/collect_agreement"]


def test_the_paper_scale_keeps_few_trained_encoders():
    kept = 0
    for name, (job, outputs) in planned("paper")[1].items():
        if "models" in outputs and job.encoders:
            seeds = max(trial["seeds"] for trial in job.call.options["trials"])
            kept += job.call.options.get("stored_seeds", seeds)
            assert job.resources.memory_mb >= 16000, name
    assert 0 < kept <= 18  # Half a gigabyte each.


def test_each_rule_asks_for_a_quarter_more_memory_than_it_was_measured_to_use(root, monkeypatch):
    monkeypatch.chdir(root)  # Only there is an accepted run to compare with.
    # The accepted run's record is written before these three rules run.
    peaks = [("score", 3050), ("compare", 3990), ("paper", 1330)]
    for record in root.glob("reports/predictions/*/run.json"):
        peaks += [
            (row["rule"], row["peak_mib"]) for row in json.loads(record.read_text())["compute"]
        ]
    plan, asked = planned()[0], {}
    for _, rule, job, _ in steps_behind(plan, plan.targets["all"].files):
        asked[rule.name] = max(asked.get(rule.name, 0), job.resources.memory_mb)
    assert len(peaks) > 30
    assert not [(rule, peak) for rule, peak in peaks if asked[rule] < 1.25 * peak]
