"""The rules of the summarization study that train no model of its tables."""

from threadlab.core.calls import Call
from threadlab.learning import files
from threadlab.learning.entries import Resources
from threadlab.running.rules.beyond import EASE
from threadlab.running.rules.models import add_collect_rule
from threadlab.running.rules.plan import Job, Plan
from threadlab.running.run import Run
from threadlab.summarization.settings import VECTOR_KINDS

STUDY = "summarization"
EACH = "summarization/{dataset}"


def _add_word_vectors(plan: Plan, run: Run) -> None:
    vectors, seed = run.settings.summarization.vectors, run.settings.splits.seed
    tested = [files.tables(corpus) for corpus in run.corpora.guarded(STUDY)]
    text = f"{STUDY}/fitted/forum.txt"

    @plan.rule(STUDY, {"text": text})
    def forum_text() -> Job:
        """Gather IAC text for the word vectors, without any thread of a test corpus."""
        options = {"size": vectors.fitting.words, "seed": seed}
        needs = {"iac": files.tables("iac"), "tested": tested}
        return Job(Call("corpora.forum_text:gather", options, needs), Resources(1500, 5))

    @plan.rule(STUDY, {"vectors": STUDY + "/fitted/{kind}.npz"}, kind=VECTOR_KINDS)
    def fit_vectors(kind: str) -> Job:
        """Fit word2vec or GloVe."""
        options = {"kind": kind, "settings": vectors.fitting, "seed": seed}
        call = Call("summarization.vector_fitting:fit", options, {"text": text})
        return Job(call, Resources(2000, 15, gpu=kind == "glove"))

    supplied = [kind for kind in VECTOR_KINDS if getattr(vectors, kind)]

    @plan.rule(STUDY, {"vectors": STUDY + "/pretrained/{kind}.npz"}, kind=supplied)
    def cut_vectors(kind: str) -> Job:
        """Read a user's pretrained word vectors."""
        needs = {"file": files.supplied(getattr(vectors, kind)), "tested": tested}
        call = Call("summarization.vector_fitting:cut", {"kind": kind}, needs)
        return Job(call, Resources(6000, 15))


def add_rules(plan: Plan, run: Run) -> None:
    """Add the summarization study's rules for vectors, features and extracts to `plan`."""
    settings, in_paper = run.settings, run.corpora.in_paper(STUDY)
    datasets = {dataset.name: dataset for dataset in run.corpora.in_run(STUDY)}
    _add_word_vectors(plan, run)
    described = {"features": f"{EACH}/features.parquet", "resolved": f"{EACH}/resolved.parquet"}

    @plan.rule(STUDY, described, dataset=datasets)
    def sentence_features(dataset: str) -> Job:
        """Extract every feature group, with and without coreference resolution."""
        needs = {
            "items": files.items(datasets[dataset]),
            "nps_chat": files.tables("nps_chat"),
            "dictionary": files.supplied(settings.liwc),
        }
        return Job(Call("summarization.features:extract", needs=needs))

    tagger = f"{STUDY}/tagger.parquet"

    @plan.rule(STUDY, {"measures": tagger})
    def dialogue_acts() -> Job:
        """Measure the dialogue-act tagger on held-out chat logs."""
        needs = {"tables": files.tables("nps_chat")}
        return Job(Call("summarization.dialogue_acts:evaluate", {"splits": settings.splits}, needs))

    resolver = f"{STUDY}/resolver.parquet"

    @plan.rule(STUDY, {"measures": resolver})
    def pronouns() -> Job:
        """Measure the pronoun resolver on a labelled sample."""
        needs = {"tables": files.tables("pronouns")}
        return Job(Call("summarization.experiments.pronouns:evaluate", needs=needs))

    @plan.rule(STUDY, {"categories": f"{EACH}/categories.parquet"}, dataset=datasets)
    def category_weights(dataset: str) -> Job:
        """Weigh each word category in an SVM of categories alone."""
        entry, svm = datasets[dataset], settings.summarization.svm
        options = {"dataset": dataset, "settings": svm, "splits": settings.splits}
        needs = {"items": files.items(entry), "features": files.of(entry, "features.parquet")}
        return Job(Call("summarization.experiments.categories:weigh", options, needs))

    chosen = {
        "predictions": f"{EACH}/predictions/extracts.parquet",
        "measures": f"{EACH}/measures.parquet",
    }

    @plan.rule(STUDY, chosen, dataset=datasets)
    def extracts(dataset: str) -> Job:
        """Cut every model of the study at the gold length, and score its extracts."""
        entry = datasets[dataset]
        scored = [
            files.predictions(entry, part.name)
            for part in run.registry.parts_on(entry)
            if any(
                model.fit and model.experiment == "main" and model.role in ("trivial", "replicated")
                for model in part.models
            )
        ]
        needs = {
            "tables": files.tables(entry.corpus),
            "items": files.items(entry),
            "scored": scored,
        }
        return Job(Call("summarization.experiments.extracts:run", {"dataset": dataset}, needs))

    descriptions = {name: f"{STUDY}/{name}.parquet" for name in ("statistics", "weights", "quoted")}

    @plan.rule(STUDY, descriptions)
    def describe_dialogues() -> Job:
        """Count the sentences of each corpus, and the weights of its pyramids."""
        needs = {
            "items": list(map(files.items, in_paper)),
            "tables": {dataset.name: files.tables(dataset.corpus) for dataset in in_paper},
        }
        return Job(Call("summarization.descriptions:describe", needs=needs))

    side_tables = {
        "categories": [files.of(dataset, "categories.parquet") for dataset in in_paper],
        "measures": [*(files.of(d, "measures.parquet") for d in in_paper), tagger, resolver],
        "threads": [EASE],
        **{name: [file] for name, file in descriptions.items()},
    }
    add_collect_rule(plan, run, STUDY, side_tables=side_tables, also_reads=["nps_chat", "iac"])
