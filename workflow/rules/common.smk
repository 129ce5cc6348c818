"""What the rules share: the wildcards' values, and functions that give inputs and resources."""

import re
import shlex
import sys

from snakemake.utils import available_cpu_count
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from threadlab.core.calls import Call
from threadlab.core.places import WORKFLOW
from threadlab.corpora.entries import STUDIES
from threadlab.learning import files
from threadlab.registry.encoders import encoder_files, encoders_in
from threadlab.running import arguments
from threadlab.running.hardware import encoding_threads
from threadlab.running.states import CHECK, is_settled, renew_check

SETTINGS, CORPORA, DATASETS = RUN.settings, RUN.corpora.entries, RUN.corpora.datasets
GPU = int(config.get("gpus", 1))  # What a job that uses torch asks for.
ENCODING_THREADS = encoding_threads(available_cpu_count(), workflow.is_main_process)

# By default, `python` in a command is the interpreter that runs Snakemake. With `--sdm conda`, it
# is that of the environment that the user has made from environment.yml.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    ENVIRONMENT, PYTHON = "threadlab", "python"
else:
    ENVIRONMENT, PYTHON = WORKFLOW / "environment.yml", shlex.quote(sys.executable)
shell.prefix(
    'set -euo pipefail; export THREADLAB_UNDER_SNAKEMAKE=1; python() {{ exec {PYTHON} "$@"; }}; '
)

if workflow.is_main_process:
    renew_check(RUN)
CHECKED = set()


def check_receipt(job):
    """An input that reruns a job whose receipt does not vouch for its result.

    That is how a change of parameters, code or packages, or an edited output, reaches Snakemake.
    The file `CHECK` is newer than every output, so it reruns a job unless it is marked `ancient`.
    """
    if job in CHECKED:
        raise WorkflowError(f"Two rules check the receipt {job}. Give each its own log's name.")
    CHECKED.add(job)
    return lambda wildcards: receipt_input(job.format(**wildcards))


def receipt_input(job):
    asked = workflow.dag_settings
    if asked.forceall or not workflow.is_main_process:
        return ancient(str(CHECK))
    triggers = {trigger.name for trigger in asked.rerun_triggers}
    records_are_kept = not workflow.touch and {"CODE", "INPUT", "PARAMS"} <= triggers
    return ancient(str(CHECK)) if is_settled(job, RUN, records_are_kept) else str(CHECK)


def one_of(names):
    """A wildcard constraint that allows only these names."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


wildcard_constraints:
    study=one_of(STUDIES),
    corpus=one_of(CORPORA),
    dataset=one_of([*DATASETS, files.UNLABELLED]),
    pool=r"[\w-]+",


def memory(megabytes):
    """The memory to ask for. The sample is for trying a cluster out, so it fits a small node."""
    return min(megabytes, 8000) if RUN.scale == "sample" else megabytes


# Files


def tables(corpora):
    """The folders with the validated tables of some corpora."""
    return [f"<results>/tables/{corpus}" for corpus in corpora]


def tables_of_dataset(wildcards):
    return tables([DATASETS[wildcards.dataset].corpus])


def tested(study, site=None):
    """The tables of the corpora whose text a study must not pretrain on."""
    return tables(RUN.corpora.guarded(study, site))


def predictions(parts):
    """The predictions of some training jobs."""
    return [f"<results>/{files.predictions(part.dataset, part.name)}" for part in parts]


def parts_in_paper(study):
    return RUN.registry.parts_on(*RUN.corpora.in_paper(study))


def main_parts(dataset):
    """The jobs on a data set that have a model of the main comparison."""
    parts = RUN.registry.parts_on(DATASETS[dataset])
    return [part for part in parts if any(model.experiment == "main" for model in part.models)]


def replicated_summaries(wildcards):
    """The predictions of the summarization study's own models and baselines, on one data set."""
    return predictions(
        part
        for part in main_parts(wildcards.dataset)
        if any(model.fit and model.role in ("trivial", "replicated") for model in part.models)
    )


def encoded_first(wildcards):
    """Vectors of much the same texts. A job that waits for them finds those texts in the cache."""
    dataset, view = wildcards.dataset, wildcards.view
    if view == "cut":
        return f"<results>/derailment/{dataset}/comments.safetensors"
    source = dataset in DATASETS and DATASETS[dataset].trained_on
    return f"<results>/derailment/{source}/{view}.safetensors" if source else []


def needed_by(options):
    """The files that the functions among some options read, as their entries name them."""
    return [f"<results>/{file}" for file in Call("", options).files() if isinstance(file, str)]


def raw_files(wildcards):
    """What must be there before a corpus is read: its sample, or the stamp of its download.

    The folder data/ is itself never an output, so that Snakemake cannot delete it.
    """
    corpus = CORPORA[wildcards.corpus]
    if corpus.file:
        return []
    if RUN.scale == "sample":
        return f"<results>/raw/{corpus.name}"
    return f"results/shared/pulled/{corpus.source}"


# Training jobs. A *part* is the models that one job trains on one data set. A model's entry names
# its rule and its part, the files that it reads and the resources that it needs.


def parts_of(rule):
    """A wildcard constraint that allows the parts whose entries name this rule."""
    return one_of(part.name for part in RUN.registry.parts if part.rule == rule)


def part_of(wildcards, name):
    return RUN.registry.part(wildcards.dataset, name or wildcards.part)


def model_inputs(name=None):
    """The inputs of a training job, whose part is a wildcard unless its `name` is given."""

    def inputs(wildcards):
        part = part_of(wildcards, name)
        job = f"{part.dataset.study}/{part.rule}-{wildcards.dataset}"
        own_items = f"<results>/{files.items(part.dataset)}"  # The rule names these itself.
        return {
            "receipt": receipt_input(job if name else f"{job}-{part.name}"),
            "needs": [file for file in needed_by(part.arguments) if file != own_items],
            "encoders": sorted({encoder_files(e) for m in part.models for e in m.encoders}),
        }

    return unpack(inputs)


def model_threads(name=None):
    return lambda wildcards: part_of(wildcards, name).resources.threads or ENCODING_THREADS


def model_resources(name=None):
    return {
        "mem_mb": lambda wildcards: memory(part_of(wildcards, name).resources.memory_mb),
        "runtime": lambda wildcards: part_of(wildcards, name).resources.minutes,
        "gpu": lambda wildcards: GPU if part_of(wildcards, name).resources.gpu else 0,
    }


def pretraining_resources(architecture):
    if architecture.trainable_layers:
        return {"mem_mb": memory(16000), "runtime": 600, "gpu": GPU}
    return {"mem_mb": 1500, "runtime": 20, "gpu": GPU}


def model_notes(study):
    """The files of notes that a study's training jobs write, each with its side table's name."""
    return {
        f"{RUN.folder}/{files.notes(part.dataset, part.name)}": model.side_table
        for part in parts_in_paper(study)
        for model in part.models
        if model.side_table
    }


def as_side_tables(notes):
    """The words of a command that hand each file of `notes` to its side table."""
    return [f"tables.{name}={file}" for file, name in notes.items()]


# Our own models


def pooled(study, pool):
    """The kind of text that one job encodes, and its data sets."""
    return RUN.registry.pools(study)[pool]


def pooled_tables(wildcards):
    texts, datasets = pooled(wildcards.study, wildcards.pool)
    return [f"<results>/{texts.table(dataset)}" for dataset in datasets]


def pooled_items_from_iac(wildcards):
    """The items of those data sets of a pool that are drawn from IAC's discussions."""
    _, datasets = pooled(wildcards.study, wildcards.pool)
    return [f"<results>/{files.items(d)}" for d in datasets if CORPORA[d.corpus].source == "iac"]


def other_tested_conversations(wildcards):
    """The tables of every derailment test corpus but the one that these rated comments are from."""
    source = CORPORA[wildcards.corpus].source
    return tables(name for name in RUN.corpora.guarded("derailment") if name != source)


def shipping_inputs(wildcards):
    """The items and the vectors of every data set that a study's shipped model learns from."""
    return needed_by(arguments.recipes(RUN, wildcards.study))


# Reports and targets


def exhibits(folder, kind, ending):
    """A folder of tables or figures, which Snakemake's own report shows too."""
    shown = {"category": "{study}", "subcategory": kind, "labels": {"name": "{name}"}}
    caption = str(WORKFLOW / "workflow/report/exhibit.rst")
    return report(directory(folder), caption, patterns=[f"{{name}}.{ending}"], **shown)


def quoted_texts(wildcards):
    """The corpus text that a paper quotes if asked to. A rebuilt paper, being public, never does."""
    quotes = SETTINGS.quotations and wildcards.study == "agreement" and not RUN.rebuilds
    return "<results>/agreement/mistake_texts.parquet" if quotes else []


OWN_REPORTS = [] if RUN.rebuilds else [f"<results>/report/own/{n}" for n in SETTINGS.own.corpora]
EXTENSIONS = [p for s in STUDIES for p in parts_in_paper(s) if p.models[0].role == "extension"]
REPORT = [
    *expand("<results>/report/{name}", name=["results.csv", "metrics", "index.html"]),
    *expand("<results>/report/{study}.pdf", study=STUDIES),
]


def products(target):
    """The pages that the target `all`, or that of a study, makes."""
    return [*REPORT, *OWN_REPORTS] if target == "all" else [f"<results>/report/{target}.pdf"]


def compared(target):
    """The studies of a target that have an accepted run to compare with."""
    return [study for study in STUDIES if target in (study, "all") and RUN.is_compared(study)]


def verification(target):
    return [f"<results>/comparison/{target}.txt"] if compared(target) else []
