"""threadlab's workflow. Its rules follow from the entries of models and corpora."""

from snakemake.utils import min_version

from threadlab.running.rules import make_plan
from threadlab.running.run import Run

min_version("9.20")

RUN = Run(config)
PLAN = make_plan(RUN)

if workflow.is_main_process and not config.get("checked"):
    RUN.check_data()


include: "workflow/rules/jobs.smk"


# A rule for each target, such as `agreement`.
for target in PLAN.targets.values():

    rule:
        name:
            target.name
        default_target: target.name == "all"
        input:
            target.files,

    workflow.get_rule(target.name).docstring = target.description
