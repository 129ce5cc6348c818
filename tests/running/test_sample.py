"""The whole workflow, on the sample."""

import json
import os
import re
import shlex
import shutil
from contextlib import contextmanager

import pandas as pd
import pytest

from threadlab.core.digests import content_digest
from threadlab.corpora.entries import STUDIES
from threadlab.corpora.sample.writer import PHRASES, Writer

pytestmark = pytest.mark.slow

MODELS = {
    "summarization": "sumbasic klsum lexrank lexrank_tuned bilstm_features_coreference "
    "random lead longest majority svm_embeddings "
    "svm_features bilstm cnn_bilstm bilstm_features cnn_bilstm_features bilstm_glove "
    "svm_embeddings_glove selected improved",
    "derailment": "majority random length bag_of_words handcrafted craft concatenation "
    "hierarchical_base hierarchical_multi hierarchical_full hierarchical_full_tuned improved",
    "agreement": "majority random length none_rule none_rule_ngram ngram response structure "
    "accommodation structure_accommodation all best improved",
}


def test_the_sample_keeps_the_contracts(finished):
    report = finished.path / "results/sample/report"
    results, claims = pd.read_csv(report / "results.csv"), pd.read_csv(report / "claims.csv")
    assert " ".join(results) == "study experiment train test model metric value low high n scale"
    assert " ".join(claims) == "id study claim corpus scale fidelity published measured verdict"
    assert results[["value", "low", "high"]].stack().between(0, 1).all()
    assert claims.notna().all(axis=None)
    assert claims["id"].str.partition("/")[0].nunique() == 23
    verdicts = pd.read_csv(report / "verdicts.csv").set_index("id")
    assert len(verdicts) == 23
    assert list(verdicts.index[verdicts["estimate"].isna()]) == ["A4", "A5"]
    assert not verdicts["reason"].str.contains("not measured").any()
    for study, models in MODELS.items():
        main = results[(results["study"] == study) & (results["experiment"] == "main")]
        assert set(models.split()) <= set(main["model"])
    assert results.query("test == 'awtp' and model == 'structure'").empty
    assert not (finished.path / "data").exists()
    assert not (finished.path / "reports").exists()


@pytest.mark.parametrize("page", [*STUDIES, "index"])
def test_every_page_says_that_its_numbers_mean_nothing(finished, page):
    assert "numbers mean nothing" in (
        text := (finished.path / f"results/sample/report/{page}.html").read_text()
    )
    assert "We learned" not in text


def test_no_text_or_speaker_reaches_the_predictions_or_the_logs(finished):
    run = finished.path / "results/sample"
    stored = [
        pd.read_parquet(file).to_csv() for file in (run / "report/predictions").rglob("*.parquet")
    ]
    everything = "".join([*stored, *(file.read_text() for file in run.glob("logs/*/*.log"))])
    assert not re.search(
        rf"\b({'|'.join(PHRASES['speakers'])}|according to|turnip|for £)\b", everything, re.I
    )


def test_every_job_has_a_log_and_a_benchmark(finished):
    logs, benchmarks, receipts = (
        {(file.parent.name, file.stem) for file in finished.path.glob(f"results/sample/{kind}/*/*")}
        for kind in ("logs", "benchmarks", "receipts")
    )
    assert logs == benchmarks == receipts | {("shared", "sample_encoder")}
    assert len(logs) > 100


def test_a_second_run_does_nothing(finished):
    before = content_digest(finished.path / "results/sample")
    finished.threadlab("reproduce", "sample")  # An earlier test may have touched the source.
    assert "every result is current" in finished.threadlab("reproduce", "sample")
    assert "Nothing to be done" in finished.threadlab("reproduce", "sample", "--", "all")
    assert content_digest(finished.path / "results/sample") == before


@contextmanager
def edited(file, change):
    before = file.read_text()
    assert change(before) != before
    file.write_text(change(before))
    try:
        yield
    finally:
        file.write_text(before)


def rules(jobs):
    """The rules of `jobs`, less those that any change of a study's results must rerun."""
    names = {job.partition("-")[0] for job in jobs}
    return {name for name in names if not re.search(r"^report/|/(score|paper)$", name)}


def within(study, names):
    return {f"{study}/{name}" for name in [*names.split(), f"collect_{study}"]}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "lexrank_threshold: 0.1",
            "lexrank_threshold: 0.2",
            within("summarization", "rankers extracts"),
        ),
        ("prompt_types: 6", "prompt_types: 4", within("derailment", "forecast_baselines")),
        ("shares: [0.1, 0.5, 1]", "shares: [0.1, 1]", within("agreement", "learning_curves")),
        ("draws: 200", "draws: 100", set()),
    ],
)
def test_a_parameter_reruns_only_what_depends_on_it(finished, old, new, expected):
    with edited(finished.path / "params.yaml", lambda text: text.replace(old, new)):
        jobs = finished.planned("sample")
    assert rules(jobs) == expected
    assert "report/results" in jobs


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("summarization/rankers.py", within("summarization", "rankers extracts")),
        ("derailment/models/craft.py", within("derailment", "pretrain_craft craft")),
        ("agreement/experiments/sensitivity.py", within("agreement", "none_sensitivity")),
        ("agreement/claims.yaml", set()),
        ("evaluation/bootstrap.py", set()),
        ("derailment/paper/paper.typ", set()),
    ],
)
def test_a_source_file_reruns_only_what_depends_on_it(finished, source, expected):
    addition = "\nadded = 1\n" if source.endswith(".py") else "\n"
    change = {".yaml": lambda text: text.replace("claim: ", "claim: So ")}.get(source[-5:])
    with edited(finished.path / "src/threadlab" / source, change or (lambda text: text + addition)):
        jobs = finished.planned("sample")
    assert rules(jobs) == expected
    assert "report/front_page" in jobs


def test_a_comment_a_docstring_or_a_title_retrains_nothing(finished):
    source = finished.path / "src/threadlab"
    with (
        edited(
            source / "learning/loop.py", lambda text: text.replace('"""The', '# So.\n"""Our', 1)
        ),
        edited(source / "text/function_words.yaml", lambda text: f"# A remark.\n{text}"),
    ):
        assert finished.planned("sample") == set()
    with edited(source / "summarization/entries.py", lambda t: t.replace('"LexRank"', '"Other"')):
        assert rules(finished.planned("sample")) == set()


def test_a_new_version_number_reruns_only_what_prints_it(finished):
    file = finished.path / "src/threadlab/__init__.py"
    with edited(file, lambda text: text.replace('__version__ = "', '__version__ = "9')):
        jobs = finished.planned("sample")
    assert rules(jobs) == {f"{study}/collect_{study}" for study in STUDIES}  # They write run.json.


def variation(finished, name, target, *assignments):
    """Run a variation, and return what it printed."""
    before = content_digest(finished.path / "results/sample")
    changes = [word for own in assignments for word in ("--set", own)]
    printed = finished.threadlab("reproduce", "sample", "--name", name, *changes, "--", target)
    assert content_digest(finished.path / "results/sample") == before
    return printed


def test_a_users_topic_joins_ours_or_takes_the_place_of_its_namesake(finished):
    topics = []
    for topic in ("gun_control", "ferries"):
        writer = Writer(topic)
        rows = [
            (n // 8, "ab"[n // 2 % 2], writer.sentence("claim" if n % 3 else "aside"), n % 3 > 0)
            for n in range(96)
        ]
        table = pd.DataFrame(rows, columns=["Conversation ID", "Speaker", "Text", "Important"])
        table.to_csv(finished.path / f"my {topic}.csv", sep=";", index=False)
        topics.append(f"summarization.topics.{topic}=my {topic}.csv")
    variation(finished, "topics", "summarization", *topics)
    scores = finished.path / "results/topics/report/scores"
    assert pd.read_csv(scores / "summarization-verdicts.csv")["estimate"].notna().all()
    transfer = pd.read_csv(scores / "summarization.csv").query("experiment == 'transfer'")
    sizes = transfer.groupby("test")["n"].max()
    assert sizes[["gun_control", "ferries", "abortion"]].tolist() == [96, 96, 144]


def test_the_full_abcd_gets_its_columns_and_unchanged_jobs_are_taken_over(finished, raw):
    shutil.copytree(raw("abcd"), finished.path / "my abcd")
    printed = variation(finished, "full", "agreement", "agreement.abcd=my abcd")
    assert "[agreement/pair_features-iac] the same as in results/sample" in printed
    assert "[agreement/pair_features-abcd] done" in printed
    report = finished.path / "results/full/report"
    assert {"abcd → abcd", "abcd → iac"} <= set(pd.read_csv(report / "tables/agreement/main.csv"))
    verdicts = pd.read_csv(report / "scores/agreement-verdicts.csv").set_index("id")
    assert verdicts["verdict"]["A4"] != "not testable"
    assert verdicts["corpora"]["A1"] == "abcd, iac"


def test_the_official_corpora_can_be_switched_on(finished):
    variation(finished, "official", "derailment", "derailment.tests=[cga_cmv]")
    claims = pd.read_csv(finished.path / "results/official/report/scores/derailment-claims.csv")
    tested = claims.dropna(subset="estimate")
    assert list(tested["id"]) == [f"D{n}/cga_cmv" for n in (1, 2, 3, 4, 6, 7)]


def test_the_walk_through_for_a_corpus_and_a_model_of_ones_own(finished, root):
    writer, stances = Writer("mine"), ["agree", "disagree", "none"]
    rows = [
        (
            n // 8,
            writer.sentence(stances[n % 3]),
            stances[n % 3] * bool(n % 8),
        )
        for n in range(160)
    ]
    table = pd.DataFrame(rows, columns=["Conversation ID", "Text", "Label"])
    table.to_csv(finished.path / "mine.csv", sep=";", index=False)
    shutil.copytree(root / "examples", finished.path / "examples")
    manual = (root / "docs/your-own.md").read_text()
    assert (
        re.findall(r"(?s)```python\n(.*?)```", manual)[0]
        in (root / "examples/bayes.py").read_text()
    )
    first, second = (
        finished.threadlab("reproduce", "sample", *shlex.split(command.replace("\\\n", ""))[1:])
        for command in re.findall(r"(?s)```sh\n(.*?)```", manual)
    )
    assert "iac" not in first
    assert "grid-forum-main" not in second
    made = [
        finished.path / "results/mine" / own for own in re.findall(r"\| `(\w+/\S+)` \|", manual)
    ]
    assert "bayes" in made[0].read_text()
    scores = pd.read_csv(made[0].parent / "scores.csv").query("metric == 'macro_f1'")
    scores = scores.set_index("model")
    assert set(scores.index) == {*MODELS["agreement"].split(), "bayes"}
    assert set(scores["n"]) == {140}
    assert scores["low"]["bayes"] > scores["high"]["majority"]
    compared = pd.read_csv(finished.path / "results/mine/report/tables/agreement/challengers.csv")
    assert {"best", "improved", "majority"} <= set(
        compared.query("Corpus == 'iac_spans'")["Against"]
    )
    labelled = finished.threadlab("agreement", "mine.csv", "--model", made[1], "--format", "jsonl")
    assert labelled.count('"label"') == 140


def test_snakemakes_own_report_has_the_exhibits_with_their_captions(finished):
    finished.threadlab("reproduce", "sample", "--", "--report", "own.html")
    page = (finished.path / "own.html").read_text()
    assert "pretrain_structure" in page
    tables = finished.path / "results/sample/report/tables/derailment"
    captions = json.loads((tables / "captions.json").read_text())
    for name, file in (("main", "main.csv"), ("comparison", "comparison.svg")):
        assert file in page
        assert re.match(r"[\w ]+", captions[name])[0] in page


def test_an_edited_emptied_or_deleted_result_is_made_again(finished):
    run = finished.path / "results/sample"
    finished.threadlab("reproduce", "sample")  # So that the launcher has noted it as finished.
    before = (run / "report/results.csv").read_bytes()
    file = run / "summarization/bc3/predictions/rankers.parquet"
    rows, times = pd.read_parquet(file), file.stat()
    rows.assign(prediction=rows["label"]).to_parquet(file)
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    (run / "report/agreement.pdf").write_bytes(b"")
    (run / "derailment/tested.parquet").unlink()
    assert "out of date" in finished.threadlab("list", "runs")
    printed = finished.threadlab("reproduce", "sample")
    assert "3 because the result was edited or deleted" in printed
    assert (run / "report/results.csv").read_bytes() == before
    assert (run / "report/agreement.pdf").read_bytes().startswith(b"%PDF")
    assert (run / "derailment/tested.parquet").exists()
    assert finished.planned("sample") == set()
    assert re.search(r"sample +finished", finished.threadlab("list", "runs"))
