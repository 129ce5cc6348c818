"""`threadlab reproduce`: checking the request, running it, and saying what came of it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from threadlab.core.places import NOTES
from threadlab.core.terminal import printable
from threadlab.errors import ThreadlabError
from threadlab.running.config import Invocation, asked_for, remembered
from threadlab.running.hardware import gpu_fault, gpus
from threadlab.running.launch import is_dry, run_workflow, runs_elsewhere
from threadlab.running.locks import in_use
from threadlab.running.run import Run
from threadlab.running.states import file_states, recorded_jobs
from threadlab.running.targets import Targets


def _refuse_config(arguments: Sequence[str]) -> None:
    """Stop if Snakemake would be given settings that the launcher does not know of."""
    if any(argument.startswith("--configfile") for argument in arguments):
        raise ThreadlabError("--configfile would replace the scale and the name: use --set.")
    option = ""
    for word in arguments:
        if word.startswith("-"):
            option, _, word = word.partition("=")
        if option in ("--config", "-C") and "=" in word and not word.startswith("gpus="):
            raise ThreadlabError(
                f"After --, --config takes only gpus=N. For {word}, use --name RUN and --set."
            )


def _check_gpu(scale: str) -> None:
    """Stop if the scale needs a GPU and has none that works. Otherwise hide one that does not."""
    fault = gpu_fault() if gpus() else None
    if scale == "paper" and (fault or not gpus()):
        raise ThreadlabError(
            "The paper scale trains every layer of the encoder, which needs a CUDA GPU. "
            f"{fault or 'None was found.'} `./reproduce` runs every model family on a CPU; "
            "`./reproduce paper -- -n` shows what the paper scale would do."
        )
    if fault:
        print(f"{fault} This run uses the CPU.", file=sys.stderr)
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def _say_what_is_remembered(invocation: Invocation, given: list[str]) -> None:
    before = remembered(invocation.name)
    if before and before.assignments and not given:
        print(
            printable(f"{invocation.name} keeps its settings: {invocation.command}"),
            file=sys.stderr,
        )
    elif before and before.assignments != invocation.assignments:
        print(printable(f"These settings replace those of: {before.command}"), file=sys.stderr)


def _say_what_was_made(run: Run, arguments: Sequence[str]) -> None:
    if models := Targets(run).models_in(arguments):
        from threadlab.commands.compare import print_scores

        print_scores(run, models)
        return
    report = run.folder / "report"
    pages = {page.stem: page for page in report.glob("*.html")}
    pages |= {folder.name: folder for folder in report.glob("own/*/")}
    states = file_states(recorded_jobs(run, map(str, pages.values())))
    current = {
        name: page for name, page in sorted(pages.items()) if not states.get(str(page), True)
    }
    for name, page in current.items():
        if page.is_dir():
            print(f"The report on {name}: {page / 'report.html'}")
        elif name == "index" or "index" not in current:
            print(f"The report: {page}")
    if len(current) < len(pages):
        stale = ", ".join(sorted(pages.keys() - current.keys()))
        print(f"These pages in {report} are out of date: {stale}.", file=sys.stderr)


def reproduce(
    scale: str | None,
    name: str | None,
    assignments: list[str],
    sweeps: list[str],
    arguments: list[str],
) -> int:
    """Run the workflow, print its scores or where its report is, and return the exit status.

    `name` and the `KEY=VALUE` `assignments` make a variation, and one `KEY=V1,V2` in `sweeps` makes
    several. `arguments` are passed to Snakemake. Without a `scale`, a variation keeps its own.
    """
    if sweeps and not name:
        raise ThreadlabError("--sweep needs --name RUN, after which its variations are named.")
    if len(sweeps) > 1:
        raise ThreadlabError("A sweep varies one parameter. Fix the others with --set.")
    _refuse_config(arguments)
    config = {"scale": scale, "name": name, "set": assignments, "launched": True}
    invocation, runs = asked_for(config), not is_dry(arguments)
    if runs and not runs_elsewhere(arguments) and arguments != ["data"]:
        _check_gpu(invocation.scale)
    with in_use(first=runs):
        # A run that was killed leaves its configuration file behind.
        for left in NOTES.glob("config-*.json") if runs else ():
            left.unlink()
        _say_what_is_remembered(invocation, assignments)
        if sweeps or invocation.sweep:
            from threadlab.commands.sweep import run_sweep

            run_sweep(replace(invocation, sweep=sweeps[0]) if sweeps else invocation, arguments)
        else:
            run = run_workflow(
                config | {"scale": invocation.scale, "set": invocation.assignments}, arguments
            )
            if runs:
                _say_what_was_made(run, arguments)
    return 0
