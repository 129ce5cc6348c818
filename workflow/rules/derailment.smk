"""The derailment study: will a civil conversation end in a personal attack?

The models' entries, in src/threadlab/derailment/entries.py, say which rule trains each model.
"""

from threadlab.derailment.entries import THREAD_CORPORA, pretraining_source, views

HIERARCHICAL, MATCHED = SETTINGS.derailment.hierarchical, SETTINGS.derailment.matched
FORECAST = [dataset.name for dataset in RUN.corpora.in_paper("derailment")]
# A data set is pretrained on its own reply trees or, if it has none, on the data set `threads`.
PRETRAINED_ON = list(dict.fromkeys(pretraining_source(DATASETS[name]).name for name in FORECAST))
DESCRIBED = list(dict.fromkeys(FORECAST + PRETRAINED_ON))


rule unlabelled_threads:
    """Gather threads to pretrain on, none of which overlaps a labelled conversation."""
    input:
        check_receipt("derailment/unlabelled_threads"),
        threads=tables(THREAD_CORPORA),
        tested=tested("derailment"),
    output:
        conversations="<results>/derailment/threads/items.parquet",
    resources: mem_mb=1500, runtime=5
    log: "<logs>/derailment/unlabelled_threads.log"
    benchmark: "<benchmarks>/derailment/unlabelled_threads.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.items:write --log {log}"
        " --entry derailment.entries:unlabelled"
        " --output items={output.conversations}"


rule encode:
    """Compute frozen vectors, of each comment or of each prefix.

    The encoder's cache outlives the job, so an interruption loses little.
    """
    input:
        check_receipt("derailment/encode-{dataset}-{view}"),
        conversations="<results>/derailment/{dataset}/items.parquet",
        first=encoded_first,
        encoder=lambda wildcards: encoder_files(views(SETTINGS)[wildcards.view][0]),
    output:
        vectors="<results>/derailment/{dataset}/{view}.safetensors",
    wildcard_constraints: view=one_of(views(SETTINGS))
    priority: 2
    threads: ENCODING_THREADS
    resources: mem_mb=4000, runtime=60, gpu=GPU
    log: "<logs>/derailment/encode-{dataset}-{view}.log"
    benchmark: "<benchmarks>/derailment/encode-{dataset}-{view}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job derailment.encoding:encode --log {log} --gpu {resources.gpu}"
        " --entry derailment.entries:encoding {wildcards.dataset} {wildcards.view}"
        " --untracked tune"
        " --input items={input.conversations} --after {input.encoder} {input.first}"
        " --output vectors={output.vectors}"


rule pretrain_structure:
    """Pretrain the conversation layers on the reply tree, by derailment/models/structure.py.

    In place of predictions, it writes how often each held-out comment's parent is found.
    """
    input:
        check_receipt("derailment/pretrain_structure-{dataset}"),
        conversations="<results>/derailment/{dataset}/items.parquet",
        encoding=(
            encoder_files(HIERARCHICAL.encoder)
            if HIERARCHICAL.trainable_layers
            else "<results>/derailment/{dataset}/comments.safetensors"
        ),
    output:
        models=directory("<results>/derailment/{dataset}/structure"),
        predictions="<results>/derailment/{dataset}/measures.parquet",
    priority: 1
    resources: **pretraining_resources(HIERARCHICAL)
    log: "<logs>/derailment/pretrain_structure-{dataset}.log"
    benchmark: "<benchmarks>/derailment/pretrain_structure-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry derailment.entries:pretraining {wildcards.dataset} comments"
        " --after {input.encoding}"
        " --output models={output.models} predictions={output.predictions}"


rule pretrain_matched:
    """Pretrain the conversation layers over the encoder of the concatenation baseline."""
    input:
        check_receipt("derailment/pretrain_matched-{dataset}"),
        conversations="<results>/derailment/{dataset}/items.parquet",
        encoding=(
            encoder_files(MATCHED.encoder)
            if MATCHED.trainable_layers
            else "<results>/derailment/{dataset}/matched.safetensors"
        ),
    output:
        models=directory("<results>/derailment/{dataset}/matched_structure"),
        predictions="<results>/derailment/{dataset}/matched.parquet",
    priority: 1
    resources: **pretraining_resources(MATCHED)
    log: "<logs>/derailment/pretrain_matched-{dataset}.log"
    benchmark: "<benchmarks>/derailment/pretrain_matched-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry derailment.entries:pretraining {wildcards.dataset} matched"
        " --after {input.encoding}"
        " --output models={output.models} predictions={output.predictions}"


rule craft_text:
    """Gather IAC text for CRAFT's word vectors, without any thread of a test corpus."""
    input:
        check_receipt("derailment/craft_text"),
        iac="<results>/tables/iac",
        tested=tested("derailment"),
    output:
        text="<results>/derailment/threads/forum.txt",
    resources: mem_mb=2000, runtime=5
    log: "<logs>/derailment/craft_text.log"
    benchmark: "<benchmarks>/derailment/craft_text.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.forum_text:gather --log {log}"
        " --input iac={input.iac} tested={input.tested}"
        " --setting size=derailment.craft.forum_words seed=splits.seed"
        " --output text={output.text}"


rule pretrain_craft:
    """Pretrain CRAFT to generate the next comment."""
    input:
        check_receipt("derailment/pretrain_craft-{dataset}"),
        conversations="<results>/derailment/{dataset}/items.parquet",
        forum=lambda wildcards: rules.craft_text.output if wildcards.dataset == "threads" else [],
    output:
        pretrained="<results>/derailment/{dataset}/craft/pretrained.safetensors",
    priority: 1
    resources: mem_mb=2500, runtime=60, gpu=GPU
    log: "<logs>/derailment/pretrain_craft-{dataset}.log"
    benchmark: "<benchmarks>/derailment/pretrain_craft-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job derailment.models.craft:pretrain --log {log} --gpu {resources.gpu}"
        " --input items={input.conversations} forum={input.forum}"
        " --setting network=derailment.craft.network training=derailment.craft.pretraining"
        " splits=splits"
        " --output pretrained={output.pretrained}"


rule forecaster:
    """Train one hierarchical forecaster, or the concatenation baseline, in every fold and seed.

    It reads the vectors that `encode` writes, such as comments.safetensors. `hierarchical_full`
    also starts from the weights in structure/, from `pretrain_structure`. The part's settings and
    seeds are in derailment/entries.py. In derailment/models/, hierarchical.py builds the network,
    neural.py trains it, and objective.py has its loss.
    """
    input:
        model_inputs(),
        conversations="<results>/derailment/{dataset}/items.parquet",
    output:
        predictions=update("<results>/derailment/{dataset}/predictions/{part}.parquet"),
        models=update(directory("<results>/derailment/{dataset}/models/{part}")),
    wildcard_constraints: part=parts_of("forecaster")
    threads: model_threads()
    resources: **model_resources()
    log: "<logs>/derailment/forecaster-{dataset}-{part}.log"
    benchmark: "<benchmarks>/derailment/forecaster-{dataset}-{part}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} {wildcards.part}"
        " --after {input.conversations} {input.encoders}"
        " --output predictions={output.predictions} models={output.models}"


use rule forecaster as craft with:
    """Train CRAFT in every fold and seed, from the weights of pretrain_craft."""
    wildcard_constraints: part=parts_of("craft")
    log: "<logs>/derailment/craft-{dataset}-{part}.log"
    benchmark: "<benchmarks>/derailment/craft-{dataset}-{part}.tsv"


rule forecast_baselines:
    """Train the baselines: trivial ones, a bag of words and hand-crafted features."""
    input:
        model_inputs(),
        conversations="<results>/derailment/{dataset}/items.parquet",
    output:
        predictions=update("<results>/derailment/{dataset}/predictions/{part}.parquet"),
    wildcard_constraints: part=parts_of("forecast_baselines")
    threads: model_threads()
    resources: **model_resources()
    log: "<logs>/derailment/forecast_baselines-{dataset}-{part}.log"
    benchmark: "<benchmarks>/derailment/forecast_baselines-{dataset}-{part}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} {wildcards.part}"
        " --after {input.conversations} {input.encoders}"
        " --output predictions={output.predictions}"


rule describe_conversations:
    """Count the conversations, and note the facts by which subsets are cut."""
    input:
        check_receipt("derailment/describe_conversations"),
        conversations=expand("<results>/derailment/{name}/items.parquet", name=DESCRIBED),
    output:
        tested="<results>/derailment/tested.parquet",
        statistics="<results>/derailment/statistics.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/derailment/describe_conversations.log"
    benchmark: "<benchmarks>/derailment/describe_conversations.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job derailment.descriptions:describe --log {log}"
        " --input items={input.conversations}"
        " --output tested={output.tested} statistics={output.statistics}"


rule collect_derailment:
    """Gather the predictions, their side tables and the record of the run."""
    input:
        check_receipt("derailment/collect_derailment"),
        parts=predictions(parts_in_paper("derailment")),
        notes=list(model_notes("derailment")),
        measures=expand("<results>/derailment/{name}/measures.parquet", name=PRETRAINED_ON),
        tested="<results>/derailment/tested.parquet",
        statistics="<results>/derailment/statistics.parquet",
    output:
        predictions="<results>/report/predictions/derailment.parquet",
        side_tables=directory("<results>/report/predictions/derailment"),
    params:
        notes=as_side_tables(model_notes("derailment")),
        also_read=list(THREAD_CORPORA) if "threads" in PRETRAINED_ON else [],
    resources: mem_mb=2000, runtime=5
    log: "<logs>/derailment/collect_derailment.log"
    benchmark: "<benchmarks>/derailment/collect_derailment.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job running.record:collect --log {log}"
        " --entry running.arguments:record derailment seed_factors {params.also_read}"
        " --setting scale=run.scale command=run.command"
        " --input parts={input.parts} tables.measures={input.measures}"
        " tables.items={input.tested} tables.statistics={input.statistics} {params.notes}"
        " --output predictions={output.predictions} side_tables={output.side_tables}"
