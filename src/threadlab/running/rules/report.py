"""From predictions to scores, verdicts, papers and model cards. No rule writes to `reports/`."""

import os
from pathlib import Path

from threadlab.core.calls import Call
from threadlab.core.places import PACKAGE, REPORTS
from threadlab.corpora.entries import STUDIES
from threadlab.learning import files
from threadlab.learning.entries import Resources
from threadlab.running.rules.agreement import MISTAKE_TEXTS
from threadlab.running.rules.makers import model_makers, table_makers
from threadlab.running.rules.plan import File, Job, Plan
from threadlab.running.run import Run

SCORED = {
    "scores": "report/scores/{study}.csv",
    "verdicts": "report/scores/{study}-verdicts.csv",
    "claims": "report/scores/{study}-claims.csv",
    "evidence": "report/scores/{study}-evidence.csv",
}
PAPER = {
    "pdf": "report/{study}.pdf",
    "html": "report/{study}.html",
    "tables": "report/tables/{study}/",
    "figures": "report/figures/{study}/",
}
RESULTS = {
    "results": "report/results.csv",
    "verdicts": "report/verdicts.csv",
    "claims": "report/claims.csv",
}
FRONT_PAGE = {
    "pdf": "report/index.pdf",
    "html": "report/index.html",
    "markdown": "report/README.md",
    "effects": "report/figures/effects.svg",
}
EXHIBITS = {"tables": "csv", "figures": "svg"}
METRICS = "report/metrics"
GRAPH = "report/figures/rules.svg"


def _of(study: str, patterns: dict[str, str]) -> dict[str, str]:
    return {label: pattern.format(study=study).rstrip("/") for label, pattern in patterns.items()}


def _predictions(run: Run, study: str) -> dict[str, File]:
    """A study's predictions and the folder of their side tables: the run's own, or stored ones."""
    if folder := run.stored_predictions:
        return {"predictions": folder / f"{study}.parquet", "side_tables": folder / study}
    stem = f"report/predictions/{study}"
    return {"predictions": f"{stem}.parquet", "side_tables": stem}


def _add_papers(plan: Plan, run: Run) -> None:
    evaluation = run.settings.evaluation
    # A rebuilt report is read in reports/, to which it is then copied.
    package = os.path.relpath(
        PACKAGE, (REPORTS if run.rebuilds else run.folder / "report").resolve()
    )

    @plan.rule("report", SCORED, logs="{study}", study=STUDIES)
    def score(study: str) -> Job:
        """Compute a study's scores, intervals and verdicts."""
        options = {"study": study, "roles": run.registry.roles(study), "settings": evaluation}
        call = Call("evaluation.study:score", options, _predictions(run, study))
        return Job(call, Resources(4500, 10), modules=[f"{study}.scoring"])

    @plan.rule("report", RESULTS)
    def results() -> Job:
        """Join the studies' files in results.csv, verdicts.csv and claims.csv."""
        kinds = ("scores", "verdicts", "claims")
        scored = {kind: [_of(study, SCORED)[kind] for study in STUDIES] for kind in kinds}
        return Job(Call("evaluation.study:join", needs={"scored": scored}))

    @plan.rule("report", {"folder": f"{METRICS}/"})
    def headline_scores() -> Job:
        """Write the headline scores for `dvc metrics`."""
        roles = {study: run.registry.roles(study) for study in STUDIES}
        scores = {study: _of(study, SCORED)["scores"] for study in STUDIES}
        call = Call("reporting.headline_scores:write", {"roles": roles}, {"scores": scores})
        return Job(call, modules=[f"{study}.scoring" for study in STUDIES])

    @plan.rule("report", PAPER, logs="{study}", exhibits=EXHIBITS, study=STUDIES)
    def paper(study: str) -> Job:
        """Write a study's tables, figures and paper."""
        options = {
            "study": study,
            "roles": run.registry.roles(study),
            "titles": run.registry.titles(study),
            "model_origins": model_makers(plan, study),
            "table_origins": table_makers(plan, study),
            "package": package,
            "evaluation": evaluation,
        }
        texts = MISTAKE_TEXTS if study == "agreement" and not run.rebuilds else None
        needs = {**_of(study, SCORED), **_predictions(run, study), "texts": texts}
        call = Call("reporting.paper:write", options, needs)
        return Job(call, Resources(2000, 5), modules=[f"{study}.paper.facts"])

    @plan.rule("report", {"figure": GRAPH})
    def rule_graph() -> Job:
        """Draw the graph of the default run's rules."""
        return Job(Call("running.graph:draw"))

    @plan.rule("report", FRONT_PAGE)
    def front_page() -> Job:
        """Show which claims hold, at a glance."""
        needs = {
            "verdicts": [_of(study, SCORED)["verdicts"] for study in STUDIES],
            "graph": GRAPH,
            "tables": {study: _of(study, PAPER)["tables"] for study in STUDIES},
            "figures": {study: _of(study, PAPER)["figures"] for study in STUDIES},
            "side_tables": _predictions(run, STUDIES[0])["side_tables"],
        }
        return Job(
            Call("reporting.front_page:write", {"package": package}, needs),
            modules=[f"{s}.paper" for s in STUDIES],
        )


def _add_users_outputs(plan: Plan, run: Run) -> list[str]:
    """Add the rules for exported models and for users' corpora, and return the latter's reports."""
    own_datasets = {
        dataset.name: dataset for study in STUDIES for dataset in run.corpora.own(study)
    }
    exported = {"model": "models/{study}.safetensors", "card": "models/{study}.md"}

    @plan.rule("report", exported, study=STUDIES)
    def export(study: str) -> Job:
        """Export a study's shipped model with its card, for --model and for the package."""
        needs = {
            "trained": files.shipped(study, "model.safetensors"),
            "scores": _of(study, SCORED)["scores"],
            "side_tables": _predictions(run, study)["side_tables"],
        }
        return Job(
            Call("reporting.model_cards:export", {"study": study}, needs),
            modules=[f"{study}.paper"],
        )

    @plan.rule("report", {"folder": "report/own/{corpus}/"}, corpus=own_datasets)
    def own_report(corpus: str) -> Job:
        """Report every model of its study on a user's corpus, with intervals and paired tests."""
        dataset = own_datasets[corpus]
        parts = [
            files.predictions(dataset, part.name)
            for part in run.registry.parts_on(dataset)
            if any(model.experiment == "main" for model in part.models)
        ]
        options = {
            "study": dataset.study,
            "corpus": corpus,
            "roles": run.registry.roles(dataset.study),
            "titles": run.registry.titles(dataset.study),
            "evaluation": run.settings.evaluation,
            "folds": run.settings.splits.folds,
            "scale": run.scale,
        }
        call = Call("reporting.own_corpus:write", options, {"parts": parts})
        return Job(call, Resources(2000, 5), modules=[f"{dataset.study}.scoring"])

    return [] if run.rebuilds else [f"report/own/{corpus}" for corpus in own_datasets]


def add_rules(plan: Plan, run: Run) -> None:
    """Add the rules for scores, papers, exports and comparisons, and the main targets."""
    _add_papers(plan, run)
    own_reports = _add_users_outputs(plan, run)
    papers = {study: _of(study, PAPER)["pdf"] for study in STUDIES}
    report = [*RESULTS.values(), METRICS, *FRONT_PAGE.values(), *papers.values()]
    # A report that is rebuilt from predictions has no models to export.
    models = {study: [f"models/{study}.safetensors"] * (not run.rebuilds) for study in STUDIES}
    made: dict[str, list[str]] = {study: [papers[study], *models[study]] for study in STUDIES}
    made["all"] = [*report, *own_reports, *(file for study in STUDIES for file in models[study])]
    compared = {
        target: [study for study in STUDIES if target in (study, "all") and run.is_compared(study)]
        for target in made
    }
    comparison = {
        "comparison": "comparison/{study}.csv",
        "grades": "comparison/{study}-models.csv",
        "outcome": "comparison/{study}.json",
    }

    @plan.rule("report", comparison, logs="{study}", study=compared["all"])
    def compare(study: str) -> Job:
        """Set every model's predictions, every score and every verdict beside the accepted one."""
        scored = _of(study, SCORED)
        needs: dict[str, str | Path] = {
            "scores": scored["scores"],
            "verdicts": scored["verdicts"],
            **_predictions(run, study),
            "expected_predictions": REPORTS / f"predictions/{study}.parquet",
            "expected_scores": REPORTS / f"scores/{study}.csv",
            "expected_verdicts": REPORTS / f"scores/{study}-verdicts.csv",
            "expected_side_tables": REPORTS / f"predictions/{study}",
        }
        options = {
            "study": study,
            "settings": run.settings.evaluation,
            "exact": run.rebuilds,
            "varied": run.is_varied,
        }
        call = Call("evaluation.expected:compare", options, needs)
        return Job(call, Resources(6000, 10), modules=[f"{study}.scoring"])

    verified = [target for target, studies in compared.items() if studies]

    @plan.rule("report", {"stamp": "comparison/{target}.txt"}, target=verified)
    def verify(target: str) -> Job:
        """Say what differs from the accepted run, and fail if the default run does."""
        outcomes = [_of(study, comparison)["outcome"] for study in compared[target]]
        call = Call("evaluation.expected:verify", needs={"outcomes": outcomes})
        return Job(call, after=made[target])

    plan.target("own", "The reports on a user's corpora, and only what they need.", own_reports)
    plan.target("report", "Every table, figure and paper, without the comparison.", report)
    for target, outputs in made.items():
        what = "Everything" if target == "all" else "One study, with its paper and its model"
        verdict = [f"comparison/{target}.txt"] * (target in verified)
        plan.target(target, f"{what}, compared with the accepted run.", [*outputs, *verdict])
