"""The rules that train models and gather their predictions. All follow from the entries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from threadlab.core.calls import Call
from threadlab.corpora.entries import Dataset
from threadlab.learning import files
from threadlab.learning.entries import Model, Resources
from threadlab.registry.studies import Part
from threadlab.running.rules.plan import Job, Plan
from threadlab.running.run import Run


def loop_call(protocol: Call, models: Sequence[Model], **options: Any) -> Call:
    """Return the call that fits and tests `models` under a protocol, by `learning.loop.run`."""
    trials = [
        {"name": model.name, "fit": model.fit, "experiment": model.experiment, "seeds": model.seeds}
        for model in models
        if model.fit
    ]
    return Call("learning.loop:run", {"protocol": protocol, "trials": trials, **options})


def _job(part: Part) -> Job:
    options: dict[str, Any] = {}
    for model in part.models:
        if model.among:
            choice = {"name": model.name, "among": model.among, "candidates": model.candidates}
            options.setdefault("choices", []).append(choice)
        if model.keeps == "folds" and model.stored_seeds is not None:
            options["stored_seeds"] = model.stored_seeds
        if model.keeps == "final":
            options["export"] = model.name
    asked = [model.resources for model in part.models]
    return Job(
        loop_call(part.protocol, part.models, **options),
        Resources(
            max(resources.memory_mb for resources in asked),
            max(resources.minutes for resources in asked),
            any(resources.gpu for resources in asked),
            max((resources.threads for resources in asked), key=lambda threads: threads or 99),
        ),
        encoders=[encoder for model in part.models for encoder in model.encoders],
    )


def _add_rule(plan: Plan, name: str, parts: list[Part]) -> None:
    """One rule for all the `parts` that name it, with a job for each."""
    study, models = parts[0].dataset.study, [model for part in parts for model in part.models]
    by_key = {(part.dataset.name, part.name): part for part in parts}
    wildcards = {"dataset": [dataset for dataset, _ in by_key], "part": [p for _, p in by_key]}
    pattern, any_part = Dataset("{dataset}", study=study), "{part}"
    if len(set(wildcards["part"])) == 1:
        any_part = wildcards.pop("part")[0]
    outputs = {"predictions": files.predictions(pattern, any_part)}
    if any(model.side_table for model in models):
        outputs["notes"] = files.notes(pattern, any_part)
    if any(model.keeps == "folds" for model in models):
        outputs["models"] = files.of(pattern, f"models/{any_part}/")
    if any(model.keeps == "final" for model in models):
        outputs["exported"] = files.exported(pattern)

    def job(dataset: str, part: str = any_part) -> Job:
        return _job(by_key[dataset, part])

    names = list(dict.fromkeys(model.name for model in models))
    job.__name__ = name
    job.__doc__ = f"Fit and test {', '.join(names[:6])}{' and others' * (len(names) > 6)}."
    stage = "beyond" if all(model.role == "extension" for model in models) else study
    plan.rule(stage, outputs, logs=study, priority=0, local=False, exhibits=None, **wildcards)(job)


def add_rules(plan: Plan, run: Run) -> None:
    """Add a rule to `plan` for each rule name among the entries of the run's models."""
    by_rule = defaultdict(list)
    for part in run.registry.parts:
        # A job that only chooses among other jobs' models has a rule in its study's module.
        if any(model.fit for model in part.models):
            by_rule[part.rule].append(part)
    for name, parts in by_rule.items():
        _add_rule(plan, name, parts)


def add_collect_rule(
    plan: Plan,
    run: Run,
    study: str,
    *,
    side_tables: dict[str, list[str]],
    also_reads: Sequence[str],
    more_predictions: Sequence[str] = (),
    memory_mb: int = 2000,
) -> None:
    """Add the rule that ends a study's training, by gathering the predictions of all its entries.

    `side_tables` are files to store with them, by name, and `also_reads` are the corpora that the
    study uses but does not test on.
    """
    settings, datasets = run.settings, run.corpora.in_paper(study)
    parts = run.registry.parts_on(*datasets)
    tables = defaultdict(list, side_tables)
    for part in parts:
        for name in dict.fromkeys(model.side_table for model in part.models if model.side_table):
            tables[name].append(files.notes(part.dataset, part.name))
    tables["shipped"].append(files.shipped(study, "notes.parquet"))
    more_predictions = [*more_predictions, files.shipped(study, "predictions.parquet")]
    corpora = [*(corpus for dataset in datasets for corpus in dataset.corpora), *also_reads]
    parameters: dict[str, Any] = {"scale": run.scale, "splits": settings.splits}
    if study != "derailment":
        parameters["liwc"] = settings.liwc
    else:
        parameters["seed_factors"] = settings.seed_factors
    if own_models := {
        n: entry.file for n, entry in settings.own.models.items() if entry.study == study
    }:
        parameters["own_models"] = own_models
    parameters[study] = getattr(settings, study)
    parameters["beyond"] = settings.beyond.model_dump(include={"encoder", "stacking", study})

    def digests() -> dict[str, str]:
        return {name: run.data_digest(run.corpora.entries[name]) for name in corpora}

    def job() -> Job:
        """Gather the predictions, their side tables and the record of the run."""
        predictions = [*(files.predictions(p.dataset, p.name) for p in parts), *more_predictions]
        return Job(
            Call(
                "running.record:collect",
                {
                    "study": study,
                    "parameters": parameters,
                    "scale": run.scale,
                    "command": run.command,
                },
                {"parts": predictions, "tables": dict(tables)},
            ),
            Resources(memory_mb, 5),
            untracked={"data": digests, "run": run.folder},
        )

    job.__name__ = f"collect_{study}"
    outputs = {
        "predictions": f"report/predictions/{study}.parquet",
        "side_tables": f"report/predictions/{study}/",
    }
    plan.rule(study, outputs)(job)
