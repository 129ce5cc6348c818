"""Agreement and disagreement detection."""

AGREEMENT = SETTINGS.agreement
DATASETS = agreement_plan.DATASETS
WITH_ABCD = AGREEMENT.abcd is not None
TESTED, TRAINED = agreement_plan.tested(WITH_ABCD), agreement_plan.trained(WITH_ABCD)
CURVED = [name for name in TRAINED if name in ("abcd", "createdebate", "iac")]
INSPECTED = ["createdebate", "iac_spans"]
PAIR_CORPORA = list(dict.fromkeys(DATASETS[name].corpus for name in TESTED))
MEMORY = 16000 if WITH_ABCD else 2500


rule label_pairs:
    """Apply a data set's label rule."""
    input:
        tables=lambda w: RUN.tables(agreement_plan.dataset(w.dataset).corpus),
    output:
        pairs=f"{A}/{{dataset}}/pairs.parquet",
    params:
        **RUN.job("agreement.pairs:label", band=AGREEMENT.neutral_band, splits=SETTINGS.splits),
    log:
        RUN.log("agreement/label_pairs-{dataset}"),
    benchmark:
        RUN.benchmark("agreement/label_pairs-{dataset}")
    resources:
        mem_mb=1500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule shared_pairs:
    """Find the pairs that share text across corpora."""
    input:
        pairs=[f"{A}/{name}/pairs.parquet" for name in TESTED],
    output:
        shared=f"{A}/shared.parquet",
    params:
        **RUN.job(
            "agreement.pairs:find_shared",
            corpora=[DATASETS[name].corpus for name in TESTED],
        ),
    log:
        RUN.log("agreement/shared_pairs"),
    benchmark:
        RUN.benchmark("agreement/shared_pairs")
    resources:
        mem_mb=MEMORY,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule latent_space:
    """Fit the space in which sentences and phrases are compared."""
    input:
        wiki_trees=RUN.tables("wiki_trees"),
        awtp=RUN.tables("awtp_pairs"),
    output:
        space=f"{A}/space.npz",
    params:
        **RUN.job("agreement.extraction:fit_space", dimensions=AGREEMENT.similarity.dimensions),
    log:
        RUN.log("agreement/latent_space"),
    benchmark:
        RUN.benchmark("agreement/latent_space")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule pair_features:
    """Extract the seven feature groups, once."""
    input:
        pairs=f"{A}/{{dataset}}/pairs.parquet",
        space=f"{A}/space.npz",
        dictionary=DICTIONARY,
    output:
        features=f"{A}/{{dataset}}/features.npz",
    params:
        **RUN.job(
            "agreement.extraction:extract",
            threshold=AGREEMENT.similarity.threshold,
            watch=lambda w: SETTINGS.liwc,
        ),
    log:
        RUN.log("agreement/pair_features-{dataset}"),
    benchmark:
        RUN.benchmark("agreement/pair_features-{dataset}")
    resources:
        mem_mb=MEMORY,
        runtime=60,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule grid:
    """Every model, trained on one data set and tested on each."""
    input:
        unpack(
            lambda w: agreement_inputs(
                w.train, agreement_plan.tests_of(w.experiment, w.train, WITH_ABCD)
            )
        ),
        shared=lambda w: [] if w.train in OWN.corpora else f"{A}/shared.parquet",
    output:
        predictions=f"{A}/{{train}}/{{experiment}}/predictions.parquet",
        selected=f"{A}/{{train}}/{{experiment}}/selected.parquet",
    params:
        **RUN.job(
            "agreement.grid:run",
            models=AGREEMENT.models,
            selectable=AGREEMENT.selectable,
            classifier=AGREEMENT.classifier,
            random_seeds=AGREEMENT.random_seeds,
            splits=SETTINGS.splits,
        ),
    wildcard_constraints:
        experiment="main|two_way",
    log:
        RUN.log("agreement/grid-{experiment}-{train}"),
    benchmark:
        RUN.benchmark("agreement/grid-{experiment}-{train}")
    resources:
        mem_mb=MEMORY,
        runtime=120,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule learning_curves:
    """Scores with a growing share of the training pairs."""
    input:
        unpack(lambda w: agreement_inputs(w.train, agreement_plan.curve_tests(w.train))),
        shared=f"{A}/shared.parquet",
    output:
        predictions=f"{A}/{{train}}/curve/predictions.parquet",
        sizes=f"{A}/{{train}}/curve/sizes.parquet",
    params:
        **RUN.job("agreement.curves:run", curves=AGREEMENT.curves, classifier=AGREEMENT.classifier),
    log:
        RUN.log("agreement/learning_curves-{train}"),
    benchmark:
        RUN.benchmark("agreement/learning_curves-{train}")
    resources:
        mem_mb=MEMORY,
        runtime=60,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule none_sensitivity:
    """IAC with ABCD's kind of *none*."""
    input:
        **agreement_inputs("iac", ["iac_unrated"]),
    output:
        predictions=f"{A}/sensitivity.parquet",
    params:
        **RUN.job(
            "agreement.sensitivity:run",
            models={name: AGREEMENT.models[name] for name in AGREEMENT.sensitivity_models},
            classifier=AGREEMENT.classifier,
            random_seeds=AGREEMENT.random_seeds,
        ),
    log:
        RUN.log("agreement/none_sensitivity"),
    benchmark:
        RUN.benchmark("agreement/none_sensitivity")
    resources:
        mem_mb=2500,
        runtime=10,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule describe_pairs:
    """Corpus statistics, and the side rule against what posters meant."""
    input:
        pairs=[f"{A}/{name}/pairs.parquet" for name in TESTED],
        shared=f"{A}/shared.parquet",
    output:
        statistics=f"{A}/statistics.parquet",
        predictions=f"{A}/label_noise.parquet",
    params:
        **RUN.job("agreement.descriptions:describe"),
    log:
        RUN.log("agreement/describe_pairs"),
    benchmark:
        RUN.benchmark("agreement/describe_pairs")
    resources:
        mem_mb=MEMORY,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule heaviest_features:
    """The heaviest features, without user names."""
    input:
        **agreement_inputs(INSPECTED[0], INSPECTED),
        tables=[RUN.tables(DATASETS[name].corpus) for name in INSPECTED],
    output:
        weights=f"{A}/weights.parquet",
    params:
        **RUN.job(
            "agreement.descriptions:weigh",
            groups=AGREEMENT.selectable,
            classifier=AGREEMENT.classifier,
        ),
    log:
        RUN.log("agreement/heaviest_features"),
    benchmark:
        RUN.benchmark("agreement/heaviest_features")
    resources:
        mem_mb=2500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule mistakes:
    """Misclassified pairs: ids for every paper, and text for the local one."""
    input:
        pairs=[f"{A}/{name}/pairs.parquet" for name in INSPECTED],
        predictions=[f"{A}/{name}/main/predictions.parquet" for name in INSPECTED],
    output:
        mistakes=f"{A}/mistakes.parquet",
        texts=f"{A}/mistake_texts.parquet",
    params:
        **RUN.job("agreement.descriptions:find_mistakes"),
    log:
        RUN.log("agreement/mistakes"),
    benchmark:
        RUN.benchmark("agreement/mistakes")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule collect_agreement:
    """The predictions, their small tables and the record of the run."""
    input:
        parts=[
            *expand(rules.grid.output.predictions, train=TRAINED, experiment=["main", "two_way"]),
            *expand(rules.learning_curves.output.predictions, train=CURVED),
            rules.none_sensitivity.output.predictions,
            rules.describe_pairs.output.predictions,
            *beyond("agreement"),
            *own_models("agreement", agreement_plan.three_way(WITH_ABCD)),
        ],
        small=[
            *expand(rules.grid.output.selected, train=TRAINED, experiment="main"),
            *expand(rules.learning_curves.output.sizes, train=CURVED),
            rules.describe_pairs.output.statistics,
            rules.heaviest_features.output.weights,
            rules.mistakes.output.mistakes,
            f"{B}/correction/corrections.parquet",
        ],
    output:
        predictions=f"{RUN.report}/predictions/agreement.parquet",
        side_tables=directory(f"{RUN.report}/predictions/agreement"),
    params:
        **RUN.collect("agreement", [*PAIR_CORPORA, "wiki_trees"]),
    log:
        RUN.log("agreement/collect"),
    benchmark:
        RUN.benchmark("agreement/collect")
    resources:
        mem_mb=MEMORY,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB
