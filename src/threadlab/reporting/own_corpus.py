"""The report on a user's own corpus: the experiment `main`, with intervals and paired tests."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.entries import LABELS
from threadlab.corpora.schemas import validate
from threadlab.evaluation.bootstrap import score_labels
from threadlab.evaluation.judge import Judge
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import challenges, newcomers, score_table
from threadlab.learning.predictions import schema
from threadlab.reporting import charts, comparisons, names, wording
from threadlab.reporting.exhibit_files import write_exhibit
from threadlab.reporting.exhibits import Chart, Entry, Exhibit, Table, count, with_best
from threadlab.reporting.results import Results
from threadlab.reporting.typesetting import typeset

SOURCE = Path(__file__).parent / "own.typ"


def _labels(rows: pd.DataFrame) -> Table:
    items = rows.drop_duplicates("item")
    body: list[list[Entry]] = [
        [str(label), count(len(labelled)), count(labelled["group"].nunique())]
        for label, labelled in [*items.groupby("label"), ("all", items)]
    ]
    return Table("labels", "The items that were tested.", ["Label", "Items", "Groups"], body)


def write(
    study: str,
    corpus: str,
    parts: list[Path],
    roles: dict[str, str],
    titles: dict[str, str],
    evaluation: EvaluationSettings,
    folds: int,
    scale: str,
    folder: Path,
) -> None:
    """Job: write the report in `folder`, from the predictions in `parts`."""
    rows = pd.concat(map(pd.read_parquet, parts)).query("experiment == 'main'")
    rows = validate(schema(study), rows, f"The predictions on {corpus}")
    scoring = scoring_of(study)
    headline = scoring.HEADLINE
    estimates = score_labels(rows, LABELS[study], scoring.METRICS, evaluation)
    scores = score_table(estimates, evaluation).round(4)
    asked = challenges(newcomers(roles), estimates, headline)
    evidence = Judge(estimates, {}, evaluation.level).answers(asked).round(4)
    folder.mkdir()
    rows.to_parquet(folder / "predictions.parquet", index=False)
    scores.to_csv(folder / "scores.csv", index=False)
    results = Results(study, roles, titles, scores, evidence, folder, folder, evaluation.level)
    by_score = scores[scores["metric"] == headline].sort_values("value")["model"][::-1]
    ranked, title = list(map(results.model, by_score)), names.metric(headline).title_text
    metrics = [name for name in scoring.METRICS if name in set(scores["metric"])]
    cells = {m: [results.score("main", corpus, model, m) for model in ranked] for m in metrics}
    exhibits: list[Exhibit] = [
        _labels(rows),
        with_best(
            Table(
                "main",
                "Every model on the held-out folds.",
                ["Model", *map(names.metric, metrics)],
                list(zip(ranked, *cells.values(), strict=True)),
            ),
            skip=["false_positive_rate"],
        ),
        Chart(
            "comparison",
            f"The models by {names.in_sentence(title)}, with intervals.",
            charts.dots(
                ranked,
                {corpus: {title: cells[headline]}},
                title,
                {corpus: results.chance("main", corpus, headline)},
            ),
        ),
        comparisons.challengers(results, newcomers(roles)),
    ]
    data = {
        "notice": wording.SAMPLE_ENCODER_NOTICE if scale == "sample" else None,
        "exhibits": {
            exhibit.name: write_exhibit(exhibit, folder, corpus, "") for exhibit in exhibits
        },
        "facts": {
            "corpus": corpus,
            "study": study,
            "first": ranked[0].title_text,
            "metric": names.in_sentence(title),
            "folds": str(folds),
            "level": f"{evaluation.level:.0%}",
            "draws": f"{evaluation.draws:,}",
        },
    }
    typeset(SOURCE, data, folder / "report.pdf", folder / "report.html")
