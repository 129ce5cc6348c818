"""Forecasting derailment."""

DERAILMENT = SETTINGS.derailment
HIERARCHICAL = DERAILMENT.hierarchical
TESTS = list(dict.fromkeys(DERAILMENT.tests))
PRETRAINED_ON = list(dict.fromkeys(map(derailment_plan.pretraining_source, TESTS)))
UNLABELLED = ["threads"] if "threads" in PRETRAINED_ON else []
TESTED_CORPORA = sorted({corpus for test in TESTS for corpus in derailment_plan.CORPORA[test]})


rule conversations:
    """One test's conversations, without anything that gives the label away."""
    input:
        tables=lambda w: [RUN.tables(corpus) for corpus in derailment_plan.corpora(w.test)],
    output:
        conversations=f"{D}/{{test}}/conversations.parquet",
    params:
        **RUN.job("derailment.conversations:prepare"),
    wildcard_constraints:
        test="|".join([*derailment_plan.CORPORA, *OWN.corpora_of("derailment")]),
    log:
        RUN.log("derailment/conversations-{test}"),
    benchmark:
        RUN.benchmark("derailment/conversations-{test}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule unlabelled_threads:
    """Threads to pretrain on, none of which overlaps a labelled conversation."""
    input:
        wiki_trees=RUN.tables("wiki_trees"),
        iac=RUN.tables("iac"),
        labelled=[RUN.tables(c) for c in ("cga_wiki_thinned", "cga_validation", "cmv_ad_hominem", *OWN.corpora_of("derailment"))],
    output:
        conversations=f"{D}/threads/conversations.parquet",
    params:
        **RUN.job(
            "derailment.conversations:gather_threads",
            settings=DERAILMENT.threads,
            seed=SETTINGS.splits.seed,
        ),
    log:
        RUN.log("derailment/unlabelled_threads"),
    benchmark:
        RUN.benchmark("derailment/unlabelled_threads")
    resources:
        mem_mb=1500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule encode:
    """Frozen vectors. The cache outlives the rule, so an interrupted job loses little."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
        model=lambda w: encoder_files(viewed(w).encoder),
    output:
        vectors=f"{D}/{{test}}/{{view}}.safetensors",
    params:
        **RUN.job(
            "derailment.encoding:encode",
            encoder=lambda w: viewed(w).encoder,
            joined=lambda w: viewed(w).joined,
            untracked={"tune": layers_to_tune},
        ),
    wildcard_constraints:
        view=r"\w+",
    priority: 2
    log:
        RUN.log("derailment/encode-{test}-{view}"),
    benchmark:
        RUN.benchmark("derailment/encode-{test}-{view}")
    threads: THREADS
    resources:
        mem_mb=4000,
        runtime=60,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule pretrain_structure:
    """Pretrain the conversation layers on the reply tree."""
    input:
        unpack(lambda w: encoded(HIERARCHICAL, w.test, "comments")),
        conversations=f"{D}/{{test}}/conversations.parquet",
    output:
        models=directory(f"{D}/{{test}}/structure"),
        measures=f"{D}/{{test}}/measures.parquet",
    params:
        **RUN.job(
            "derailment.structure:run",
            source=lambda w: w.test,
            architecture=HIERARCHICAL.model_dump(exclude={"seeds", "training"}),
            training=DERAILMENT.pretraining,
            seeds=HIERARCHICAL.seeds,
            splits=SETTINGS.splits,
        ),
    priority: 1
    log:
        RUN.log("derailment/pretrain_structure-{test}"),
    benchmark:
        RUN.benchmark("derailment/pretrain_structure-{test}")
    resources:
        mem_mb=8000 if HIERARCHICAL.trainable_layers else 1500,
        runtime=600 if HIERARCHICAL.trainable_layers else 10,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule forecaster:
    """A hierarchical model or the concatenation baseline, over seeds and folds."""
    input:
        unpack(condition_inputs),
        conversations=f"{D}/{{test}}/conversations.parquet",
    output:
        predictions=f"{D}/{{test}}/predictions/{{condition}}.parquet",
        models=directory(f"{D}/{{test}}/models/{{condition}}"),
    params:
        **RUN.job(
            "derailment.experiments:run",
            recipe=lambda w: condition(w).recipe,
            splits=SETTINGS.splits,
        ),
    wildcard_constraints:
        condition=r"(?!(?:craft|baselines)\b)[\w.-]+",
    log:
        RUN.log("derailment/forecaster-{test}-{condition}"),
    benchmark:
        RUN.benchmark("derailment/forecaster-{test}-{condition}")
    threads: lambda w: 2 if condition(w).recipe.trainable_layers else 1
    resources:
        mem_mb=lambda w: 8000 if condition(w).recipe.trainable_layers else 1500,
        runtime=lambda w: 1440 if condition(w).recipe.trainable_layers else 15,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule pretrain_craft:
    """Pretrain CRAFT to generate the next comment."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
    output:
        pretrained=f"{D}/{{test}}/craft/pretrained.safetensors",
    params:
        **RUN.job(
            "derailment.craft:pretrain",
            network=DERAILMENT.craft.network,
            training=DERAILMENT.craft.pretraining,
            splits=SETTINGS.splits,
        ),
    priority: 1
    log:
        RUN.log("derailment/pretrain_craft-{test}"),
    benchmark:
        RUN.benchmark("derailment/pretrain_craft-{test}")
    resources:
        mem_mb=2000,
        runtime=60,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule craft:
    """CRAFT, over seeds and folds."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
        pretrained=lambda w: f"{D}/{derailment_plan.pretraining_source(w.test)}/craft/pretrained.safetensors",
    output:
        predictions=f"{D}/{{test}}/predictions/craft.parquet",
        models=directory(f"{D}/{{test}}/models/craft"),
    params:
        **RUN.job("derailment.craft:run", settings=DERAILMENT.craft, splits=SETTINGS.splits),
    log:
        RUN.log("derailment/craft-{test}"),
    benchmark:
        RUN.benchmark("derailment/craft-{test}")
    resources:
        mem_mb=1500,
        runtime=60,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule forecast_baselines:
    """The baselines without a neural network."""
    input:
        conversations=f"{D}/{{test}}/conversations.parquet",
    output:
        predictions=f"{D}/{{test}}/predictions/baselines.parquet",
    params:
        **RUN.job(
            "derailment.baselines:run",
            settings=DERAILMENT.baselines,
            splits=SETTINGS.splits,
        ),
    log:
        RUN.log("derailment/forecast_baselines-{test}"),
    benchmark:
        RUN.benchmark("derailment/forecast_baselines-{test}")
    resources:
        mem_mb=2000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule describe_conversations:
    """Corpus statistics, and the facts that subsets are cut by."""
    input:
        conversations=[f"{D}/{test}/conversations.parquet" for test in [*TESTS, *UNLABELLED]],
    output:
        tested=f"{D}/items.parquet",
        statistics=f"{D}/statistics.parquet",
    params:
        **RUN.job("derailment.descriptions:describe"),
    log:
        RUN.log("derailment/describe_conversations"),
    benchmark:
        RUN.benchmark("derailment/describe_conversations")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule collect_derailment:
    """The predictions, their small tables and the record of the run."""
    input:
        parts=[
            f"{D}/{test}/predictions/{name}.parquet"
            for test in TESTS
            for name in ["baselines", "craft", *derailment_plan.conditions(DERAILMENT, test)]
        ]
        + beyond("derailment")
        + own_models("derailment", TESTS),
        small=[
            *(f"{D}/{name}/measures.parquet" for name in PRETRAINED_ON),
            *rules.describe_conversations.output,
        ],
    output:
        predictions=f"{RUN.report}/predictions/derailment.parquet",
        side_tables=directory(f"{RUN.report}/predictions/derailment"),
    params:
        **RUN.collect("derailment", [*TESTED_CORPORA, *(["wiki_trees", "iac"] if UNLABELLED else [])]),
    log:
        RUN.log("derailment/collect"),
    benchmark:
        RUN.benchmark("derailment/collect")
    resources:
        mem_mb=2000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB
