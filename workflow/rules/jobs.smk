"""A Snakemake rule for each rule of the plan. `threadlab.running.rules` says what they are."""

from snakemake.utils import available_cpu_count
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from threadlab.core.places import WORKFLOW
from threadlab.running.directives import JOB, Directives

# Every job has the same environment. By default that is the one in which Snakemake runs. With
# `--sdm conda`, Snakemake activates the one that the user has made from environment.yml.
WITH_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
ENVIRONMENT = "threadlab" if WITH_CONDA else WORKFLOW / "environment.yml"

for planned in PLAN.rules.values():
    step = Directives(PLAN, planned, int(config.get("gpus", 1)), available_cpu_count(), WITH_CONDA)

    rule:
        name:
            planned.name
        input:
            step.inputs,
        output:
            step.outputs(directory),
        params:
            **step.params,
        wildcard_constraints:
            **step.constraints,
        priority: planned.priority
        localrule: planned.local
        threads: step.threads
        resources:
            **step.resources,
        log:
            step.log,
        benchmark:
            step.benchmark
        conda:
            ENVIRONMENT
        shell:
            JOB

    workflow.get_rule(planned.name).docstring = planned.description
