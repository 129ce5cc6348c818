"""Whether each job of a run is up to date and, if it is not, why."""

from collections.abc import Iterable
from enum import Enum
from pathlib import Path

from threadlab.running.integrity import Integrity
from threadlab.running.receipts import request_digests
from threadlab.running.requests import request
from threadlab.running.rules.plan import Plan
from threadlab.running.steps import Step, maker_of, steps_behind


class Cause(Enum):
    """Why a job must run. Each value completes the words "because"."""

    FORCED = "you asked for it"
    MISSING = "the result has not been made yet"
    ALTERED = "the result was edited or deleted"
    PARAMETERS = "a parameter has changed"
    INPUTS = "an input changes"
    SUPPLIED = "a file that it was given has changed"
    CODE = "the code has changed"
    PACKAGES = "a package's version has changed"


PARTS = {
    "call": Cause.PARAMETERS,
    "supplied": Cause.SUPPLIED,
    "code": Cause.CODE,
    "packages": Cause.PACKAGES,
}
AS_IT_WAS = (None, Cause.SUPPLIED, Cause.CODE, Cause.PACKAGES)
"""The states of a result that is still what the run's parameters gave when it was made."""


def own_cause(plan: Plan, step: Step, integrity: Integrity) -> Cause | None:
    """Return why a job must run whatever becomes of its inputs, or None if it need not."""
    if not (receipt := integrity.receipt(step.name)):
        return Cause.MISSING
    asked = request_digests(request(plan, step.job), plan.run.folder)
    changed = [cause for part, cause in PARTS.items() if asked[part] != receipt.asked[part]]
    if Cause.PARAMETERS not in changed and integrity.altered(step.name, step.outputs.values()):
        # Snakemake deletes a job's outputs before it runs, so they are also missing if it was
        # asked for something new and failed. What was made from the old ones is then out of date.
        return Cause.INPUTS if changed else Cause.ALTERED
    return changed[0] if changed else None


def is_stale(plan: Plan, step: Step, integrity: Integrity) -> bool:
    """Return whether a job's outputs lack a receipt for today's request and today's inputs.

    Snakemake's own records cannot tell, since they do not come back with restored results.
    """

    def is_ours(path: str) -> bool:  # Any run may have made a shared file.
        return Path(path).is_relative_to(plan.run.folder)

    def was_remade(path: str, digest: str) -> bool:
        theirs = (maker := maker_of(plan, path)) and integrity.receipt(maker.name)
        return bool(theirs and theirs.made.get(path, digest) != digest)

    if not (receipt := integrity.receipt(step.name)):
        return bool(integrity.altered(step.name, step.outputs.values()))
    return any(map(is_ours, step.outputs.values())) and (
        own_cause(plan, step, integrity) is not None
        or any(is_ours(path) and was_remade(path, read) for path, read in receipt.inputs.items())
    )


def file_states(plan: Plan, paths: Iterable[str]) -> dict[str, Cause | None]:
    """Return the state of `paths`, and of all the run's files behind them. None is up to date."""
    folder, made = plan.run.folder, dict[str, str]()
    integrity, states = Integrity(folder), dict[str, Cause | None]()
    for step in steps_behind(plan, paths):
        if not all(Path(path).is_relative_to(folder) for path in step.outputs.values()):
            continue
        cause = own_cause(plan, step, integrity)
        if receipt := integrity.receipt(step.name):
            made |= receipt.made
            before = [states.get(path) for path in receipt.inputs]
            remade = any(made.get(path, read) != read for path, read in receipt.inputs.items())
            if cause in AS_IT_WAS and (remade or {Cause.PARAMETERS, Cause.INPUTS} & {*before}):
                cause = Cause.INPUTS
            cause = cause or next((state for state in before if state and state in AS_IT_WAS), None)
        states |= dict.fromkeys(step.outputs.values(), cause)
    return states
