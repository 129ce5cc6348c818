"""The one loop over folds, models and seeds. It resumes where a killed job stopped."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, product
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from threadlab.core.calls import Call
from threadlab.core.progress import progress
from threadlab.core.writing import write_whole
from threadlab.errors import ThreadlabError
from threadlab.learning.model import Fit, Fold, Scorer, model_file
from threadlab.learning.predictions import choose_by_validation
from threadlab.learning.protocol import Protocol


@dataclass(frozen=True)
class Trial:
    """A model as the loop runs it: under an experiment's name, once for each seed in each fold."""

    name: str
    fit: Fit
    experiment: str = "main"
    seeds: int = 1
    together: int = 1
    """The most seeds that are fitted in one call."""

    def scorers(
        self, items: pd.DataFrame, fold: Fold, seeds: Sequence[int], checkpoint: Path | None = None
    ) -> list[Scorer | None]:
        """Fit the model with each of `seeds`. `learning.model` says what `fit` may ask for."""
        asked = inspect.signature(self.fit).parameters
        fit: Any = partial(self.fit, checkpoint=checkpoint) if "checkpoint" in asked else self.fit
        if "seeds" in asked:
            return list(fit(items, fold, seeds))
        return [fit(items, fold, seed) for seed in seeds]


class Outcome(NamedTuple):
    """What `cross_fit` returns."""

    decisions: pd.DataFrame
    """A row for each decision on a test item, with columns that name its model, seed and fold."""
    notes: pd.DataFrame
    """The rows that the scorers wrote for a side table."""


def assess(
    protocol: Protocol,
    trial: Trial,
    fold: Fold,
    seed: int,
    scorer: Scorer | None,
    stored: Path | None = None,
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Test the `scorer` of one seed on its fold's test rows.

    Returns the table of decisions, which is empty if the model cannot run, and the scorer's notes.
    With `stored`, the fitted model is also saved there.
    """
    if scorer is None:
        return pd.DataFrame(), []
    parts, notes = [], []
    datasets = protocol.items["dataset"].to_numpy()[fold.test]
    for dataset in dict.fromkeys(datasets):
        rows = fold.test[datasets == dataset]
        if (decided := protocol.decide(fold, scorer, rows)) is None:
            continue
        where = {
            "experiment": trial.experiment,
            "train": fold.trained_on,
            "test": dataset,
            "model": trial.name,
            "seed": seed,
            "fold": fold.number,
        }
        parts.append(
            decided.rows.assign(**{k: v for k, v in where.items() if k not in decided.rows})
        )
        notes += [where | note for note in scorer.notes(rows)] if scorer.notes else []
        if stored:
            assert scorer.store, f"{trial.name} is to be stored, but its scorer has no `store`"
            scorer.store(stored, decided.threshold)
    return pd.concat(parts) if parts else pd.DataFrame(), notes


def _models_of(trial: str, scratch: Path) -> Path:
    return scratch / "models" / trial


def cross_fit(
    protocol: Protocol, trials: Sequence[Trial], scratch: Path, stored_seeds: int = 0
) -> Outcome:
    """Fit and test each of `trials` in each fold of `protocol`, once for each seed.

    The result of every finished fit is kept in the folder `scratch`, so the same call after a kill
    repeats none. The models of the first `stored_seeds` seeds are saved, in a subfolder for each
    trial.
    """
    fits = [
        (f"fold-{place}-trial-{number}", trial, fold, seeds)
        for (place, fold), (number, trial) in product(
            enumerate(protocol.folds()), enumerate(trials)
        )
        for seeds in batched(range(trial.seeds), trial.together, strict=False)
    ]
    parts, notes = [], []
    for name, trial, fold, seeds in progress(fits, "fits"):
        finished = {seed: scratch / f"seed-{seed}-{name}.parquet" for seed in seeds}
        folder = _models_of(trial.name, scratch)
        stored = {s: folder / model_file(s, fold.number) for s in seeds if s < stored_seeds}
        if not all(map(Path.exists, [*finished.values(), *stored.values()])):
            checkpoint = scratch / f"checkpoint-seed-{seeds[0]}-{name}"
            scorers = trial.scorers(protocol.items, fold, seeds, checkpoint)
            for seed in seeds:
                # Popped, since a fine-tuned model must be freed before the next is built.
                rows, rows.attrs["notes"] = assess(
                    protocol, trial, fold, seed, scorers.pop(0), stored.get(seed)
                )
                write_whole(finished[seed], rows.to_parquet(index=False))
            checkpoint.unlink(missing_ok=True)
        for rows in map(pd.read_parquet, finished.values()):
            notes += rows.attrs.pop("notes")
            if not rows.empty:
                parts.append(rows)
    if not parts:
        names = ", ".join(trial.name for trial in trials)
        raise ThreadlabError(f"No model of this job can run on {protocol.dataset}: {names}.")
    return Outcome(pd.concat(parts, ignore_index=True), pd.DataFrame(notes))


class PlannedTrial(TypedDict):
    """A trial as the workflow passes it, with its function not yet imported."""

    name: str
    fit: Call
    experiment: str
    seeds: int
    together: int


class Choice(TypedDict):
    """A model of `main` that is, in each fold, the best-validated model of another experiment."""

    name: str
    among: str
    """The experiment of the models among which it is chosen."""
    candidates: list[str]
    """Their names, or none for all the models of that experiment."""


def _chosen(decisions: pd.DataFrame, choice: Choice) -> pd.DataFrame:
    rows = decisions[decisions["experiment"] == choice["among"]]
    names = choice["candidates"]
    return choose_by_validation(rows[rows["model"].isin(names)] if names else rows)


def _keep(kept: pd.DataFrame, scratch: Path, models: Path) -> None:
    """Move to the folder `models` the stored models that made the decisions `kept`."""
    models.mkdir()
    for name, seed, fold in kept[["model", "seed", "fold"]].drop_duplicates().to_numpy():
        # A protocol may number its decisions by parts of one fold, which share that fold's model.
        if (file := _models_of(name, scratch) / model_file(seed, fold)).exists():
            file.rename(models / file.name)


def run(
    protocol: Call,
    trials: list[PlannedTrial],
    scratch: Path,
    predictions: Path,
    choices: Sequence[Choice] = (),
    notes: Path | None = None,
    models: Path | None = None,
    stored_seeds: int = 0,
    export: str | None = None,
    exported: Path | None = None,
) -> None:
    """Job: fit and test the `trials` under one `protocol`, and write their `predictions`.

    The optional outputs are the side table `notes`, the folder `models` with a file for each seed
    and fold, and the file `exported` with the trial named `export`, fitted on the final fold. A job
    that stores `models` has one trial, or one of the `choices`, whose chosen models it keeps.
    It keeps those of the first `stored_seeds` seeds.
    """
    bound_protocol: Protocol = protocol.bind()()
    bound = [
        Trial(t["name"], t["fit"].bind(), t["experiment"], t["seeds"], t["together"])
        for t in trials
    ]
    decisions, side_table = cross_fit(bound_protocol, bound, scratch, stored_seeds)
    chosen = [_chosen(decisions, choice) for choice in choices]
    renamed = (
        rows.assign(experiment="main", model=choice["name"])
        for rows, choice in zip(chosen, choices, strict=True)
    )
    bound_protocol.write(pd.concat([decisions, *renamed]), predictions)
    if notes:
        side_table.to_parquet(notes, index=False)
    if exported:
        [trial] = (trial for trial in bound if trial.name == export)
        [scorer] = trial.scorers(bound_protocol.items, final := bound_protocol.final_fold(), [0])
        assess(bound_protocol, trial, final, 0, scorer, exported)
    if models:
        kept = chosen[0] if chosen else decisions.assign(model=bound[0].name)
        _keep(kept, scratch, models)
