"""The names that users can give after `--`, and the files that each stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError, did_you_mean
from threadlab.learning import files
from threadlab.running.rules.plan import Plan, Target
from threadlab.running.steps import steps_behind

# The words after one of these options name rules, and are not targets.
TAKE_RULES = "-R --forcerun -U --until -O --omit-from -P --prioritize --allowed-rules".split()
# A word after one of these options, or before any, can only be a target.
FLAG = re.compile(r"|-[nfFpk]+|--dry-?run|--force(all)?")
# A study's tables, and its figures, are each one output of Snakemake's.
EXHIBIT = re.compile(r"(.*results/[^/]+/report/(?:tables|figures|own)/\w+)/[^/]*")


class Targets:
    """The targets of a plan: its named ones, one for each model, and one for each rule."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    @cached_property
    def models(self) -> dict[str, Target]:
        """The target `STUDY/MODEL` of each model of the main comparisons."""
        found: dict[str, Target] = {}
        for part in self.plan.run.registry.parts:
            for model in (model for model in part.models if model.experiment == "main"):
                name = f"{part.dataset.study}/{model.name}"
                target = found.setdefault(name, Target(name, model.title, []))
                target.files.append(self.plan.locate(files.predictions(part.dataset, part.name)))
        return found

    @cached_property
    def rules(self) -> dict[str, Target]:
        """For each rule, the target that stands for all its jobs in a whole run."""
        made: dict[str, list[str]] = defaultdict(list)
        for step in steps_behind(self.plan, self.plan.targets["all"].files):
            made[step.rule.name] += step.outputs.values()
        rules = self.plan.rules.items()
        return {name: Target(name, r.description, made[name]) for name, r in rules if name in made}

    def suggestion(self, word: str) -> str:
        """Return a message for a `word` that is no target."""
        known = [*self.plan.targets, *self.models, *self.plan.rules]
        return (
            f"{word} is not a target.{did_you_mean(word, known)} `threadlab list targets` has them."
        )

    def models_in(self, arguments: Sequence[str]) -> list[tuple[str, str]]:
        """Return the study and the name of each model that is a target among `arguments`."""
        named = dict.fromkeys(word.casefold().rstrip("/") for word in arguments)
        return [word.partition("/")[::2] for word in named if word in self.models]

    def _files(self, word: str, option: str) -> list[str] | None:
        """Return what Snakemake knows a target as, or None if a `word` after `option` is none."""
        name, plan = word.casefold().rstrip("/"), self.plan
        if name in self.models:
            return self.models[name].files
        if name.partition("/")[0] in STUDIES and "/" in name and "." not in name:
            raise ThreadlabError(self.suggestion(word))
        if option in TAKE_RULES or word.startswith("-"):
            return None
        if name in plan.targets:
            return [name]
        if name in plan.rules:
            return self.rules[name].files if name in self.rules else [name]
        if found := EXHIBIT.fullmatch(word):
            return [found[1]]
        if not FLAG.fullmatch(option):
            return None
        if re.fullmatch(r"\w[\w-]*", word):
            raise ThreadlabError(self.suggestion(word))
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
