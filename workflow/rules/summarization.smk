"""The summarization study: which sentences of an argument belong in its summary?

The models' entries, in src/threadlab/summarization/entries.py, say which rule trains each model.
"""

DIALOGUES = [dataset.name for dataset in RUN.corpora.in_paper("summarization")]


rule forum_text:
    """Gather IAC text for the word vectors, without any thread of a test corpus."""
    input:
        check_receipt("summarization/forum_text"),
        iac="<results>/tables/iac",
        tested=tested("summarization"),
    output:
        text="<results>/summarization/fitted/forum.txt",
    resources: mem_mb=1500, runtime=5
    log: "<logs>/summarization/forum_text.log"
    benchmark: "<benchmarks>/summarization/forum_text.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job corpora.forum_text:gather --log {log}"
        " --input iac={input.iac} tested={input.tested}"
        " --setting size=summarization.vectors.fitting.words seed=splits.seed"
        " --output text={output.text}"


rule fit_vectors:
    """Fit word2vec or GloVe."""
    input:
        check_receipt("summarization/fit_vectors-{kind}"),
        text="<results>/summarization/fitted/forum.txt",
    output:
        vectors="<results>/summarization/fitted/{kind}.npz",
    resources: mem_mb=2000, runtime=15, gpu=lambda w: GPU if w.kind == "glove" else 0
    log: "<logs>/summarization/fit_vectors-{kind}.log"
    benchmark: "<benchmarks>/summarization/fit_vectors-{kind}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.vector_fitting:fit --log {log} --gpu {resources.gpu}"
        " --input text={input.text} --value kind={wildcards.kind}"
        " --setting settings=summarization.vectors.fitting seed=splits.seed"
        " --output vectors={output.vectors}"


rule cut_vectors:
    """Read a user's pretrained word vectors."""
    input:
        check_receipt("summarization/cut_vectors-{kind}"),
        tested=tested("summarization"),
    output:
        vectors="<results>/summarization/pretrained/{kind}.npz",
    resources: mem_mb=6000, runtime=15
    log: "<logs>/summarization/cut_vectors-{kind}.log"
    benchmark: "<benchmarks>/summarization/cut_vectors-{kind}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.vector_fitting:cut --log {log}"
        " --input tested={input.tested} --value kind={wildcards.kind}"
        " --setting file=summarization.vectors.{wildcards.kind}"
        " --output vectors={output.vectors}"


rule sentence_features:
    """Extract every feature group, with and without coreference resolution."""
    input:
        check_receipt("summarization/sentence_features-{dataset}"),
        sentences="<results>/summarization/{dataset}/items.parquet",
        nps_chat="<results>/tables/nps_chat",
    output:
        features="<results>/summarization/{dataset}/features.parquet",
        resolved="<results>/summarization/{dataset}/resolved.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/sentence_features-{dataset}.log"
    benchmark: "<benchmarks>/summarization/sentence_features-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.features:extract --log {log}"
        " --input items={input.sentences} nps_chat={input.nps_chat} --setting dictionary=liwc"
        " --output features={output.features} resolved={output.resolved}"


rule rankers:
    """Rank sentences with the baselines and the classic summarizers, which learn no weights."""
    input:
        model_inputs(),
        sentences="<results>/summarization/{dataset}/items.parquet",
    output:
        predictions=update("<results>/summarization/{dataset}/predictions/{part}.parquet"),
    wildcard_constraints: part=parts_of("rankers")
    threads: model_threads()
    resources: **model_resources()
    log: "<logs>/summarization/rankers-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/rankers-{dataset}-{part}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} {wildcards.part}"
        " --after {input.sentences} {input.encoders}"
        " --output predictions={output.predictions}"


use rule rankers as svm with:
    """Train the SVMs, on sentence_features and on the word vectors."""
    wildcard_constraints: part=parts_of("svm")
    log: "<logs>/summarization/svm-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/svm-{dataset}-{part}.tsv"


use rule rankers as networks with:
    """Train the BiLSTM and the CNN-BiLSTM on one kind of word vectors."""
    wildcard_constraints: part=parts_of("networks")
    log: "<logs>/summarization/networks-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/networks-{dataset}-{part}.tsv"


use rule rankers as ablation with:
    """Train the SVM with each feature group alone, added and removed."""
    wildcard_constraints: part=parts_of("ablation")
    log: "<logs>/summarization/ablation-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/ablation-{dataset}-{part}.tsv"


use rule rankers as transfer with:
    """Train SVMs on one corpus, and test them on the others."""
    wildcard_constraints: part=parts_of("transfer")
    log: "<logs>/summarization/transfer-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/transfer-{dataset}-{part}.tsv"


use rule rankers as linking with:
    """Find the important sentences by their likeness to people's summaries."""
    wildcard_constraints: part=parts_of("linking")
    log: "<logs>/summarization/linking-{dataset}-{part}.log"
    benchmark: "<benchmarks>/summarization/linking-{dataset}-{part}.tsv"


rule extracts:
    """Cut every model of the study at the gold length, and score its extracts."""
    input:
        check_receipt("summarization/extracts-{dataset}"),
        tables=tables_of_dataset,
        sentences="<results>/summarization/{dataset}/items.parquet",
        scored=replicated_summaries,
    output:
        predictions="<results>/summarization/{dataset}/predictions/extracts.parquet",
        measures="<results>/summarization/{dataset}/measures.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/extracts-{dataset}.log"
    benchmark: "<benchmarks>/summarization/extracts-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.experiments.extracts:run --log {log}"
        " --input tables={input.tables} items={input.sentences} scored={input.scored}"
        " --value dataset={wildcards.dataset}"
        " --output predictions={output.predictions} measures={output.measures}"


rule category_weights:
    """Weigh each word category in an SVM of categories alone."""
    input:
        check_receipt("summarization/category_weights-{dataset}"),
        sentences="<results>/summarization/{dataset}/items.parquet",
        features="<results>/summarization/{dataset}/features.parquet",
    output:
        categories="<results>/summarization/{dataset}/categories.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/category_weights-{dataset}.log"
    benchmark: "<benchmarks>/summarization/category_weights-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.experiments.categories:weigh --log {log}"
        " --input items={input.sentences} features={input.features}"
        " --value dataset={wildcards.dataset} --setting settings=summarization.svm splits=splits"
        " --output categories={output.categories}"


rule dialogue_acts:
    """Measure the dialogue-act tagger on held-out chat logs."""
    input:
        check_receipt("summarization/dialogue_acts"),
        tables="<results>/tables/nps_chat",
    output:
        measures="<results>/summarization/tagger.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/dialogue_acts.log"
    benchmark: "<benchmarks>/summarization/dialogue_acts.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.dialogue_acts:evaluate --log {log}"
        " --input tables={input.tables} --setting splits=splits"
        " --output measures={output.measures}"


rule pronouns:
    """Measure the pronoun resolver on a labelled sample."""
    input:
        check_receipt("summarization/pronouns"),
        tables="<results>/tables/pronouns",
    output:
        measures="<results>/summarization/resolver.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/pronouns.log"
    benchmark: "<benchmarks>/summarization/pronouns.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.experiments.pronouns:evaluate --log {log}"
        " --input tables={input.tables}"
        " --output measures={output.measures}"


rule describe_dialogues:
    """Count the sentences of each corpus, and the weights of its pyramids."""
    input:
        check_receipt("summarization/describe_dialogues"),
        sentences=expand("<results>/summarization/{name}/items.parquet", name=DIALOGUES),
        tables=tables(DIALOGUES),
    output:
        statistics="<results>/summarization/statistics.parquet",
        weights="<results>/summarization/weights.parquet",
        quoted="<results>/summarization/quoted.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/describe_dialogues.log"
    benchmark: "<benchmarks>/summarization/describe_dialogues.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.descriptions:describe --log {log}"
        " --input items={input.sentences} tables={input.tables}"
        " --output statistics={output.statistics} weights={output.weights} quoted={output.quoted}"


rule collect_summarization:
    """Gather the predictions, their side tables and the record of the run."""
    input:
        check_receipt("summarization/collect_summarization"),
        parts=predictions(parts_in_paper("summarization")),
        notes=list(model_notes("summarization")),
        categories=expand("<results>/summarization/{name}/categories.parquet", name=DIALOGUES),
        measures=expand("<results>/summarization/{name}/measures.parquet", name=DIALOGUES),
        tagger="<results>/summarization/tagger.parquet",
        resolver="<results>/summarization/resolver.parquet",
        threads="<results>/beyond/ease.parquet",
        statistics="<results>/summarization/statistics.parquet",
        weights="<results>/summarization/weights.parquet",
        quoted="<results>/summarization/quoted.parquet",
    output:
        predictions="<results>/report/predictions/summarization.parquet",
        side_tables=directory("<results>/report/predictions/summarization"),
    params:
        notes=as_side_tables(model_notes("summarization")),
    resources: mem_mb=2000, runtime=5
    log: "<logs>/summarization/collect_summarization.log"
    benchmark: "<benchmarks>/summarization/collect_summarization.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job running.record:collect --log {log}"
        " --entry running.arguments:record summarization liwc nps_chat iac"
        " --setting scale=run.scale command=run.command"
        " --input parts={input.parts} tables.categories={input.categories}"
        " tables.measures={input.measures} {input.tagger} {input.resolver}"
        " tables.threads={input.threads} tables.statistics={input.statistics}"
        " tables.weights={input.weights} tables.quoted={input.quoted} {params.notes}"
        " --output predictions={output.predictions} side_tables={output.side_tables}"
