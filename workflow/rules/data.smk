"""Pinned files to validated tables."""


# A cluster's compute nodes often have no network.
localrules:
    pull,
    pull_official,
    fetch_encoder,


rule pull:
    """Fetch a pinned corpus into data/, and verify it."""
    output:
        stamp=f"{SHARED}/pulled/{{corpus}}",
    params:
        **RUN.job(
            "corpora.fetching.pull:pull",
            pin=lambda w: RUN.pins[w.corpus],
            untracked={"data": SETTINGS.data},
            by_code=False,
        ),
    wildcard_constraints:
        corpus="|".join(PINNED),
    priority: 10
    log:
        RUN.log("data/pull-{corpus}"),
    benchmark:
        RUN.benchmark("data/pull-{corpus}")
    resources:
        mem_mb=1000,
        runtime=30,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule pull_official:
    """Download an official CGA corpus, and pin it in a .dvc file of its own."""
    output:
        stamp=f"{SHARED}/pulled/{{corpus}}",
    params:
        **RUN.job("corpora.fetching.official:pull", untracked={"data": SETTINGS.data}, by_code=False),
    wildcard_constraints:
        corpus="|".join(CONVOKIT_NAMES),
    priority: 10
    log:
        RUN.log("data/pull_official-{corpus}"),
    benchmark:
        RUN.benchmark("data/pull_official-{corpus}")
    resources:
        mem_mb=1000,
        runtime=30,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule fetch_encoder:
    """Download a pretrained encoder, or take note of one in a folder."""
    output:
        stamp=f"{SHARED}/encoders/{{encoder}}",
    params:
        **RUN.job(
            "text.hub:fetch",
            name=lambda w: ENCODERS[w.encoder].name,
            revision=lambda w: ENCODERS[w.encoder].revision,
            watch=lambda w: ENCODERS[w.encoder].name,
            by_code=False,
        ),
    priority: 5
    log:
        RUN.log("data/fetch_encoder-{encoder}"),
    benchmark:
        RUN.benchmark("data/fetch_encoder-{encoder}")
    resources:
        mem_mb=1000,
        runtime=30,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule sample_corpus:
    """Write the model-written sample in a real corpus's layout."""
    output:
        folder=directory(f"{RUN.folder}/raw/{{corpus}}"),
    params:
        **RUN.job("sample.layouts:write"),
    log:
        RUN.log("data/sample_corpus-{corpus}"),
    benchmark:
        RUN.benchmark("data/sample_corpus-{corpus}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule sample_encoder:
    """Build a tiny, untrained encoder for the sample."""
    output:
        folder=directory(f"{SHARED}/sample_encoder"),
    params:
        **RUN.job("sample.encoder:build"),
    log:
        RUN.log("data/sample_encoder"),
    benchmark:
        RUN.benchmark("data/sample_encoder")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule validate:
    """Read a corpus into tables, and check them against their schemas."""
    input:
        supplied=lambda w: supplied(w.corpus),
    output:
        tables=directory(RUN.tables("{corpus}")),
    params:
        **RUN.job(
            "corpora.validation:write_tables",
            also=lambda w: [f"corpora.readers.{reader(w.corpus)}"],
            reader=lambda w: reader(w.corpus),
            digest=lambda w: RUN.user_source(w.corpus) and RUN.data_digest(w.corpus),
            untracked={"source": lambda w: source(w.corpus)},
        ),
    priority: 5
    log:
        RUN.log("data/validate-{corpus}"),
    benchmark:
        RUN.benchmark("data/validate-{corpus}")
    resources:
        mem_mb=2000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule data:
    """All that needs the network, so that the rest runs offline."""
    input:
        [RUN.tables(corpus) for corpus in PINNED],
        [RUN.tables(test) for test in SETTINGS.derailment.tests if test in CONVOKIT_NAMES],
        [encoder_files(own) for own in ENCODERS.values()],
