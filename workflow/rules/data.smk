"""From pinned files to validated tables, and to each data set's items.

All runs share the downloads. Those happen on the machine where the run is started, because the
nodes of a cluster often lack the network.
"""


rule pull:
    """Fetch a pinned corpus into data/, and verify it."""
    input:
        check_receipt("shared/pull-{corpus}"),
    output:
        stamp="results/shared/pulled/{corpus}",
    wildcard_constraints: corpus=one_of(c.source for c in CORPORA.values() if c.pinned)
    priority: 10
    localrule: True
    resources: mem_mb=1000, runtime=30
    log: "<logs>/shared/pull-{corpus}.log"
    benchmark: "<benchmarks>/shared/pull-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.fetching.pull:pull --log {log}"
        " --value corpus={wildcards.corpus}"
        " --setting pin=run.pins.{wildcards.corpus} data=data --untracked data code"
        " --output stamp={output.stamp}"


rule pull_official:
    """Download an official CGA corpus, and pin it in a .dvc file of its own."""
    input:
        check_receipt("shared/pull_official-{corpus}"),
    output:
        stamp="results/shared/pulled/{corpus}",
    wildcard_constraints: corpus=one_of(c.name for c in CORPORA.values() if c.convokit)
    priority: 10
    localrule: True
    resources: mem_mb=1000, runtime=30
    log: "<logs>/shared/pull_official-{corpus}.log"
    benchmark: "<benchmarks>/shared/pull_official-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.fetching.official:pull --log {log}"
        " --value corpus={wildcards.corpus}"
        " --setting name=run.corpora.entries.{wildcards.corpus}.convokit data=data"
        " --untracked data code"
        " --output stamp={output.stamp}"


rule fetch_encoder:
    """Download a pretrained encoder, or take note of one in a folder."""
    input:
        check_receipt("shared/fetch_encoder-{encoder}"),
    output:
        stamp="results/shared/encoders/{encoder}",
    priority: 5
    localrule: True
    resources: mem_mb=1000, runtime=30
    log: "<logs>/shared/fetch_encoder-{encoder}.log"
    benchmark: "<benchmarks>/shared/fetch_encoder-{encoder}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job encoders.hub:fetch --log {log}"
        " --entry running.arguments:encoder {wildcards.encoder} --untracked code"
        " --output stamp={output.stamp}"


rule sample_corpus:
    """Write the model-written sample in a real corpus's layout."""
    input:
        check_receipt("data/sample_corpus-{corpus}"),
    output:
        folder=directory("<results>/raw/{corpus}"),
    resources: mem_mb=1000, runtime=5
    log: "<logs>/data/sample_corpus-{corpus}.log"
    benchmark: "<benchmarks>/data/sample_corpus-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.sample.writer:write --log {log}"
        " --entry running.arguments:sample {wildcards.corpus}"
        " --output folder={output.folder}"


rule sample_encoder:
    """Build a tiny, untrained encoder for the sample."""
    input:
        check_receipt("shared/sample_encoder"),
    output:
        folder=directory("results/shared/sample_encoder"),
    resources: mem_mb=1000, runtime=5
    log: "<logs>/shared/sample_encoder.log"
    benchmark: "<benchmarks>/shared/sample_encoder.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.sample.encoder:build --log {log}"
        " --output folder={output.folder}"


rule validate:
    """Read a corpus into tables, and check them against their schemas."""
    input:
        check_receipt("data/validate-{corpus}"),
        raw=raw_files,
    output:
        tables=directory("<results>/tables/{corpus}"),
    params:
        reader=lambda wildcards: CORPORA[wildcards.corpus].reader,
    priority: 5
    resources: mem_mb=2000, runtime=5
    log: "<logs>/data/validate-{corpus}.log"
    benchmark: "<benchmarks>/data/validate-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.validation:write_tables --log {log}"
        " --entry running.arguments:reading {wildcards.corpus}"
        " --imports corpora.readers.{params.reader} --after {input.raw}"
        " --output tables={output.tables}"


rule items:
    """Make a data set's labelled items from validated tables, as STUDY/items.py says."""
    input:
        check_receipt("{study}/items-{dataset}"),
        tables=lambda wildcards: tables(DATASETS[wildcards.dataset].corpora),
    output:
        table="<results>/{study}/{dataset}/items.parquet",
    wildcard_constraints: dataset=one_of(DATASETS)
    priority: 5
    resources: mem_mb=1500, runtime=5
    log: "<logs>/{study}/items-{dataset}.log"
    benchmark: "<benchmarks>/{study}/items-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.items:write --log {log}"
        " --entry running.arguments:items {wildcards.dataset}"
        " --output items={output.table}"
