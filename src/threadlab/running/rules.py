"""What the rule files share: the run that was asked for, and how a rule names its job."""

import json
import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from threadlab.core.digests import content_digest, signature, source_digest
from threadlab.core.places import REPORTS, RESULTS, SHARED, own_or_bundled
from threadlab.corpora.fetching.pins import CONVOKIT_NAMES, read_origins, read_pins, verify_pulled
from threadlab.errors import ThreadlabError
from threadlab.registry.settings import PINNED, load_settings

JOB = "{params.python:q} -m threadlab.running.job {params.call:q} {params.context:q} {log:q}"


class Run:
    """One run, from Snakemake's `config`: `scale`, and for a variation `name` and `set`.

    With `predictions`, nothing is trained: the report is built from that folder.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.scale: str = config.get("scale", "cpu")
        self.name: str = config.get("name") or self.scale
        self.assignments: list[str] = config.get("set", [])
        self.rebuilds: bool = "predictions" in config
        self.folder = (RESULTS / self.name).as_posix()
        self.report = f"{self.folder}/report"
        self.predictions: str = config.get("predictions", f"{self.report}/predictions")
        self.settings = load_settings(own_or_bundled("params.yaml"), self.scale, self.assignments)
        self.pins = read_pins(own_or_bundled("data.dvc"))

    @property
    def command(self) -> str:
        words = ["./reproduce", *[self.scale] * (self.scale != "cpu")]
        words += ["--name", self.name] * (self.name != self.scale)
        words += [word for assignment in self.assignments for word in ("--set", assignment)]
        return shlex.join(words)

    def log(self, job: str) -> str:
        return f"{self.folder}/logs/{job}.log"

    def benchmark(self, job: str) -> str:
        return f"{self.folder}/benchmarks/{job}.tsv"

    def tables(self, corpus: str) -> str:
        return f"{self.folder}/tables/{corpus}"

    def user_source(self, corpus: str) -> str | None:
        """The file or folder of a corpus that the user supplies."""
        own = {name: entry.file for name, entry in self.settings.own.corpora.items()}
        named = self.settings.summarization.topics | own | {"abcd": self.settings.agreement.abcd}
        return named.get(corpus)

    def data_digest(self, corpus: str) -> str:
        """What identifies a corpus. An official one has no pin until it has been downloaded."""
        if source := self.user_source(corpus):
            return content_digest(Path(source))[:32]
        if self.scale == "sample":
            return "model-written sample"
        if corpus in self.pins:
            return str(self.pins[corpus]["md5"])
        own = Path(f"{corpus}.dvc")
        return str(read_pins(own)[corpus]["md5"]) if own.exists() else "not pinned yet"

    def collect(self, study: str, corpora: list[str]) -> dict[str, Callable[..., str]]:
        """The `params` of the rule that ends a study's training."""
        own = getattr(self.settings, study)
        lexicon = {"liwc": self.settings.liwc} if study != "derailment" else {}
        beyond = self.settings.beyond.model_dump(include={"encoder", "stacking", study})
        shared: dict[str, Any] = {"scale": self.scale, "splits": self.settings.splits, **lexicon}
        if models := self.settings.own.models_of(study):
            shared["own_models"] = {name: self.settings.own.models[name].file for name in models}
        return self.job(
            "running.record:collect",
            study=study,
            parameters=shared | {study: own, "beyond": beyond},
            scale=self.scale,
            command=self.command,
            untracked={
                "data": lambda _: {corpus: self.data_digest(corpus) for corpus in corpora},
                "run": self.folder,
            },
        )

    def is_compared(self, study: str) -> bool:
        return self.scale != "sample" and (REPORTS / "scores" / f"{study}.csv").exists()

    def check_data(self) -> None:
        """Stop if a pulled corpus has been damaged since; forget one that has been deleted."""
        if self.scale == "sample" or self.rebuilds:
            return
        origins = read_origins()
        for corpus in [*PINNED, *CONVOKIT_NAMES]:
            folder, stamp = Path("data", corpus), SHARED / "pulled" / corpus
            if not folder.exists():
                stamp.unlink(missing_ok=True)
            elif corpus in origins:
                verify_pulled(folder, origins[corpus])
            elif stamp.exists() and content_digest(folder) not in stamp.read_text("utf-8"):
                raise ThreadlabError(
                    f"Corpus {corpus}: {folder} has changed since it was pinned. Delete it to go "
                    f"on with the pinned version, or delete {corpus}.dvc and results/ to pin this "
                    "one."
                )

    def job(
        self,
        function: str,
        *,
        also: Callable[[Any], list[str]] | None = None,
        untracked: Mapping[str, Any] | None = None,
        by_code: bool = True,
        watch: Callable[[Any], str | None] | None = None,
        **arguments: Any,
    ) -> dict[str, Callable[..., str]]:
        """A rule's `params`, for calling `module:function` in threadlab.

        The function gets `arguments`, and those of the rule's named inputs, outputs and wildcards
        that it asks for. A callable argument is a function of the wildcards. The job reruns when
        an argument changes, or the source that it imports, with the modules in `also`, or the
        user's file that `watch` names. `untracked` are arguments that
        rerun nothing.
        """

        def resolved(values: Mapping[str, Any], wildcards: Any) -> Any:
            return to_jsonable_python(
                {k: v(wildcards) if callable(v) else v for k, v in values.items()}
            )

        def call(wildcards: Any) -> str:
            modules = [function.partition(":")[0], *(also(wildcards) if also else [])]
            code = (
                source_digest(*(f"threadlab.{module}" for module in modules)) if by_code else None
            )
            named = {
                "function": function,
                "code": code,
                "watched": watch and signature(watch(wildcards)),
            }
            return json.dumps(named | {"arguments": resolved(arguments, wildcards)})

        # Snakemake does not track a parameter that is computed from the input or the output.
        def context(wildcards: Any, input: Any, output: Any, resources: Any) -> str:
            return json.dumps(
                {
                    "run": self.folder,
                    "base": (RESULTS / self.scale).as_posix(),
                    "wildcards": dict(wildcards.items()),
                    "inputs": {name: paths for name, paths in input.items() if paths},
                    "outputs": dict(output.items()),
                    "untracked": resolved(untracked or {}, wildcards),
                    "gpu": bool(resources.get("gpu")),
                }
            )

        return {"call": call, "context": context, "python": lambda wildcards, input: sys.executable}
