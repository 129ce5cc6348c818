"""The agreement study: does a reply agree with what it answers, disagree, or neither?

The models' entries, in src/threadlab/agreement/entries.py, say which rule trains each model.
"""

from threadlab.agreement.entries import corpora_of_pairs, memory_mb

PAIRED = list(corpora_of_pairs(RUN)["corpora"])
INSPECTED = ["createdebate", "iac_spans"]  # The paper shows their heaviest features and mistakes.
ALL_PAIRS_MB = memory(memory_mb(SETTINGS))


rule shared_pairs:
    """Find the pairs that share text across corpora."""
    input:
        check_receipt("agreement/shared_pairs"),
        pairs=expand("<results>/agreement/{name}/items.parquet", name=PAIRED),
    output:
        shared="<results>/agreement/shared.parquet",
    resources: mem_mb=ALL_PAIRS_MB, runtime=5
    log: "<logs>/agreement/shared_pairs.log"
    benchmark: "<benchmarks>/agreement/shared_pairs.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.shared_text:find --log {log}"
        " --entry agreement.entries:corpora_of_pairs --input items={input.pairs}"
        " --output shared={output.shared}"


rule latent_space:
    """Fit the space in which sentences and phrases are compared."""
    input:
        check_receipt("agreement/latent_space"),
        wiki_trees="<results>/tables/wiki_trees",
        tested=tested("agreement", CORPORA["wiki_trees"].site),
    output:
        space="<results>/agreement/space.npz",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/agreement/latent_space.log"
    benchmark: "<benchmarks>/agreement/latent_space.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.extraction:fit_space --log {log}"
        " --input wiki_trees={input.wiki_trees} tested={input.tested}"
        " --setting dimensions=agreement.similarity.dimensions"
        " --output space={output.space}"


rule pair_features:
    """Extract the seven feature groups, once."""
    input:
        check_receipt("agreement/pair_features-{dataset}"),
        pairs="<results>/agreement/{dataset}/items.parquet",
        space="<results>/agreement/space.npz",
    output:
        features="<results>/agreement/{dataset}/features.npz",
    resources: mem_mb=ALL_PAIRS_MB, runtime=60
    log: "<logs>/agreement/pair_features-{dataset}.log"
    benchmark: "<benchmarks>/agreement/pair_features-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.extraction:extract --log {log}"
        " --input items={input.pairs} space={input.space}"
        " --setting threshold=agreement.similarity.threshold dictionary=liwc"
        " --output features={output.features}"


rule grid:
    """Train the baselines and the study's models on pair_features, and test on every corpus."""
    input:
        model_inputs(),
        pairs="<results>/agreement/{dataset}/items.parquet",
    output:
        predictions=update("<results>/agreement/{dataset}/predictions/{part}.parquet"),
        notes=update("<results>/agreement/{dataset}/notes/{part}.parquet"),
    wildcard_constraints: part=parts_of("grid")
    threads: model_threads()
    resources: **model_resources()
    log: "<logs>/agreement/grid-{dataset}-{part}.log"
    benchmark: "<benchmarks>/agreement/grid-{dataset}-{part}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} {wildcards.part}"
        " --after {input.pairs} {input.encoders}"
        " --output predictions={output.predictions} notes={output.notes}"


use rule grid as learning_curves with:
    """Train on growing shares of the pairs."""
    wildcard_constraints: part=parts_of("learning_curves")
    log: "<logs>/agreement/learning_curves-{dataset}-{part}.log"
    benchmark: "<benchmarks>/agreement/learning_curves-{dataset}-{part}.tsv"


use rule grid as none_sensitivity with:
    """Test some of the models where a rule, and no rating, gives the label none."""
    wildcard_constraints: part=parts_of("none_sensitivity")
    log: "<logs>/agreement/none_sensitivity-{dataset}-{part}.log"
    benchmark: "<benchmarks>/agreement/none_sensitivity-{dataset}-{part}.tsv"


rule describe_pairs:
    """Count the pairs, and hold the side rule against what posters on CreateDebate meant."""
    input:
        check_receipt("agreement/describe_pairs"),
        pairs=expand("<results>/agreement/{name}/items.parquet", name=PAIRED),
        shared="<results>/agreement/shared.parquet",
    output:
        statistics="<results>/agreement/statistics.parquet",
        predictions="<results>/agreement/label_noise.parquet",
    resources: mem_mb=ALL_PAIRS_MB, runtime=5
    log: "<logs>/agreement/describe_pairs.log"
    benchmark: "<benchmarks>/agreement/describe_pairs.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.descriptions:describe --log {log}"
        " --input items={input.pairs} shared={input.shared} --value intents=createdebate"
        " --output statistics={output.statistics} predictions={output.predictions}"


rule heaviest_features:
    """List the heaviest features, without user names."""
    input:
        check_receipt("agreement/heaviest_features"),
        pairs=expand("<results>/agreement/{name}/items.parquet", name=INSPECTED),
        features=expand("<results>/agreement/{name}/features.npz", name=INSPECTED),
        tables=tables(DATASETS[name].corpus for name in INSPECTED),
    output:
        weights="<results>/agreement/weights.parquet",
    resources: mem_mb=2500, runtime=5
    log: "<logs>/agreement/heaviest_features.log"
    benchmark: "<benchmarks>/agreement/heaviest_features.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.descriptions:weigh --log {log}"
        " --input items={input.pairs} features={input.features} tables={input.tables}"
        " --setting groups=agreement.selectable classifier=agreement.classifier"
        " --output weights={output.weights}"


rule mistakes:
    """Count the kinds of misclassified pairs, and find the surest of them."""
    input:
        check_receipt("agreement/mistakes"),
        pairs=expand("<results>/agreement/{name}/items.parquet", name=INSPECTED),
        predictions=expand("<results>/agreement/{name}/predictions/main.parquet", name=INSPECTED),
    output:
        kinds="<results>/agreement/mistake_kinds.parquet",
        mistakes="<results>/agreement/mistakes.parquet",
        texts="<results>/agreement/mistake_texts.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/agreement/mistakes.log"
    benchmark: "<benchmarks>/agreement/mistakes.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.mistakes:analyse --log {log}"
        " --input items={input.pairs} predictions={input.predictions}"
        " --output kinds={output.kinds} mistakes={output.mistakes} texts={output.texts}"


rule collect_agreement:
    """Gather the predictions, their side tables and the record of the run."""
    input:
        check_receipt("agreement/collect_agreement"),
        parts=predictions(parts_in_paper("agreement")),
        notes=list(model_notes("agreement")),
        label_noise="<results>/agreement/label_noise.parquet",
        statistics="<results>/agreement/statistics.parquet",
        weights="<results>/agreement/weights.parquet",
        mistakes="<results>/agreement/mistakes.parquet",
        mistake_kinds="<results>/agreement/mistake_kinds.parquet",
    output:
        predictions="<results>/report/predictions/agreement.parquet",
        side_tables=directory("<results>/report/predictions/agreement"),
    params:
        notes=as_side_tables(model_notes("agreement")),
    resources: mem_mb=ALL_PAIRS_MB, runtime=5
    log: "<logs>/agreement/collect_agreement.log"
    benchmark: "<benchmarks>/agreement/collect_agreement.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job running.record:collect --log {log}"
        " --entry running.arguments:record agreement liwc wiki_trees"
        " --setting scale=run.scale command=run.command"
        " --input parts={input.parts} {input.label_noise}"
        " tables.statistics={input.statistics} tables.weights={input.weights}"
        " tables.mistakes={input.mistakes} tables.mistake_kinds={input.mistake_kinds}"
        " {params.notes}"
        " --output predictions={output.predictions} side_tables={output.side_tables}"
