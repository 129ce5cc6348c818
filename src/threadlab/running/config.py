"""What a run was asked for: by Snakemake's `config`, or by what the run remembers."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from threadlab.core.places import RESULTS
from threadlab.core.writing import write_whole
from threadlab.errors import ThreadlabError, did_you_mean
from threadlab.registry.parameters import SCALES
from threadlab.registry.settings import Settings

REBUILDS = ("reports", "accept")
"""The runs that build a report from stored predictions."""
RESERVED = (*SCALES, *REBUILDS, "shared", "accepted")
USERS_KEYS = ("scale", "name", "set", "gpus")
LAUNCHERS_KEYS = ("predictions", "launched", "parameters", "member_of")


@dataclass(frozen=True)
class Invocation:
    """How a run was last started. The file `settings.json` in its folder holds this."""

    name: str
    scale: str
    assignments: list[str]
    """The `KEY=VALUE` of each `--set`."""
    sweep: str | None = None
    """For a sweep, its `KEY=V1,V2`."""
    member_of: str | None = None
    """For one of the variations of a sweep, the sweep's name."""
    targets: list[str] = field(default_factory=list)
    """For a sweep, the targets that it was given."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """All its parameters, as they then were."""

    @property
    def command(self) -> str:
        """The command that starts this run."""
        words = ["./reproduce"] if self.scale == "cpu" else ["./reproduce", self.scale]
        words += [] if self.name == self.scale else ["--name", self.name]
        words += [word for assignment in self.assignments for word in ("--set", assignment)]
        words += ["--sweep", self.sweep] if self.sweep else []
        return shlex.join(words + (["--", *self.targets] if self.targets else []))

    @property
    def config(self) -> dict[str, str | None]:
        """The Snakemake `config` that names this run. A variation's settings follow from that."""
        return {"scale": self.scale, "name": None if self.name in SCALES else self.name}

    def remember(self) -> None:
        """Store this in the run's folder."""
        stored = {key: value for key, value in asdict(self).items() if key != "name"}
        write_whole(_file(self.name), f"{json.dumps(stored, indent=1)}\n".encode())


def _file(name: str) -> Path:
    return RESULTS / name / "settings.json"


def remembered(name: str) -> Invocation | None:
    """Return how the run of this name was last started, or None if there is no record of that."""
    try:
        return Invocation(name, **json.loads(_file(name).read_bytes()))
    except FileNotFoundError, NotADirectoryError:
        return None
    except ValueError, TypeError:
        raise ThreadlabError(
            f"{_file(name)} is damaged. Delete it, and give the run's settings again."
        ) from None


def run_names() -> list[str]:
    """Return the names of the runs in the working folder."""
    folders = (
        file.parent for kept in ("settings.json", "receipts") for file in RESULTS.glob(f"*/{kept}")
    )
    return sorted({folder.name for folder in folders}.difference([*REBUILDS, "shared"]))


def _assignments(key: str, value: Any) -> Iterator[str]:
    """Yield a `KEY=VALUE` for each parameter in a section of `config`.

    Snakemake reads every nested value of `--config` as text, so text is read as YAML again.
    """

    def as_yaml(leaf: Any) -> str:
        if isinstance(leaf, list):
            return f"[{', '.join(map(as_yaml, leaf))}]"
        plain = isinstance(leaf, str) and re.fullmatch(r"[\w./+-]+", leaf)
        return leaf if plain else json.dumps(leaf)

    if isinstance(value, Mapping) and value:
        for name, inner in value.items():
            yield from _assignments(f"{key}.{name}", inner)
    else:
        yield f"{key}={as_yaml(value)}"


def asked_for(config: Mapping[str, Any]) -> Invocation:
    """Return the scale, name and changed parameters that `config` asks for.

    Its keys are `scale`, `name`, `set` and the sections of `params.yaml`. A variation that is named
    without any change gets those that it had before.
    """
    known = [*USERS_KEYS, *Settings.model_fields]
    if unknown := sorted(map(str, config.keys() - {*known, *LAUNCHERS_KEYS})):
        raise ThreadlabError(
            f"Snakemake's config has the key {unknown[0]}, which the workflow does not know."
            f"{did_you_mean(unknown[0], known)} Its keys are {', '.join(known)}."
        )
    scale, given = config.get("scale"), config.get("set") or []
    if scale not in (None, *SCALES):
        raise ThreadlabError(f"The scales are {', '.join(SCALES)}, and not {scale}.")
    sections = (key for key in config if key in Settings.model_fields)
    assignments = [line for key in sections for line in _assignments(key, config[key])]
    assignments += [given] if isinstance(given, str) else map(str, given)
    if config.get("name") is None:
        if assignments:
            how = "--set needs --name RUN" if "launched" in config else "Add --config name=RUN"
            raise ThreadlabError(f"{how}, so that the default run stays as it is.")
        return Invocation(scale or "cpu", scale or "cpu", [])
    name = str(config["name"])
    if "predictions" in config:
        return Invocation(name, "cpu", [])
    if not re.fullmatch(r"\w[\w.-]*", name) or name.casefold() in RESERVED:
        raise ThreadlabError(
            f"--name takes letters, digits, _, - and ., and none of {', '.join(RESERVED)}."
        )
    if not (before := remembered(name)):
        if not assignments and (RESULTS / name / "receipts").exists():
            raise ThreadlabError(
                f"{RESULTS / name} does not record its settings, and the defaults would replace "
                "its results. Give its --set again, or delete that folder."
            )
        return Invocation(name, scale or "cpu", assignments, member_of=config.get("member_of"))
    if scale not in (None, before.scale):
        raise ThreadlabError(
            f"{name} is a run at the {before.scale} scale. Choose another name for the {scale} "
            f"scale, or delete {RESULTS / name}."
        )
    member_of = config.get("member_of", None if assignments else before.member_of)
    return Invocation(
        name,
        before.scale,
        assignments or before.assignments,
        before.sweep,
        member_of,
        before.targets,
    )
