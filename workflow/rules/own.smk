"""A user's own corpora and models."""


rule own_model:
    """A user's model on one corpus, under its study's protocol."""
    input:
        file=lambda w: OWN.models[w.model].file,
        tested=lambda w: items(w.study, w.corpus),
    output:
        predictions=f"{RUN.folder}/own/{{study}}/{{model}}/{{corpus}}.parquet",
    params:
        **RUN.job("own.models:run", splits=SETTINGS.splits, watch=lambda w: OWN.models[w.model].file),
    log:
        RUN.log("{study}/own_model-{model}-{corpus}"),
    benchmark:
        RUN.benchmark("{study}/own_model-{model}-{corpus}")
    resources:
        mem_mb=4000,
        runtime=60,
        gpu=GPU,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule own_report:
    """Every model of its study on a user's corpus, with intervals and paired tests."""
    input:
        parts=lambda w: predictions_on(w.corpus),
    output:
        folder=directory(f"{RUN.report}/own/{{corpus}}"),
    params:
        **RUN.job(
            "reporting.own_corpus:write",
            also=lambda w: [f"{OWN.corpora[w.corpus].study}.scoring"],
            study=lambda w: OWN.corpora[w.corpus].study,
            models=lambda w: OWN.models_of(OWN.corpora[w.corpus].study),
            evaluation=SETTINGS.evaluation,
            folds=SETTINGS.splits.folds,
            scale=RUN.scale,
            command=RUN.command,
        ),
    log:
        RUN.log("report/own_report-{corpus}"),
    benchmark:
        RUN.benchmark("report/own_report-{corpus}")
    resources:
        mem_mb=2000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule own:
    """The reports on a user's corpora, and only what they need."""
    input:
        [f"{RUN.report}/own/{corpus}" for corpus in OWN.corpora if not RUN.rebuilds],
