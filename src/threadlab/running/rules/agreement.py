"""The rules of the agreement study that train no model of its tables."""

from threadlab.agreement.entries import memory_mb
from threadlab.core.calls import Call
from threadlab.learning import files
from threadlab.learning.entries import Resources
from threadlab.running.rules.models import add_collect_rule
from threadlab.running.rules.plan import Job, Plan
from threadlab.running.run import Run

STUDY = "agreement"
INSPECTED = ("createdebate", "iac_spans")  # The paper shows their heaviest features and mistakes.
WITH_INTENTS = "createdebate"  # Its posters say what each reply is for.
MISTAKE_TEXTS = f"{STUDY}/mistake_texts.parquet"


def add_rules(plan: Plan, run: Run) -> None:
    """Add the agreement study's rules for features, descriptions and gathering to `plan`."""
    settings, memory = run.settings.agreement, memory_mb(run.settings)
    datasets = {name: d for name, d in run.corpora.datasets.items() if d.study == STUDY}
    in_paper = {
        name: files.items(datasets[name])
        for dataset in run.corpora.in_paper(STUDY)
        for name in filter(None, [dataset.name, dataset.unrated])
    }
    inspected = {name: files.items(datasets[name]) for name in INSPECTED}
    space = f"{STUDY}/space.npz"

    @plan.rule(STUDY, {"shared": files.SHARED_PAIRS})
    def shared_pairs() -> Job:
        """Find the pairs that share text across corpora."""
        options = {"corpora": {name: datasets[name].corpus for name in in_paper}}
        needs = {"items": list(in_paper.values())}
        return Job(Call("agreement.shared_text:find", options, needs), Resources(memory, 5))

    @plan.rule(STUDY, {"space": space})
    def latent_space() -> Job:
        """Fit the space in which sentences and phrases are compared."""
        tested = run.corpora.guarded(STUDY, run.corpora.entries["wiki_trees"].site)
        needs = {
            "wiki_trees": files.tables("wiki_trees"),
            "tested": list(map(files.tables, tested)),
        }
        options = {"dimensions": settings.similarity.dimensions}
        return Job(Call("agreement.extraction:fit_space", options, needs))

    @plan.rule(STUDY, {"features": "agreement/{dataset}/features.npz"}, dataset=datasets)
    def pair_features(dataset: str) -> Job:
        """Extract the seven feature groups, once."""
        needs = {
            "items": files.items(datasets[dataset]),
            "space": space,
            "dictionary": files.supplied(run.settings.liwc),
        }
        options = {"threshold": settings.similarity.threshold}
        return Job(Call("agreement.extraction:extract", options, needs), Resources(memory, 60))

    statistics, noise = f"{STUDY}/statistics.parquet", f"{STUDY}/label_noise.parquet"

    @plan.rule(STUDY, {"statistics": statistics, "predictions": noise})
    def describe_pairs() -> Job:
        """Count the pairs, and hold the side rule against what posters meant."""
        needs = {"items": in_paper, "shared": files.SHARED_PAIRS}
        call = Call("agreement.descriptions:describe", {"intents": WITH_INTENTS}, needs)
        return Job(call, Resources(memory, 5))

    weights, mistaken = f"{STUDY}/weights.parquet", f"{STUDY}/mistakes.parquet"
    kinds = f"{STUDY}/mistake_kinds.parquet"

    @plan.rule(STUDY, {"weights": weights})
    def heaviest_features() -> Job:
        """List the heaviest features, without user names."""
        needs = {
            "items": inspected,
            "features": {name: files.of(datasets[name], "features.npz") for name in inspected},
            "tables": [files.tables(datasets[name].corpus) for name in inspected],
        }
        options = {"groups": settings.selectable, "classifier": settings.classifier}
        return Job(Call("agreement.descriptions:weigh", options, needs), Resources(2500, 5))

    @plan.rule(STUDY, {"kinds": kinds, "mistakes": mistaken, "texts": MISTAKE_TEXTS})
    def mistakes() -> Job:
        """Count the kinds of misclassified pairs, and find the surest of them."""
        predictions = {name: files.predictions(datasets[name], "main") for name in inspected}
        needs = {"items": inspected, "predictions": predictions}
        return Job(Call("agreement.mistakes:analyse", needs=needs))

    add_collect_rule(
        plan,
        run,
        STUDY,
        side_tables={
            "statistics": [statistics],
            "weights": [weights],
            "mistakes": [mistaken],
            "mistake_kinds": [kinds],
        },
        also_reads=["wiki_trees"],
        more_predictions=[noise],
        memory_mb=memory,
    )
