"""Extractive summarization of arguments."""

SUMMARIZATION = SETTINGS.summarization
DIALOGUES = [*summarization_plan.CORPORA, *SUMMARIZATION.topics]
DIALOGUE_TABLES = [RUN.tables(corpus) for corpus in DIALOGUES]
TESTED_TABLES = [*DIALOGUE_TABLES, *map(RUN.tables, OWN.corpora_of("summarization"))]
KINDS = summarization_plan.VECTOR_KINDS
SCORERS = ["untrained", "svm", *(f"networks_{kind}" for kind in KINDS)]
ABLATIONS = {"ablation": "features", "ablation_coreference": "resolved"}


rule forum_text:
    """IAC text for the word vectors, without the dialogues' own threads."""
    input:
        iac=RUN.tables("iac"),
        tested=TESTED_TABLES,
    output:
        text=f"{S}/fitted/forum.txt",
    params:
        **RUN.job(
            "summarization.forum_text:gather",
            size=SUMMARIZATION.vectors.fitting.words,
            seed=SETTINGS.splits.seed,
        ),
    log:
        RUN.log("summarization/forum_text"),
    benchmark:
        RUN.benchmark("summarization/forum_text")
    resources:
        mem_mb=1500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule fit_vectors:
    """Fit word2vec or GloVe."""
    input:
        text=f"{S}/fitted/forum.txt",
    output:
        vectors=f"{S}/fitted/{{kind}}.npz",
    params:
        **RUN.job(
            "summarization.vector_fitting:fit",
            settings=SUMMARIZATION.vectors.fitting,
            seed=SETTINGS.splits.seed,
        ),
    log:
        RUN.log("summarization/fit_vectors-{kind}"),
    benchmark:
        RUN.benchmark("summarization/fit_vectors-{kind}")
    resources:
        mem_mb=2000,
        runtime=15,
        gpu=lambda w: GPU * (w.kind == "glove"),
    conda:
        ENVIRONMENT
    shell:
        JOB


rule cut_vectors:
    """Read a user's pretrained word vectors."""
    input:
        file=lambda w: getattr(SUMMARIZATION.vectors, w.kind),
        tested=TESTED_TABLES,
    output:
        vectors=f"{S}/pretrained/{{kind}}.npz",
    params:
        **RUN.job("summarization.vector_fitting:cut", watch=lambda w: getattr(SUMMARIZATION.vectors, w.kind)),
    log:
        RUN.log("summarization/cut_vectors-{kind}"),
    benchmark:
        RUN.benchmark("summarization/cut_vectors-{kind}")
    resources:
        mem_mb=6000,
        runtime=15,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule sentence_features:
    """Every feature group, with and without coreference resolution."""
    input:
        tables=RUN.tables("{corpus}"),
        nps_chat=RUN.tables("nps_chat"),
        dictionary=DICTIONARY,
    output:
        features=f"{S}/{{corpus}}/features.parquet",
        resolved=f"{S}/{{corpus}}/resolved.parquet",
    params:
        **RUN.job("summarization.features:extract", watch=lambda w: SETTINGS.liwc),
    log:
        RUN.log("summarization/sentence_features-{corpus}"),
    benchmark:
        RUN.benchmark("summarization/sentence_features-{corpus}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule dialogue_acts:
    """The dialogue-act tagger's held-out accuracy."""
    input:
        tables=RUN.tables("nps_chat"),
    output:
        measures=f"{S}/acts/tagger/measures.parquet",
    params:
        **RUN.job("summarization.dialogue_acts:evaluate", splits=SETTINGS.splits),
    log:
        RUN.log("summarization/dialogue_acts"),
    benchmark:
        RUN.benchmark("summarization/dialogue_acts")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule rankers:
    """The three rankers and the trivial baselines."""
    input:
        tables=RUN.tables("{corpus}"),
    output:
        predictions=f"{S}/{{corpus}}/untrained.parquet",
    params:
        **RUN.job(
            "summarization.untrained:run",
            settings=SUMMARIZATION.rankers,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("summarization/rankers-{corpus}"),
    benchmark:
        RUN.benchmark("summarization/rankers-{corpus}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule svm:
    """The SVMs on features and on word vectors."""
    input:
        tables=RUN.tables("{corpus}"),
        features=f"{S}/{{corpus}}/features.parquet",
        vectors=[word_vectors(kind) for kind in KINDS],
    output:
        predictions=f"{S}/{{corpus}}/svm.parquet",
        categories=f"{S}/{{corpus}}/categories.parquet",
    params:
        **RUN.job(
            "summarization.linear:compare",
            groups=SUMMARIZATION.features,
            svm=SUMMARIZATION.svm,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("summarization/svm-{corpus}"),
    benchmark:
        RUN.benchmark("summarization/svm-{corpus}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule networks:
    """The four networks, with one kind of word vectors."""
    input:
        tables=RUN.tables("{corpus}"),
        features=f"{S}/{{corpus}}/features.parquet",
        vectors=lambda w: word_vectors(w.kind),
    output:
        predictions=f"{S}/{{corpus}}/networks_{{kind}}.parquet",
    params:
        **RUN.job(
            "summarization.neural:run",
            groups=SUMMARIZATION.features,
            settings=SUMMARIZATION.networks,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("summarization/networks-{corpus}-{kind}"),
    benchmark:
        RUN.benchmark("summarization/networks-{corpus}-{kind}")
    resources:
        mem_mb=1500,
        runtime=20,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule ablation:
    """Each feature group alone, added and removed."""
    input:
        tables=RUN.tables("{corpus}"),
        features=lambda w: f"{S}/{w.corpus}/{ABLATIONS[w.experiment]}.parquet",
        vectors=word_vectors("word2vec"),
    output:
        predictions=f"{S}/{{corpus}}/{{experiment}}.parquet",
    params:
        **RUN.job(
            "summarization.linear:ablate",
            groups=SUMMARIZATION.features,
            svm=SUMMARIZATION.svm,
            splits=SETTINGS.splits,
        ),
    wildcard_constraints:
        experiment="|".join(ABLATIONS),
    log:
        RUN.log("summarization/ablation-{corpus}-{experiment}"),
    benchmark:
        RUN.benchmark("summarization/ablation-{corpus}-{experiment}")
    resources:
        mem_mb=1000,
        runtime=10,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule transfer:
    """Train on one corpus and test on another."""
    input:
        tables=DIALOGUE_TABLES,
        features=[f"{S}/{corpus}/features.parquet" for corpus in DIALOGUES],
        vectors=word_vectors("word2vec"),
    output:
        predictions=f"{S}/transfer.parquet",
    params:
        **RUN.job(
            "summarization.linear:transfer",
            groups=SUMMARIZATION.features,
            svm=SUMMARIZATION.svm,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("summarization/transfer"),
    benchmark:
        RUN.benchmark("summarization/transfer")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule extracts:
    """Cut every replicated model at the gold length, and score its extracts."""
    input:
        tables=RUN.tables("{corpus}"),
        scored=[f"{S}/{{corpus}}/{scorer}.parquet" for scorer in SCORERS],
    output:
        predictions=f"{S}/{{corpus}}/extracts.parquet",
        measures=f"{S}/{{corpus}}/measures.parquet",
    params:
        **RUN.job("summarization.extracts:run"),
    log:
        RUN.log("summarization/extracts-{corpus}"),
    benchmark:
        RUN.benchmark("summarization/extracts-{corpus}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule linking:
    """Link summaries to sentences by similarity, against BC3's human links."""
    input:
        tables=RUN.tables("bc3"),
        model=encoder_files(SUMMARIZATION.linking_encoder),
    output:
        predictions=f"{S}/linking.parquet",
    params:
        **RUN.job(
            "summarization.linking:run",
            encoder=SUMMARIZATION.linking_encoder,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("summarization/linking"),
    benchmark:
        RUN.benchmark("summarization/linking")
    resources:
        mem_mb=1500,
        runtime=5,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule describe_dialogues:
    """Corpus statistics and pyramid weights."""
    input:
        tables=DIALOGUE_TABLES,
    output:
        statistics=f"{S}/statistics.parquet",
        weights=f"{S}/weights.parquet",
        quoted=f"{S}/quoted.parquet",
    params:
        **RUN.job("summarization.descriptions:describe"),
    log:
        RUN.log("summarization/describe_dialogues"),
    benchmark:
        RUN.benchmark("summarization/describe_dialogues")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule collect_summarization:
    """The predictions, their small tables and the record of the run."""
    input:
        parts=[
            *expand(f"{S}/{{c}}/{{part}}.parquet", c=DIALOGUES, part=[*SCORERS, *ABLATIONS, "extracts"]),
            *rules.transfer.output,
            *rules.linking.output,
            *beyond("summarization"),
            *own_models("summarization", DIALOGUES),
        ],
        small=[
            *expand(f"{S}/{{c}}/{{table}}.parquet", c=DIALOGUES, table=["categories", "measures"]),
            *rules.dialogue_acts.output,
            *rules.describe_dialogues.output,
            f"{B}/ease/threads.parquet",
        ],
    output:
        predictions=f"{RUN.report}/predictions/summarization.parquet",
        side_tables=directory(f"{RUN.report}/predictions/summarization"),
    params:
        **RUN.collect("summarization", [*DIALOGUES, "nps_chat", "iac"]),
    log:
        RUN.log("summarization/collect"),
    benchmark:
        RUN.benchmark("summarization/collect")
    resources:
        mem_mb=2000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB
