"""Reading the parameters: the defaults, the working folder's file, a scale, and `--set`."""

import json
import logging
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from threadlab.core.calls import map_leaves
from threadlab.core.places import WORKFLOW
from threadlab.corpora.catalogue import pinned_datasets
from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError, did_you_mean
from threadlab.registry.encoders import can_tune, with_recorded_revisions, without_inheritance
from threadlab.registry.settings import Settings

DEFAULTS = WORKFLOW / "params.yaml"
LOCAL = Path("params.yaml")
SCALES = ("cpu", "sample", "paper")

RETIRED: dict[str, str | None] = {
    f"beyond.{study}.{key}": None for study in STUDIES for key in ("targets", "exported")
}
"""Each key that a release had and this one has not, with the key that took its place, if any."""

NEWER_KEYS = {"seed_factors", "quotations"}  # A whole file from an earlier release lacks these.
LARGEST_ALPHA = 0.9

NAMED_LISTS = (
    "agreement.models",
    *(f"beyond.{study}.{key}" for study in STUDIES for key in ("candidates", "recipes")),
)
"""The sections whose keys are names that users choose. Setting one of those to null removes it."""

log = logging.getLogger("threadlab")

Tree = dict[str, Any]


def load_settings(
    scale: str = "cpu", assignments: Iterable[str] = (), file: Path = LOCAL
) -> Settings:
    """Read and validate the settings of a run.

    `file`, if it exists, is laid over the defaults, so it need only hold what differs from them.
    Then come the overrides of the `scale`, and last each `dotted.key=value` of `assignments`.
    """
    tree = _parse(DEFAULTS.read_bytes(), str(DEFAULTS))
    if file.exists() and not file.samefile(DEFAULTS):
        tree = _laid_over(tree, _parse(file.read_bytes(), str(file)) or {}, str(file))
    scales = tree.pop("scales", None)
    if not isinstance(scales, dict) or scale not in scales:
        raise ThreadlabError(f"{file} does not define scales.{scale}.")
    if not isinstance(scales[scale] or {}, dict):
        raise ThreadlabError(f"{file}: scales.{scale} must hold parameters.")
    overrides = scales.get(scale) or {}
    tree = scaled = without_inheritance(tree, _merged(tree, overrides), overrides)
    assigned: Tree = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ThreadlabError(f"--set takes KEY=VALUE, not {assignment!r}.")
        change = _migrated(_nested(key.strip(), _parse(text.encode(), f"--set {key}")), "--set")
        tree, assigned = _merged(tree, change), _merged(assigned, change)
    tree = with_recorded_revisions(without_inheritance(scaled, tree, assigned))
    settings = _validated(_with_nulls_resolved(tree))
    if settings.derailment.tuned.tests and not can_tune(settings.derailment.hierarchical.encoder):
        untuned = _merged(tree, _nested("derailment.tuned.tests", []))
        settings = _validated(_with_nulls_resolved(untuned))
    for key, path in settings.user_files().items():
        if not Path(path).exists():
            raise ThreadlabError(f"{key} names {path}, which does not exist.")
    return settings


def recorded_settings(tree: Tree, source: str) -> Settings:
    """Return the settings that a run has recorded. A key that is newer than it has its default."""
    defaults = load_settings(file=DEFAULTS).model_dump(mode="json")
    for key in NAMED_LISTS:
        defaults = _without(defaults, key) if _lookup(tree, key) else defaults
    return _validated(_merged(defaults, _migrated(tree, source)))


def flattened(tree: Tree, prefix: str = "") -> Tree:
    """Return the values in nested sections by their dotted keys."""
    flat: Tree = {}
    for key, value in tree.items():
        nested = isinstance(value, dict) and value
        flat |= flattened(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def _differences(defaults: Tree, local: Tree) -> tuple[str, ...]:
    """Word each value of a whole `local` file that is not today's, and each named list it lacks."""
    ours, theirs = flattened(defaults), flattened(local)
    dropped = (key for key in ours if key.rpartition(".")[0] in NAMED_LISTS and key not in theirs)
    return (
        *(
            f"  {key}: {json.dumps(value, default=str)}, where the default is "
            f"{json.dumps(ours[key])}"
            for key, value in theirs.items()
            if key in ours and value != ours[key]
        ),
        *(f"  {key}: left out" for key in dropped if _lookup(local, key.rpartition(".")[0])),
    )


@cache  # One command loads the parameters several times.
def _remark_on_differences(source: str, differences: tuple[str, ...]) -> None:
    if differences:
        log.warning(
            f"{source} is a whole copy of the parameters, so it overrides every default. These "
            "values differ from today's; delete any that you did not choose yourself:\n"
            + "\n".join(differences)
        )


def _laid_over(defaults: Tree, local: Any, source: str) -> Tree:
    if not isinstance(local, dict):
        raise ThreadlabError(f"{source} must hold parameters, such as `splits: {{folds: 10}}`.")
    if defaults.keys() - NEWER_KEYS <= local.keys():
        _remark_on_differences(source, _differences(defaults, local))
        # If a whole copy of the file leaves out a named model or candidate, that is deliberate.
        for key in NAMED_LISTS:
            if _lookup(local, key):
                defaults = _without(defaults, key)
    local = _migrated(_alpha_below_one(local, source), source)
    for scale, overrides in _lookup(local, "scales").items():
        place = f"{source}, scales.{scale}"
        local["scales"][scale] = _migrated(_alpha_below_one(overrides or {}, place), place)
    merged: Tree = without_inheritance(defaults, _merged(defaults, local), local)
    return merged


def _alpha_below_one(tree: Any, source: str) -> Any:
    """`tree` with `LARGEST_ALPHA` wherever it has α = 1, which the first release allowed."""
    for key in ("derailment.alpha", "derailment.sweep.alphas"):
        section, _, name = key.rpartition(".")
        old = _lookup(tree, section).get(name)
        new = map_leaves(old, lambda alpha: LARGEST_ALPHA if alpha == 1 else alpha)
        if new != old:
            tree = _merged(tree, _nested(key, new))
            log.warning(
                f"{source}: in {key}, 1 is read as {LARGEST_ALPHA}, since α = 1 would leave the "
                "classifier untrained."
            )
    return tree


def _migrated(tree: Any, source: str) -> Any:
    """`tree` with each retired key moved to its successor, or dropped, with a remark."""
    for old, new in RETIRED.items():
        section, _, name = old.rpartition(".")
        if name in (found := _lookup(tree, section)):
            tree = _without(tree, old)
            if new:
                tree = _merged(_nested(new, found[name]), tree)
            fate = f"is now {new}, and is read as that" if new else "is retired, and is not read"
            log.warning(f"{source}: {old} {fate}.")
    return tree


def _with_nulls_resolved(tree: Tree) -> Any:
    for key in NAMED_LISTS:
        for name, value in _lookup(tree, key).items():
            if value is None:
                tree = _without(tree, f"{key}.{name}")
    if _lookup(tree, "derailment").get("tests", ...) is None:
        pinned = [dataset.name for dataset in pinned_datasets("derailment")]
        return _merged(tree, _nested("derailment.tests", pinned))
    return tree


def _validated(tree: Any) -> Settings:
    try:
        return Settings.model_validate(tree)
    except ValidationError as error:
        known = flattened(_without(_parse(DEFAULTS.read_bytes(), str(DEFAULTS)), "scales"))
        faults = []
        for fault in error.errors():
            key, problem = ".".join(map(str, fault["loc"])) or "parameters", fault["msg"]
            if fault["type"] == "extra_forbidden":
                key = next(iter(flattened({key: fault["input"]})))
                problem = f"no such parameter.{did_you_mean(key, known)}"
            faults.append(f"  {key}: {problem}")
        raise ThreadlabError("\n".join(["The parameters are not valid:", *faults])) from None


def _parse(content: bytes, source: str) -> Any:
    try:
        return yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise ThreadlabError(f"{source} is not valid YAML: {error}") from None


def _lookup(tree: Any, key: str) -> Tree:
    """The section at a dotted key, or an empty one."""
    for part in filter(None, key.split(".")):
        tree = tree.get(part) if isinstance(tree, dict) else None
    return tree if isinstance(tree, dict) else {}


def _nested(key: str, value: Any) -> Any:
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def _without(tree: Tree, key: str) -> Tree:
    """A copy without a dotted key. YAML's aliases share nodes, so none is changed in place."""
    first, _, rest = key.partition(".")
    if rest and first in tree:
        return tree | {first: _without(tree[first], rest)}
    return {name: value for name, value in tree.items() if name != key}


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
