"""The rules and targets of a run, as Python values. `workflow/rules/` hands them to Snakemake."""

from threadlab.running.rules import (
    agreement,
    beyond,
    data,
    derailment,
    models,
    report,
    summarization,
)
from threadlab.running.rules.plan import Plan
from threadlab.running.run import Run


def make_plan(run: Run) -> Plan:
    """Every rule and target of `run`."""
    plan = Plan(run)
    for stage in (data, summarization, derailment, agreement, beyond, models, report):
        stage.add_rules(plan, run)
    return plan
