"""The names that users can give as targets, and the files that each stands for.

Snakemake itself knows files, and rules without wildcards. We add `STUDY/MODEL`, any other rule for
all its jobs, and a single table or figure.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from threadlab.core.places import WORKFLOW
from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError, did_you_mean
from threadlab.learning import files
from threadlab.running.dry_run import all_jobs
from threadlab.running.run import Run

RULE = re.compile(r'^(?:use rule \w+ as|rule) (\w+)(?: with)?:\n +"""(.*?)(?:"""|\n)', re.MULTILINE)
# The words after one of these options may be the names of rules, but are not targets.
TAKE_NAMES = re.compile("-[RUOPd]|--(forcerun|until|omit-from|prioritize|allowed-rules|directory)")
# A word after one of these options, or before any, can only be a target.
FLAG = re.compile(r"|-[nfFpk]+|--dry-?run|--force(all)?")
# A study's tables, and its figures, are each one output of Snakemake's.
EXHIBIT = re.compile(r"(.*results/[^/]+/report/(?:tables|figures|own)/\w+)/[^/]*")


@cache
def rules_in(pattern: str) -> dict[str, str]:
    """Return the first line of each rule's docstring, in the workflow's files of a `pattern`."""
    return dict(RULE.findall("".join(f.read_text("utf-8") for f in sorted(WORKFLOW.glob(pattern)))))


class ModelTarget(NamedTuple):
    """A model's title, and the files of its predictions."""

    title: str
    files: list[str]


class Targets:
    """The targets of a run: the Snakefile's, one for each model, and one for each other rule."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.named, self.rules = rules_in("Snakefile"), rules_in("workflow/rules/*.smk")

    @cached_property
    def models(self) -> dict[str, ModelTarget]:
        """The target `STUDY/MODEL` of each model of the main comparisons."""
        found: dict[str, ModelTarget] = {}
        for part in self.run.registry.parts:
            for model in (model for model in part.models if model.experiment == "main"):
                name = f"{part.dataset.study}/{model.name}"
                target = found.setdefault(name, ModelTarget(model.title, []))
                target.files.append(
                    f"{self.run.folder}/{files.predictions(part.dataset, part.name)}"
                )
        return found

    @cached_property
    def _outputs_by_rule(self) -> dict[str, list[str]]:
        made: dict[str, list[str]] = defaultdict(list)
        for job in all_jobs(self.run, ["all", "models"]):
            made[job.rule] += job.outputs.values()
        return made

    def _unknown(self, word: str) -> ThreadlabError:
        known = [*self.named, *self.models, *self.rules]
        return ThreadlabError(
            f"{word} is not a target.{did_you_mean(word, known)} `threadlab list targets` has them."
        )

    def models_in(self, arguments: Sequence[str]) -> list[tuple[str, str]]:
        """Return the study and the name of each model that is a target among `arguments`."""
        named = dict.fromkeys(word.casefold().rstrip("/") for word in arguments)
        return [word.partition("/")[::2] for word in named if word in self.models]

    def _files(self, word: str, option: str) -> list[str] | None:
        """Return what Snakemake knows a target as, or None if a `word` after `option` is none."""
        name = word.casefold().rstrip("/")
        if name in self.models:
            return self.models[name].files
        if name.partition("/")[0] in STUDIES and "/" in name and "." not in name:
            raise self._unknown(word)
        if TAKE_NAMES.fullmatch(option) or word.startswith("-"):
            return None
        if name in self.named:
            return [name]
        if name in self.rules:
            if not (outputs := self._outputs_by_rule[name]):
                raise ThreadlabError(f"The rule {name} has no job in this run.")
            return outputs
        if found := EXHIBIT.fullmatch(word):
            return [found[1]]
        if not FLAG.fullmatch(option):
            return None
        if re.fullmatch(r"\w[\w-]*", word):
            raise self._unknown(word)
        return [word]

    def _read(self, arguments: Sequence[str]) -> Iterator[tuple[str, list[str] | None]]:
        option = ""
        for word in arguments:
            option = word if word.startswith("-") else option
            yield word, self._files(word, option)

    def among(self, arguments: Sequence[str]) -> list[str]:
        """Return those of Snakemake's `arguments` that are targets."""
        return [word for word, files in self._read(arguments) if files]

    def spelled_out(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the targets among `arguments` as Snakemake knows them, and all the other words."""
        read = list(self._read(arguments))
        targets = [file for _, files in read for file in files or []]
        return targets, [word for word, files in read if not files]


def restart_with_files(run: Run, folder: str) -> None:
    """If plain Snakemake was given a target that only we know, start it again with its files.

    A Snakefile cannot change its targets in any other way. `folder` is where Snakemake was started.
    """
    program, *arguments = sys.argv
    if "snakemake" in Path(program).parts[-2:]:
        targets, options = Targets(run).spelled_out(arguments)
        if not set(targets) <= set(arguments):
            command = [sys.executable, "-m", "snakemake", *(w for w in options if w != "--")]
            sys.exit(subprocess.call([*command, "--", *targets], cwd=folder))
