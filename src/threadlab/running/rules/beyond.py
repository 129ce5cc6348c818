"""The rules that make the inputs of the `improved` models, and that answer the open questions."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from threadlab.agreement.beyond.settings import QUOTE_PIECES
from threadlab.agreement.entries import soft_labels
from threadlab.core.calls import Call
from threadlab.corpora.entries import STUDIES, Dataset
from threadlab.learning import files
from threadlab.learning.entries import Model, Resources
from threadlab.learning.stacking.settings import PORTABLE
from threadlab.registry import shipped
from threadlab.running.rules.models import loop_call
from threadlab.running.rules.plan import Job, Plan
from threadlab.running.run import Run

AGREEMENT_SOURCE = "iac_spans"  # The data set of the agreement model that the other studies use.
EASE = "beyond/ease.parquet"


class Texts(NamedTuple):
    """Where one kind of text is found, for each data set of a study."""

    study: str
    table: Callable[[Dataset], str]
    column: str = "text"
    within: str = ""
    """The file in `table`, where that is a folder."""
    most: int | None = None
    """The number of each text's first pieces that are encoded, if not all."""


TEXTS = {
    "sentences": Texts("summarization", files.items),
    "semantic": Texts("summarization", files.items),
    "deep": Texts("summarization", files.items),
    "turns": Texts("summarization", lambda d: files.tables(d.corpus), within="utterances.parquet"),
    "comments": Texts("derailment", lambda dataset: files.of(dataset, "by_comment.parquet")),
    "responses": Texts("agreement", files.items, "response"),
    "quotes": Texts("agreement", files.items, "quote", most=QUOTE_PIECES),
}


def _pools(run: Run) -> dict[str, tuple[str, dict[str, str]]]:
    """For each job that encodes texts: their kind, and their tables by data set."""
    tables: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for kind, texts in TEXTS.items():
        for dataset in run.corpora.in_run(texts.study):
            if shipped.teaches(dataset):
                tables[run.corpora.pool(dataset, kind), kind][dataset.name] = texts.table(dataset)
    return {pool: (kind, by_dataset) for (pool, kind), by_dataset in tables.items()}


def _add_tone(plan: Plan, run: Run) -> None:
    beyond, corpora = run.settings.beyond, run.corpora.entries
    sources = [name for name, corpus in corpora.items() if corpus.rates_tone]
    encoded = "beyond/derailment/tone/{source}_vectors"

    @plan.rule("beyond", {"vectors": encoded + "/"}, logs="derailment", priority=2, source=sources)
    def tone_vectors(source: str) -> Job:
        """Compute the vectors of the comments that are rated for their tone."""
        options = {"column": "text", "within": "tones.parquet", "encoder": beyond.encoder}
        call = Call("encoders.vectors:encode", options, {"tables": {source: files.tables(source)}})
        return Job(call, Resources(2000, 30, gpu=True, threads=None), encoders=[beyond.encoder])

    @plan.rule("beyond", {"members": files.tone("{source}")}, logs="derailment", source=sources)
    def learn_tone(source: str) -> Job:
        """Learn a comment's tone from rated comments, without any text of another test corpus."""
        guarded = run.corpora.guarded("derailment")
        needs = {
            "tables": files.tables(source),
            "vectors": encoded.format(source=source),
            "tested": [files.tables(name) for name in guarded if name != corpora[source].source],
        }
        options = {"source": source, "stacking": beyond.stacking, "seed": run.settings.splits.seed}
        return Job(Call("derailment.beyond.tone:learn", options, needs), Resources(2000, 10))


def add_rules(plan: Plan, run: Run) -> None:
    """Add the rules for vectors, entailment and agreement scores, and the target `beyond`."""
    beyond, datasets, pools = run.settings.beyond, run.corpora.datasets, _pools(run)
    soft = soft_labels(run.settings)
    forecasts = [dataset.name for dataset in run.corpora.in_run("derailment")]
    comments = {"comments": "derailment/{dataset}/by_comment.parquet"}

    @plan.rule("beyond", comments, logs="derailment", dataset=forecasts)
    def by_comment(dataset: str) -> Job:
        """Write a data set's conversations with a row per comment."""
        needs = {"items": files.items(datasets[dataset])}
        return Job(Call("derailment.beyond.comments:write", needs=needs))

    search = beyond.summarization
    encoders = {"semantic": search.semantic_encoder, "deep": search.deep_encoder}
    vectors = {"vectors": "beyond/{study}/vectors/{pool}/"}

    @plan.rule("beyond", vectors, logs="{study}", priority=2, study=STUDIES, pool=pools)
    def text_vectors(study: str, pool: str) -> Job:
        """Compute a frozen vector for each text of some tables."""
        kind, tables = pools[pool]
        encoder = encoders.get(kind, beyond.encoder)
        _, _, column, within, most = TEXTS[kind]
        options = {"column": column, "within": within, "most": most, "encoder": encoder}
        call = Call("encoders.vectors:encode", options, {"tables": tables})
        return Job(call, Resources(2000, 30, gpu=True, threads=None), encoders=[encoder])

    _add_tone(plan, run)
    kept = {"predictions": "parquet", "model": "safetensors", "notes": "parquet"}
    outputs = {name: files.shipped("{study}", f"{name}.{ending}") for name, ending in kept.items()}

    @plan.rule("beyond", outputs, logs="{study}", study=STUDIES)
    def ship(study: str) -> Job:
        """Choose a shipped model's recipe on corpora that it leaves out, and fit it to them all."""
        options = {
            "protocol": shipped.protocol(run.settings, run.corpora, study),
            "recipes": shipped.recipes(run.settings, run.corpora, study),
            "guides": getattr(beyond, study).guides,
        }
        return Job(Call("learning.shipping:ship", options), Resources(4000, 30))

    head = beyond.agreement.entailment
    entailed = {"predictions": "agreement/{dataset}/entailment.parquet"}

    @plan.rule("beyond", entailed, logs="agreement", priority=3, dataset=head.datasets)
    def entailment(dataset: str) -> Job:
        """Train an attention head over the frozen entailment model."""
        module = "agreement.beyond.entailment"
        protocol = replace(run.registry.protocol(datasets[dataset]), function=f"{module}:EveryPair")
        fit = Call(f"{module}:fit", {"settings": head, "soft": soft, "stacking": beyond.stacking})
        call = loop_call(protocol, [Model("entailment", "", "extension", fit)])
        return Job(call, Resources(3000, 45, gpu=True, threads=None), encoders=[head.encoder])

    scores = {"scores": "beyond/{study}/agreement/{pool}.parquet"}

    @plan.rule("beyond", scores, logs="{study}", study=STUDIES, pool=pools)
    def agreement_scores(study: str, pool: str) -> Job:
        """Score another study's conversations with the agreement model."""
        (kind, tables), source = pools[pool], datasets[AGREEMENT_SOURCE]
        options = {
            "within": TEXTS[kind].within,
            "inputs": beyond.agreement.candidates[PORTABLE],
            "soft": soft,
            "stacking": beyond.stacking,
            "seed": run.settings.splits.seed,
        }
        needs = {
            "items": files.items(source),
            "vectors": run.corpora.vectors(source, "responses"),
            "tables": tables,
            "their_vectors": f"beyond/{study}/vectors/{pool}",
            "held_out": [
                files.items(datasets[name])
                for name in tables
                if run.corpora.entries[datasets[name].corpus].source == source.corpus
            ],
        }
        return Job(Call("agreement.beyond.transfer:score", options, needs), Resources(2000, 10))

    @plan.rule("beyond", {"threads": EASE}, logs="summarization")
    def ease() -> Job:
        """Find which threads hold more agreement."""
        needs = {
            "items": list(map(files.items, run.corpora.in_paper("summarization"))),
            "agreement": "beyond/summarization/agreement/turns.parquet",
        }
        return Job(Call("summarization.experiments.thread_agreement:by_agreement", needs=needs))

    extensions = [
        files.predictions(part.dataset, part.name)
        for part in run.registry.parts
        if part.models[0].role == "extension" and not run.corpora.is_own(part.dataset)
    ]
    description = "The predictions that go beyond the studies. The papers report them."
    plan.target("beyond", description, [*extensions, EASE])
