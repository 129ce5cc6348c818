"""Beyond the studies: the models named `improved`, and the authors' open questions."""

BEYOND = SETTINGS.beyond
STACKING = {"encoder": BEYOND.encoder, "stacking": BEYOND.stacking, "splits": SETTINGS.splits}
RATINGS = {"band": AGREEMENT.neutral_band, "softness": BEYOND.agreement.softness}
RESPONSES = f"{B}/agreement/vectors/responses"


rule by_comment:
    """A test's conversations, with a row per comment."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
        tables=lambda w: RUN.tables(derailment_plan.corpora(w.test)[0]),
    output:
        comments=f"{D}/{{test}}/by_comment.parquet",
    params:
        **RUN.job("derailment.beyond.comments:write"),
    log:
        RUN.log("derailment/by_comment-{test}"),
    benchmark:
        RUN.benchmark("derailment/by_comment-{test}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule text_vectors:
    """A frozen vector for each text of some tables."""
    input:
        tables=lambda w: list(texts(w.texts)[0].values()),
        model=lambda w: encoder_files(encoder_of(w.texts)),
    output:
        vectors=directory(f"{B}/{{study}}/vectors/{{texts}}"),
    params:
        **RUN.job(
            "text.vectors:encode",
            names=lambda w: list(texts(w.texts)[0]),
            within=lambda w: texts(w.texts)[1],
            column=lambda w: texts(w.texts)[2],
            encoder=lambda w: encoder_of(w.texts),
        ),
    wildcard_constraints:
        texts=r"[\w-]+",
    priority: 2
    threads: THREADS
    log:
        RUN.log("{study}/text_vectors-{texts}"),
    benchmark:
        RUN.benchmark("{study}/text_vectors-{texts}")
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule entailment:
    """Train an attention head over the frozen entailment model."""
    input:
        pairs=f"{A}/{{dataset}}/pairs.parquet",
        model=encoder_files(BEYOND.agreement.entailment.encoder),
    output:
        scores=f"{B}/entailment/{{dataset}}.npz",
    params:
        **RUN.job(
            "agreement.beyond.entailment:run",
            settings=BEYOND.agreement.entailment,
            stacking=BEYOND.stacking,
            seed=SETTINGS.splits.seed,
            **RATINGS,
        ),
    priority: 3
    threads: THREADS
    log:
        RUN.log("agreement/entailment-{dataset}"),
    benchmark:
        RUN.benchmark("agreement/entailment-{dataset}")
    resources:
        mem_mb=3000,
        runtime=45,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule agreement_scores:
    """The agreement model's scores of another study's conversations."""
    input:
        pairs=f"{A}/iac_spans/pairs.parquet",
        vectors=RESPONSES,
        tables=lambda w: list(texts(w.texts)[0].values()),
        their_vectors=f"{B}/{{study}}/vectors/{{texts}}",
    output:
        scores=f"{B}/{{study}}/agreement/{{texts}}.parquet",
    params:
        **RUN.job(
            "agreement.beyond.transfer:score",
            names=lambda w: list(texts(w.texts)[0]),
            within=lambda w: texts(w.texts)[1],
            inputs=BEYOND.agreement.candidates["portable"],
            stacking=BEYOND.stacking,
            seed=SETTINGS.splits.seed,
            **RATINGS,
        ),
    wildcard_constraints:
        texts=r"[\w-]+",
    log:
        RUN.log("{study}/agreement_scores-{texts}"),
    benchmark:
        RUN.benchmark("{study}/agreement_scores-{texts}")
    resources:
        mem_mb=2000,
        runtime=10,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule improved_summarizer:
    """The candidates for summarization, and the choice among them."""
    input:
        tables=RUN.tables("{corpus}"),
        deep=lambda w: f"{B}/summarization/vectors/{apart('deep', w.corpus)}",
        features=f"{S}/{{corpus}}/features.parquet",
        vectors=lambda w: f"{B}/summarization/vectors/{apart('sentences', w.corpus)}",
    output:
        predictions=f"{B}/summarization/{{corpus}}/predictions.parquet",
        model=f"{B}/summarization/{{corpus}}/model.safetensors",
    params:
        **RUN.job(
            "summarization.beyond.improved:run",
            candidates=BEYOND.summarization.candidates,
            forest=BEYOND.summarization.forest,
            **STACKING,
        ),
    log:
        RUN.log("summarization/improved_summarizer-{corpus}"),
    benchmark:
        RUN.benchmark("summarization/improved_summarizer-{corpus}")
    resources:
        mem_mb=1500,
        runtime=10,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule ease:
    """Which threads hold more agreement."""
    input:
        tables=DIALOGUE_TABLES,
        agreement=f"{B}/summarization/agreement/turns.parquet",
    output:
        threads=f"{B}/ease/threads.parquet",
    params:
        **RUN.job("summarization.beyond.ease:by_agreement"),
    log:
        RUN.log("summarization/ease"),
    benchmark:
        RUN.benchmark("summarization/ease")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule improved_forecaster:
    """The candidates for derailment, and the choice among them."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
        comments=lambda w: [f"{D}/{test}/by_comment.parquet" for test in with_lenders(w.test)],
        vectors=lambda w: f"{B}/derailment/vectors/{apart('comments', w.test)}",
        frozen=frozen_views,
        agreement=lambda w: f"{B}/derailment/agreement/{apart('comments', w.test)}.parquet",
    output:
        predictions=f"{B}/derailment/{{test}}/predictions.parquet",
        model=f"{B}/derailment/{{test}}/model.safetensors",
    params:
        **RUN.job(
            "derailment.beyond.improved:run",
            candidates=BEYOND.derailment.candidates,
            **STACKING,
        ),
    log:
        RUN.log("derailment/improved_forecaster-{test}"),
    benchmark:
        RUN.benchmark("derailment/improved_forecaster-{test}")
    resources:
        mem_mb=3000,
        runtime=20,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule recurrent:
    """The multi-task model with a GRU over the conversation."""
    input:
        unpack(lambda w: encoded(HIERARCHICAL, w.test, "comments")),
        conversations=f"{D}/{{test}}/conversations.parquet",
    output:
        predictions=f"{B}/recurrent/{{test}}.parquet",
        models=directory(f"{B}/recurrent/models/{{test}}"),
    params:
        **RUN.job(
            "derailment.beyond.recurrent:run",
            settings=HIERARCHICAL,
            alpha=DERAILMENT.alpha,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("derailment/recurrent-{test}"),
    benchmark:
        RUN.benchmark("derailment/recurrent-{test}")
    resources:
        mem_mb=8000 if HIERARCHICAL.trainable_layers else 1500,
        runtime=1440 if HIERARCHICAL.trainable_layers else 15,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule improved_agreement:
    """The candidates for agreement, the choice among them, and adaptation."""
    input:
        pairs=f"{A}/{{dataset}}/pairs.parquet",
        tables=lambda w: RUN.tables(agreement_plan.dataset(w.dataset).corpus),
        sources=lambda w: [path for name, path in texts(apart("responses", w.dataset))[0].items() if name != w.dataset],
        shared=lambda w: [] if w.dataset in OWN.corpora else f"{A}/shared.parquet",
        vectors=lambda w: f"{B}/agreement/vectors/{apart('responses', w.dataset)}",
        entailment=lambda w: f"{B}/entailment/{w.dataset}.npz" if w.dataset in BEYOND.agreement.entailment.datasets else [],
    output:
        predictions=f"{B}/agreement/{{dataset}}/predictions.parquet",
        model=f"{B}/agreement/{{dataset}}/model.safetensors",
    params:
        **RUN.job(
            "agreement.beyond.improved:run",
            candidates=BEYOND.agreement.candidates,
            scarce=BEYOND.agreement.scarce,
            **RATINGS,
            **STACKING,
        ),
    log:
        RUN.log("agreement/improved_agreement-{dataset}"),
    benchmark:
        RUN.benchmark("agreement/improved_agreement-{dataset}")
    resources:
        mem_mb=3000,
        runtime=20,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule correction:
    """Correct the side rule's labels, and train again."""
    input:
        pairs=f"{A}/createdebate/pairs.parquet",
        vectors=RESPONSES,
    output:
        predictions=f"{B}/correction/predictions.parquet",
        corrections=f"{B}/correction/corrections.parquet",
    params:
        **RUN.job(
            "agreement.beyond.correction:run",
            inputs=BEYOND.agreement.candidates["portable"],
            confidence=BEYOND.agreement.correction,
            stacking=BEYOND.stacking,
            seed=SETTINGS.splits.seed,
        ),
    log:
        RUN.log("agreement/correction"),
    benchmark:
        RUN.benchmark("agreement/correction")
    resources:
        mem_mb=1500,
        runtime=10,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule export:
    """A study's portable model and its card, for `--model` and for the package."""
    input:
        trained=lambda w: f"{B}/{w.study}/{exported(w.study)}/model.safetensors",
        scores=f"{RUN.report}/scores/{{study}}.csv",
        side_tables=f"{RUN.predictions}/{{study}}",
    output:
        model=f"{RUN.folder}/models/{{study}}.safetensors",
        card=f"{RUN.folder}/models/{{study}}.md",
    params:
        **RUN.job("reporting.model_cards:export"),
    log:
        RUN.log("report/export-{study}"),
    benchmark:
        RUN.benchmark("report/export-{study}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule beyond:
    """The predictions that go beyond the studies. The papers report them."""
    input:
        [path for study in STUDIES for path in beyond(study)],
        rules.ease.output,
