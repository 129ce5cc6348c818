from snakemake.utils import available_cpu_count

from threadlab.core.places import REPORTS, SHARED, WORKFLOW
from threadlab.running.rules import JOB, Run
from threadlab.registry.settings import PINNED, STUDIES

RUN = Run(config)
SETTINGS = RUN.settings
ENVIRONMENT = WORKFLOW / "environment.yml"
GPU = int(config.get("gpus", 1))  # What a rule that uses torch asks for.
THREADS = min(max(1, available_cpu_count() // 2), 8)  # Of a rule that encodes.

if workflow.is_main_process and not config.get("checked"):
    RUN.check_data()


wildcard_constraints:
    study="|".join(STUDIES),
    corpus=r"\w+",
    dataset=r"\w+",
    train=r"\w+",
    test=r"\w+",
    model=r"\w+",
    experiment=r"\w+",


include: "workflow/rules/paths.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/summarization.smk"
include: "workflow/rules/derailment.smk"
include: "workflow/rules/agreement.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/own.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.input,
        rules.own.input,
        models("all"),
        verdict("all"),
