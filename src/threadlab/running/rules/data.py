"""From pinned files to validated tables, and to each data set's items."""

from pathlib import Path

from threadlab.core.calls import Call
from threadlab.core.digests import signature
from threadlab.core.places import SHARED
from threadlab.corpora.entries import STUDIES
from threadlab.learning import files
from threadlab.learning.entries import Resources
from threadlab.registry.encoders import encoders_in
from threadlab.running.rules.plan import SAMPLE_ENCODER, File, Job, Plan, encoder_files, encoder_key
from threadlab.running.run import Run

DOWNLOAD = Resources(1000, 30)


def add_rules(plan: Plan, run: Run) -> None:
    """Add the rules that fetch and validate corpora and make items, and the target `data`."""
    corpora = run.corpora.entries
    encoders = {encoder_key(encoder): encoder for _, encoder in encoders_in(run.settings)}
    network = {"data": run.settings.data}
    pinned = [name for name, entry in corpora.items() if entry.pinned]
    sources = [corpora[name].source for name in pinned]
    official = [name for name, entry in corpora.items() if entry.convokit]
    pulled = {"stamp": SHARED / "pulled/{corpus}"}

    @plan.rule("data", pulled, priority=10, local=True, corpus=sources)
    def pull(corpus: str) -> Job:
        """Fetch a pinned corpus into data/, and verify it."""
        call = Call("corpora.fetching.pull:pull", {"corpus": corpus, "pin": run.pins.get(corpus)})
        return Job(call, DOWNLOAD, untracked=network, tracks_code=False)

    @plan.rule("data", pulled, priority=10, local=True, corpus=official)
    def pull_official(corpus: str) -> Job:
        """Download an official CGA corpus, and pin it in a .dvc file of its own."""
        options = {"corpus": corpus, "name": corpora[corpus].convokit}
        call = Call("corpora.fetching.official:pull", options)
        return Job(call, DOWNLOAD, untracked=network, tracks_code=False)

    fetched = {"stamp": SHARED / "encoders/{encoder}"}

    @plan.rule("data", fetched, priority=5, local=True, encoder=encoders)
    def fetch_encoder(encoder: str) -> Job:
        """Download a pretrained encoder, or take note of one in a folder."""
        name, revision = encoders[encoder].name, encoders[encoder].revision
        call = Call("encoders.hub:fetch", {"name": name, "revision": revision})
        return Job(call, DOWNLOAD, version=signature(Path(name)), tracks_code=False)

    sampled = [name for name, entry in corpora.items() if entry.sample]

    @plan.rule("data", {"folder": "raw/{corpus}/"}, corpus=sampled)
    def sample_corpus(corpus: str) -> Job:
        """Write the model-written sample in a real corpus's layout."""
        layout = Call(str(corpora[corpus].sample))
        return Job(Call("corpora.sample.writer:write", {"corpus": corpus, "layout": layout}))

    @plan.rule("data", {"folder": f"../{SHARED.name}/{SAMPLE_ENCODER.name}/"})
    def sample_encoder() -> Job:
        """Build a tiny, untrained encoder for the sample."""
        return Job(Call("corpora.sample.encoder:build"))

    @plan.rule("data", {"tables": files.tables("{corpus}/")}, priority=5, corpus=corpora)
    def validate(corpus: str) -> Job:
        """Read a corpus into tables, and check them against their schemas."""
        entry = corpora[corpus]
        # The folder data/ is never an output, since Snakemake would delete it before a pull.
        supplied: list[File] = [SHARED / "pulled" / entry.source]
        source = f"data/{entry.source}"
        if entry.file:
            supplied, source = [], entry.file
        elif run.scale == "sample":
            supplied, source = [f"raw/{corpus}"], plan.locate(f"raw/{corpus}")
        return Job(
            Call(
                "corpora.validation:write_tables", {"reader": entry.reader, "layout": entry.layout}
            ),
            Resources(2000, 5),
            after=supplied,
            modules=[f"corpora.readers.{entry.reader}"],
            version=entry.file and run.data_digest(entry),
            untracked={"source": source},
        )

    datasets = run.corpora.datasets
    table = {"items": "{study}/{dataset}/items.parquet"}

    @plan.rule("data", table, logs="{study}", priority=5, study=STUDIES, dataset=datasets)
    def items(study: str, dataset: str) -> Job:
        """Make a data set's labelled items from validated tables."""
        options = {"dataset": dataset, "make": run.registry.items(datasets[dataset])}
        return Job(Call("learning.items:write", options), Resources(1500, 5))

    needed = [*pinned, *(dataset.corpus for dataset in run.corpora.in_paper("derailment"))]
    plan.target(
        "data",
        "All that needs the network, so that the rest runs offline.",
        [*map(files.tables, dict.fromkeys(needed)), *map(encoder_files, encoders.values())],
    )
