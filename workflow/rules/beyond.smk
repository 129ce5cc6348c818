"""The models that go beyond the studies: ours, what they read, and a user's own."""

ENTAILMENT = SETTINGS.beyond.agreement.entailment


rule model:
    """Train a user's model, or any other whose entry names no rule."""
    input:
        model_inputs(),
        labelled="<results>/{study}/{dataset}/items.parquet",
    output:
        predictions="<results>/{study}/{dataset}/predictions/{part}.parquet",
        notes="<results>/{study}/{dataset}/notes/{part}.parquet",
        models=directory("<results>/{study}/{dataset}/models/{part}"),
    wildcard_constraints: part=parts_of("model")
    threads: model_threads()
    resources: **model_resources()
    log: "<logs>/{study}/model-{dataset}-{part}.log"
    benchmark: "<benchmarks>/{study}/model-{dataset}-{part}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} {wildcards.part}"
        " --after {input.labelled} {input.encoders}"
        " --output predictions={output.predictions} notes={output.notes} models={output.models}"


rule by_comment:
    """Write a data set's conversations with a row per comment."""
    input:
        check_receipt("derailment/by_comment-{dataset}"),
        conversations="<results>/derailment/{dataset}/items.parquet",
    output:
        comments="<results>/derailment/{dataset}/by_comment.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/derailment/by_comment-{dataset}.log"
    benchmark: "<benchmarks>/derailment/by_comment-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job derailment.beyond.comments:write --log {log}"
        " --input items={input.conversations}"
        " --output comments={output.comments}"


rule text_vectors:
    """Compute a frozen vector for each text of a pool, such as a study's sentences."""
    input:
        check_receipt("{study}/text_vectors-{pool}"),
        tables=pooled_tables,
        encoder=lambda wildcards: encoder_files(pooled(wildcards.study, wildcards.pool)[0].encoder),
    output:
        vectors=directory("<results>/beyond/{study}/vectors/{pool}"),
    priority: 2
    threads: ENCODING_THREADS
    resources: mem_mb=2000, runtime=30, gpu=GPU
    log: "<logs>/{study}/text_vectors-{pool}.log"
    benchmark: "<benchmarks>/{study}/text_vectors-{pool}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job encoders.vectors:encode --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:texts {wildcards.study} {wildcards.pool}"
        " --input tables={input.tables} --after {input.encoder}"
        " --output vectors={output.vectors}"


rule tone_vectors:
    """Compute the vectors of the comments that are rated for their tone."""
    input:
        check_receipt("derailment/tone_vectors-{corpus}"),
        tables="<results>/tables/{corpus}",
        encoder=encoder_files(SETTINGS.beyond.encoder),
    output:
        vectors=directory("<results>/beyond/derailment/tone/{corpus}_vectors"),
    priority: 2
    threads: ENCODING_THREADS
    resources: mem_mb=2000, runtime=30, gpu=GPU
    log: "<logs>/derailment/tone_vectors-{corpus}.log"
    benchmark: "<benchmarks>/derailment/tone_vectors-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job encoders.vectors:encode --log {log} --gpu {resources.gpu}"
        " --input tables={input.tables} --after {input.encoder}"
        " --value column=text within=tones.parquet --setting encoder=beyond.encoder"
        " --output vectors={output.vectors}"


rule learn_tone:
    """Learn a comment's tone from rated comments, without any text of another test corpus."""
    input:
        check_receipt("derailment/learn_tone-{corpus}"),
        tables="<results>/tables/{corpus}",
        vectors="<results>/beyond/derailment/tone/{corpus}_vectors",
        tested=other_tested_conversations,
    output:
        members="<results>/beyond/derailment/tone/{corpus}.safetensors",
    resources: mem_mb=2000, runtime=10
    log: "<logs>/derailment/learn_tone-{corpus}.log"
    benchmark: "<benchmarks>/derailment/learn_tone-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job derailment.beyond.tone:learn --log {log}"
        " --input tables={input.tables} vectors={input.vectors} tested={input.tested}"
        " --value source={wildcards.corpus} --setting stacking=beyond.stacking seed=splits.seed"
        " --output members={output.members}"


rule entailment:
    """Train an attention head over the frozen entailment model."""
    input:
        check_receipt("agreement/entailment-{dataset}"),
        pairs="<results>/agreement/{dataset}/items.parquet",
        encoder=encoder_files(ENTAILMENT.encoder),
    output:
        predictions="<results>/agreement/{dataset}/entailment.parquet",
    priority: 3
    threads: ENCODING_THREADS
    resources: mem_mb=3000, runtime=45, gpu=GPU
    log: "<logs>/agreement/entailment-{dataset}.log"
    benchmark: "<benchmarks>/agreement/entailment-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry agreement.entries:entailment {wildcards.dataset} --after {input.encoder}"
        " --output predictions={output.predictions}"


rule agreement_scores:
    """Score another study's conversations with an agreement model that has learned from IAC."""
    input:
        check_receipt("{study}/agreement_scores-{pool}"),
        pairs="<results>/agreement/iac_spans/items.parquet",
        vectors="<results>/beyond/agreement/vectors/responses",
        tables=pooled_tables,
        their_vectors="<results>/beyond/{study}/vectors/{pool}",
        held_out=pooled_items_from_iac,
    output:
        scores="<results>/beyond/{study}/agreement/{pool}.parquet",
    resources: mem_mb=2000, runtime=10
    log: "<logs>/{study}/agreement_scores-{pool}.log"
    benchmark: "<benchmarks>/{study}/agreement_scores-{pool}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job agreement.beyond.transfer:score --log {log}"
        " --entry agreement.entries:transfer {wildcards.study} {wildcards.pool}"
        " --input items={input.pairs} vectors={input.vectors} tables={input.tables}"
        " their_vectors={input.their_vectors} held_out={input.held_out}"
        " --setting stacking=beyond.stacking seed=splits.seed"
        " --output scores={output.scores}"


rule thread_agreement:
    """Find which threads hold more agreement, to ask whether they are easier to summarize."""
    input:
        check_receipt("summarization/thread_agreement"),
        sentences=expand("<results>/summarization/{name}/items.parquet", name=DIALOGUES),
        agreement="<results>/beyond/summarization/agreement/turns.parquet",
    output:
        threads="<results>/beyond/ease.parquet",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/summarization/thread_agreement.log"
    benchmark: "<benchmarks>/summarization/thread_agreement.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job summarization.experiments.thread_agreement:by_agreement"
        " --log {log} --input items={input.sentences} agreement={input.agreement}"
        " --output threads={output.threads}"


rule improved_summarizer:
    """Train the candidates for our summarizer, and choose `improved` inside each fold."""
    input:
        model_inputs("improved_summarizer"),
        sentences="<results>/summarization/{dataset}/items.parquet",
    output:
        predictions="<results>/summarization/{dataset}/predictions/improved_summarizer.parquet",
        exported="<results>/beyond/summarization/{dataset}/model.safetensors",
    threads: model_threads("improved_summarizer")
    resources: **model_resources("improved_summarizer")
    log: "<logs>/summarization/improved_summarizer-{dataset}.log"
    benchmark: "<benchmarks>/summarization/improved_summarizer-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} improved_summarizer"
        " --after {input.sentences} {input.encoders}"
        " --output predictions={output.predictions} exported={output.exported}"


rule improved_forecaster:
    """Train the candidates for our forecaster, and choose `improved` inside each fold."""
    input:
        model_inputs("improved_forecaster"),
        conversations="<results>/derailment/{dataset}/items.parquet",
    output:
        predictions="<results>/derailment/{dataset}/predictions/improved_forecaster.parquet",
        exported="<results>/beyond/derailment/{dataset}/model.safetensors",
    threads: model_threads("improved_forecaster")
    resources: **model_resources("improved_forecaster")
    log: "<logs>/derailment/improved_forecaster-{dataset}.log"
    benchmark: "<benchmarks>/derailment/improved_forecaster-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} improved_forecaster"
        " --after {input.conversations} {input.encoders}"
        " --output predictions={output.predictions} exported={output.exported}"


rule improved_agreement:
    """Train the candidates for our agreement model, and choose `improved` inside each fold."""
    input:
        model_inputs("improved_agreement"),
        pairs="<results>/agreement/{dataset}/items.parquet",
    output:
        predictions="<results>/agreement/{dataset}/predictions/improved_agreement.parquet",
        exported="<results>/beyond/agreement/{dataset}/model.safetensors",
    threads: model_threads("improved_agreement")
    resources: **model_resources("improved_agreement")
    log: "<logs>/agreement/improved_agreement-{dataset}.log"
    benchmark: "<benchmarks>/agreement/improved_agreement-{dataset}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.loop:run --log {log} --gpu {resources.gpu}"
        " --entry running.arguments:models {wildcards.dataset} improved_agreement"
        " --after {input.pairs} {input.encoders}"
        " --output predictions={output.predictions} exported={output.exported}"


use rule forecaster as recurrent with:
    """Train the multi-task forecaster with a GRU over the comments."""
    wildcard_constraints: part=parts_of("recurrent")
    log: "<logs>/derailment/recurrent-{dataset}-{part}.log"
    benchmark: "<benchmarks>/derailment/recurrent-{dataset}-{part}.tsv"


use rule forecast_baselines as hostility with:
    """Forecast from the tone of single comments, with no derailment label."""
    wildcard_constraints: part=parts_of("hostility")
    log: "<logs>/derailment/hostility-{dataset}-{part}.log"
    benchmark: "<benchmarks>/derailment/hostility-{dataset}-{part}.tsv"


use rule grid as correction with:
    """Ask whether correcting the side rule's labels helps."""
    wildcard_constraints: part=parts_of("correction")
    log: "<logs>/agreement/correction-{dataset}-{part}.log"
    benchmark: "<benchmarks>/agreement/correction-{dataset}-{part}.tsv"


rule ship:
    """Choose a shipped model's recipe on corpora that it leaves out, and fit it to them all."""
    input:
        check_receipt("{study}/ship"),
        needs=shipping_inputs,
    output:
        predictions="<results>/beyond/{study}/shipped/predictions.parquet",
        model="<results>/beyond/{study}/shipped/model.safetensors",
        notes="<results>/beyond/{study}/shipped/notes.parquet",
    resources: mem_mb=4000, runtime=30
    log: "<logs>/{study}/ship.log"
    benchmark: "<benchmarks>/{study}/ship.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job learning.shipping:ship --log {log}"
        " --entry running.arguments:recipes {wildcards.study}"
        " --setting guides=beyond.{wildcards.study}.guides"
        " --output predictions={output.predictions} model={output.model} notes={output.notes}"


rule export:
    """Export a study's shipped model with its card, for --model and for the package."""
    input:
        check_receipt("report/export-{study}"),
        trained="<results>/beyond/{study}/shipped/model.safetensors",
        predictions="<results>/beyond/{study}/shipped/predictions.parquet",
        notes="<results>/beyond/{study}/shipped/notes.parquet",
    output:
        model="<results>/models/{study}.safetensors",
        card="<results>/models/{study}.md",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/report/export-{study}.log"
    benchmark: "<benchmarks>/report/export-{study}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job reporting.model_cards:export --log {log}"
        " --value study={wildcards.study} --imports {wildcards.study}.paper"
        " --setting search=beyond.{wildcards.study} evaluation=evaluation scale=run.scale"
        " --input trained={input.trained} predictions={input.predictions} notes={input.notes}"
        " --output model={output.model} card={output.card}"
