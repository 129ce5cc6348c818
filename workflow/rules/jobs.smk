"""A Snakemake rule for each rule of the plan. `threadlab.running.rules` says what they are."""

from snakemake.utils import available_cpu_count
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from threadlab.running.directives import CONDA_ENVIRONMENT, JOB, Directives

WITH_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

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
            CONDA_ENVIRONMENT
        shell:
            JOB

    workflow.get_rule(planned.name).docstring = planned.description
