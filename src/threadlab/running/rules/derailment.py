"""The rules of the derailment study that train no model of its tables."""

from threadlab.core.calls import Call
from threadlab.derailment.entries import UNLABELLED, frozen_vectors, pretraining_source, views
from threadlab.derailment.settings import HierarchicalSettings
from threadlab.learning import files
from threadlab.learning.entries import Model, Resources
from threadlab.running.rules.models import add_collect_rule, loop_call
from threadlab.running.rules.plan import Job, Plan
from threadlab.running.run import Run

STUDY = "derailment"
EACH = "derailment/{dataset}"
CRAFT_TEXT = "derailment/threads/forum.txt"
THREAD_CORPORA = ("wiki_trees", "iac")


def _add_pretraining(plan: Plan, run: Run) -> None:
    study, splits = run.settings.derailment, run.settings.splits
    sources = {s.name: s for s in map(pretraining_source, run.corpora.in_run(STUDY))}

    @plan.rule(STUDY, {"items": files.items(UNLABELLED)})
    def unlabelled_threads() -> Job:
        """Gather threads to pretrain on, none of which overlaps a labelled conversation."""
        needs = {
            **{corpus: files.tables(corpus) for corpus in THREAD_CORPORA},
            "labelled": [files.tables(corpus) for corpus in run.corpora.guarded(STUDY)],
        }
        options = {"settings": study.threads, "seed": splits.seed}
        make = Call("derailment.unlabelled:make", options, needs)
        call = Call("learning.items:write", {"dataset": UNLABELLED.name, "make": make})
        return Job(call, Resources(1500, 5))

    def pretraining(dataset: str, hierarchical: HierarchicalSettings, view: str) -> Job:
        source = sources[dataset]
        protocol = Call(
            "derailment.models.structure:ParentFinding",
            {"dataset": dataset, "splits": splits},
            {"items": files.items(source)},
        )
        architecture = hierarchical.model_dump(exclude={"seeds", "training"})
        fit = Call(
            "derailment.models.structure:fit",
            {"architecture": architecture, "training": study.pretraining},
            {"vectors": frozen_vectors(hierarchical, source, view)},
        )
        experiment = "pretraining" if view == "comments" else f"pretraining_{view}"
        factor = run.settings.seed_factors.get("hierarchical_full", 1) if view == "comments" else 1
        seeds = hierarchical.seeds * factor
        model = Model("structure", "", "replicated", fit, seeds, experiment=experiment)
        call = loop_call(protocol, [model])
        if hierarchical.trainable_layers:
            return Job(call, Resources(16000, 600, gpu=True), encoders=[hierarchical.encoder])
        return Job(call, Resources(1500, 20, gpu=True))

    structure = {"models": f"{EACH}/structure/", "predictions": f"{EACH}/measures.parquet"}

    @plan.rule(STUDY, structure, priority=1, dataset=sources)
    def pretrain_structure(dataset: str) -> Job:
        """Pretrain the conversation layers on the reply tree."""
        return pretraining(dataset, study.hierarchical, "comments")

    matched = {"models": f"{EACH}/matched_structure/", "predictions": f"{EACH}/matched.parquet"}

    @plan.rule(STUDY, matched, priority=1, dataset=sources)
    def pretrain_matched(dataset: str) -> Job:
        """Do the same over the encoder of the concatenation baseline."""
        return pretraining(dataset, study.matched, "matched")

    @plan.rule(STUDY, {"text": CRAFT_TEXT})
    def craft_text() -> Job:
        """Gather IAC text for CRAFT's word vectors, without any thread of a test corpus."""
        options = {"size": study.craft.forum_words, "seed": splits.seed}
        tested = [files.tables(corpus) for corpus in run.corpora.guarded(STUDY)]
        needs = {"iac": files.tables("iac"), "tested": tested}
        return Job(Call("corpora.forum_text:gather", options, needs), Resources(2000, 5))

    craft = {"pretrained": f"{EACH}/craft/pretrained.safetensors"}

    @plan.rule(STUDY, craft, priority=1, dataset=sources)
    def pretrain_craft(dataset: str) -> Job:
        """Pretrain CRAFT to generate the next comment."""
        options = {
            "network": study.craft.network,
            "training": study.craft.pretraining,
            "splits": splits,
        }
        forum = CRAFT_TEXT if sources[dataset] == UNLABELLED else None
        needs = {"items": files.items(sources[dataset]), "forum": forum}
        call = Call("derailment.models.craft:pretrain", options, needs)
        return Job(call, Resources(2500, 60, gpu=True))


def add_rules(plan: Plan, run: Run) -> None:
    """Add the derailment study's rules for pretraining, encoding and gathering to `plan`."""
    tuned, in_paper = run.settings.derailment.tuned, run.corpora.in_paper(STUDY)
    datasets = {dataset.name: dataset for dataset in [*run.corpora.in_run(STUDY), UNLABELLED]}
    sources = list(dict.fromkeys(map(pretraining_source, in_paper)))
    encodings = views(run.settings)
    _add_pretraining(plan, run)
    encoded = {"vectors": EACH + "/{view}.safetensors"}

    @plan.rule(STUDY, encoded, priority=2, dataset=datasets, view=encodings)
    def encode(dataset: str, view: str) -> Job:
        """Compute frozen vectors. The cache outlives the job, so an interruption loses little."""
        encoder, joined = encodings[view]
        options = {"encoder": encoder, "joined": joined}
        return Job(
            Call("derailment.encoding:encode", options, {"items": files.items(datasets[dataset])}),
            Resources(4000, 60, gpu=True, threads=None),
            encoders=[encoder],
            untracked={"tune": tuned.layers * (view == "comments" and dataset in tuned.tests)},
        )

    described = {"tested": f"{STUDY}/tested.parquet", "statistics": f"{STUDY}/statistics.parquet"}

    @plan.rule(STUDY, described)
    def describe_conversations() -> Job:
        """Count the conversations, and note the facts by which subsets are cut."""
        needs = {"items": list(map(files.items, dict.fromkeys([*in_paper, *sources])))}
        return Job(Call("derailment.descriptions:describe", needs=needs))

    side_tables = {
        "measures": [files.of(source, "measures.parquet") for source in sources],
        "items": [described["tested"]],
        "statistics": [described["statistics"]],
    }
    also_reads = THREAD_CORPORA if UNLABELLED in sources else ()
    add_collect_rule(plan, run, STUDY, side_tables=side_tables, also_reads=also_reads)
