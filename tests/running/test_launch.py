import re
import shutil
from pathlib import Path

import pytest
import yaml

from threadlab.cli import main
from threadlab.core.digests import content_digest
from threadlab.errors import ThreadlabError
from threadlab.running import locks
from threadlab.running.hardware import claimed_gpu
from threadlab.running.receipts import (
    Receipt,
    find_result,
    job_key,
    jobs_behind,
    receipt_file,
    write_receipt,
)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--name x --set derailment.alhpa=1", r"alhpa: no such .* mean derailment.alpha\?"),
        ("--name x --set lexrank_threshold=0", "mean summarization.rankers.lexrank_threshold"),
        ("--name x --set derailmnet.alpha=0", "mean derailment.alpha"),
        ("-- summarization/lexrnak", "not a target. Did you mean summarization/lexrank"),
        ("-- agreement/lexrank", "Did you mean summarization/lexrank"),
        ("-- --config derailment={alpha:~0}", "takes only gpus=N"),
        ("-- --config=name=x", "takes only gpus=N"),
        ("--sweep derailment.alpha=0,0.1", "--sweep needs --name"),
        ("--name x --sweep derailment.alpha=0.1", "two or more values"),
        ("--name x --sweep derailment.alpha=0.1,2", "derailment.alpha: .*less than 1"),
        ("--name x --sweep a=1,2 --sweep b=1,2", "varies one parameter"),
        ("--name x --set derailment.alpha=2", "derailment.alpha: .*less than 1"),
        ("--name x --set derailment.alpha", "KEY=VALUE"),
        ("--name x --set liwc=absent.dic", "liwc names absent.dic, which does not exist"),
        ("--name x --set summarization.topics.bc3=a", "the name bc3 is taken"),
        ("--name x --set own.models.best={study:~agreement,file:~.}", "a built-in model has this"),
        ("--name x --set agreement.models.own=[sarcasm]", "a feature group is one of"),
        ("--name x --set beyond.agreement.guides=[iac_span]", "iac_span is not one of .*iac_spans"),
        ("--name x --set beyond.agreement.entailment.datasets=[a]", "datasets: a is not one of"),
        ("--set derailment.alpha=0", "--set needs --name"),
        ("--name cpu", "--name takes"),
        ("--name ../x", "--name takes"),
        ("sample -- --configfile x.yaml", "use --set"),
        ("paper", "needs a CUDA GPU"),
        ("reports", "no reports/predictions"),
    ],
)
def test_a_bad_request_stops_with_its_cause(capsys, arguments, message):
    assert main(["reproduce", *(word.replace("~", " ") for word in arguments.split())]) == 1
    assert re.search(message, capsys.readouterr().err)


def test_a_second_run_in_the_folder_is_refused():
    refused = pytest.raises(ThreadlabError, match="Another run")
    with locks.in_use(first=True), locks.in_use(), refused, locks.in_use(first=True):
        pass


def test_each_job_gets_a_device_of_its_own():
    with claimed_gpu(["0", "1"]) as first:
        with claimed_gpu(["0", "1"]) as second:
            assert (first, second) == ("0", "1")
        with claimed_gpu(["0", "1"]) as third, claimed_gpu([]) as none:
            assert (third, none) == ("1", "")


def test_slurm_jobs_do_not_wait_for_each_others_card_0(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    with claimed_gpu(["0"]) as device:
        assert device == "0"
        assert not Path("results/shared/locks").exists()


def receipt(key, inputs, output):
    made = {"out": [str(output), content_digest(output)]}
    return Receipt([], key, {}, dict.fromkeys(inputs, ""), made, {}, None, 0, 0, 0, {})


def test_a_job_that_no_longer_leads_to_the_predictions_is_not_counted(tmp_path):
    for job, read in (("vectors", []), ("model-0.5", ["vectors"]), ("dropped", ["vectors"])):
        (tmp_path / job).write_text("result")
        made = receipt("key", [str(tmp_path / name) for name in read], tmp_path / job)
        write_receipt(receipt_file(tmp_path, f"s/{job}"), made)
    assert set(jobs_behind([tmp_path / "model-0.5"], tmp_path)) == {"s/vectors", "s/model-0.5"}


def test_work_is_taken_over_only_if_its_inputs_and_outputs_are_unchanged():
    a, b, c = (Path("results", name) for name in "abc")
    first, same, other = (
        job_key({}, {f"{run}/input": digest}, run) for run, digest in ((a, "1"), (b, "1"), (c, "2"))
    )
    (made := Path("output")).write_text("result")
    write_receipt(receipt_file(a, "s/job"), receipt(first, [], made))
    assert not find_result("s/job", other, [a, b])
    assert find_result("s/job", same, [c, a])[0] == a
    made.write_text("tampered")
    assert not find_result("s/job", same, [c, a])


@pytest.mark.slow
def test_the_paper_scale_trains_encoders_on_the_official_corpora_one_job_per_gpu(checkout, root):
    jobs = checkout.planned("paper", targets=["derailment"])
    for corpus in ("cga_wiki", "cga_cmv"):
        assert f"shared/pull_official-{corpus}" in jobs
        assert f"derailment/pretrain_structure-{corpus}" in jobs
        assert f"derailment/forecaster-{corpus}-hierarchical_full" in jobs
    tuned = "results/paper/derailment/cga_wiki/predictions/hierarchical_full.parquet"
    assert not any("encode-" in job for job in checkout.planned("paper", targets=[tuned]))
    assert yaml.safe_load((root / "workflow/profiles/gpu/config.yaml").read_text())[
        "resources"
    ] == {"gpu": 1}


@pytest.mark.parametrize("gpus", [0, 1])
@pytest.mark.slow
def test_on_slurm_every_job_asks_for_memory_and_time_and_torch_jobs_for_a_gpu(checkout, gpus):
    options = ["-n", "--profile", "slurm", *["--config", "gpus=0"] * (not gpus)]
    printed = checkout.threadlab("reproduce", "paper", "--", *options)
    jobs = re.findall(
        r"(?m)^(?:local)?rule (\w+):\n(?: .*\n)*?    benchmark: .*\n(?: .*\n)*?    resources: (.*)",
        printed,
    )
    asked = {rule for rule, _ in jobs}
    assert len(asked) > 30
    assert all("mem_mb=" in resources and "runtime=" in resources for _, resources in jobs)
    neural = (
        "fit_vectors networks linking encode pretrain_structure pretrain_craft craft forecaster"
    )
    neural += " recurrent text_vectors tone_vectors entailment"
    assert asked >= {*neural.split(), "svm"}
    on_gpus = {rule for rule, resources in jobs if "gpu=1" in resources}
    assert on_gpus == set(neural.split() * gpus)


@pytest.mark.slow
def test_the_sample_fits_the_node_of_the_slurm_check(checkout, root):
    script = (root / "workflow/profiles/slurm/single_node.sh").read_text()
    printed = checkout.threadlab("reproduce", "sample", "--", "-nF", "--profile", "slurm")
    asked = [int(size) for size in re.findall(r"mem_mb=(\d+)", printed)]
    assert len(asked) > 200 and max(asked) <= int(re.search(r"RealMemory=(\d+)", script)[1])


@pytest.mark.slow
def test_with_no_remote_and_no_origin_the_run_names_the_ways_forward(checkout, server):
    changes = ["--set", f"data.files_url={server.data.files_url}"]
    printed = checkout.threadlab(
        "reproduce", "--name", "x", *changes, "--", "results/x/tables/bc3", fails=True
    )
    assert re.search(r"Corpus bc3: cannot download.*data\.remote.*sample", printed.splitlines()[-1])
    assert not (checkout.path / "data/bc3").exists()


def test_a_damaged_corpus_stops_any_later_run(checkout):
    (checkout.path / "data/bc3").mkdir(parents=True)
    (checkout.path / "data/bc3/corpus.xml").write_text("<root>")
    printed = checkout.threadlab("reproduce", "--", "-n", fails=True)
    assert re.fullmatch(
        r"threadlab: Corpus bc3: .*corpus\.xml is truncated.*Delete data/bc3.*\n", printed
    )


def test_an_official_corpus_that_has_changed_stops_any_later_run(capsys):
    for name in ("data/cga_cmv/corpus.zip", "results/shared/pulled/cga_cmv"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("another")
    assert main(["reproduce"]) == 1
    assert "data/cga_cmv has changed since it was pinned" in capsys.readouterr().err


@pytest.mark.slow
def test_an_unfinished_run_is_not_accepted(checkout):
    assert "unfinished or out of date" in checkout.threadlab("accept", fails=True)
    assert not (checkout.path / "reports").exists()


@pytest.mark.slow
def test_the_committed_numbers_are_rebuilt_from_the_committed_predictions(checkout, root):
    reports = shutil.copytree(root / "reports", checkout.path / "reports")
    shutil.rmtree(reports / "tables")
    for name in ("results.csv", "verdicts.csv", "claims.csv", "README.md"):
        (reports / name).unlink()
    checkout.threadlab("reproduce", "reports")
    for name in ("results.csv", "verdicts.csv", "claims.csv", "README.md", "tables", "scores"):
        assert content_digest(reports / name) == content_digest(root / "reports" / name), name

    scores = reports / "scores/summarization.csv"
    scores.write_text(re.sub(r"(lexrank,weighted_f1),[\d.]+", r"\1,0.999", scores.read_text()))
    before = content_digest(reports)
    assert re.search(
        r"lexrank.*0\.999.*differs", checkout.threadlab("reproduce", "reports", fails=True)
    )
    assert content_digest(reports) == before


@pytest.mark.slow
def test_a_tables_file_is_a_target(checkout):
    jobs = checkout.planned("sample", targets=["results/sample/report/tables/agreement/main.csv"])
    assert "agreement/paper" in jobs
    assert not any(job.startswith("derailment") for job in jobs)
