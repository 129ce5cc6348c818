"""Predictions to scores, verdicts and papers. No rule writes to reports/."""


rule score:
    """A study's scores, intervals and verdicts."""
    input:
        predictions=f"{RUN.predictions}/{{study}}.parquet",
        side_tables=f"{RUN.predictions}/{{study}}",
    output:
        scores=f"{RUN.report}/scores/{{study}}.csv",
        claims=f"{RUN.report}/scores/{{study}}-claims.csv",
        evidence=f"{RUN.report}/scores/{{study}}-evidence.csv",
    params:
        **RUN.job(
            "evaluation.study:score",
            also=lambda w: [f"{w.study}.scoring"],
            settings=SETTINGS.evaluation,
        ),
    log:
        RUN.log("{study}/score"),
    benchmark:
        RUN.benchmark("{study}/score")
    resources:
        mem_mb=2500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule results:
    """results.csv and claims.csv."""
    input:
        scores=expand(rules.score.output.scores, study=STUDIES),
        verdicts=expand(rules.score.output.claims, study=STUDIES),
    output:
        results=f"{RUN.report}/results.csv",
        claims=f"{RUN.report}/claims.csv",
    params:
        **RUN.job("evaluation.study:join"),
    log:
        RUN.log("report/results"),
    benchmark:
        RUN.benchmark("report/results")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule paper:
    """A study's tables, figures and paper."""
    input:
        **rules.score.output,
        predictions=f"{RUN.predictions}/{{study}}.parquet",
        side_tables=f"{RUN.predictions}/{{study}}",
        texts=lambda w: rules.mistakes.output.texts if w.study == "agreement" and not RUN.rebuilds else [],
    output:
        pdf=f"{RUN.report}/{{study}}.pdf",
        html=f"{RUN.report}/{{study}}.html",
        tables=directory(f"{RUN.report}/tables/{{study}}"),
        figures=directory(f"{RUN.report}/figures/{{study}}"),
    params:
        **RUN.job(
            "reporting.paper:write",
            also=lambda w: [f"reporting.papers.{w.study}"],
            evaluation=SETTINGS.evaluation,
            rebuilt=RUN.rebuilds,
        ),
    log:
        RUN.log("{study}/paper"),
    benchmark:
        RUN.benchmark("{study}/paper")
    resources:
        mem_mb=1500,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule rule_graph:
    """The graph of the rules."""
    input:
        rules=sorted(map(str, WORKFLOW.glob("workflow/rules/*.smk"))),
    output:
        figure=f"{RUN.report}/figures/rules.svg",
    params:
        **RUN.job("reporting.rule_graph:draw"),
    log:
        RUN.log("report/rule_graph"),
    benchmark:
        RUN.benchmark("report/rule_graph")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule front_page:
    """Which claims hold, at a glance."""
    input:
        claims=rules.results.output.claims,
        graph=rules.rule_graph.output.figure,
        tables=expand(rules.paper.output.tables, study=STUDIES),
        figures=expand(rules.paper.output.figures, study=STUDIES),
        side_tables=[f"{RUN.predictions}/{study}" for study in STUDIES],
    output:
        pdf=f"{RUN.report}/index.pdf",
        html=f"{RUN.report}/index.html",
        markdown=f"{RUN.report}/README.md",
    params:
        **RUN.job("reporting.front_page:write", rebuilt=RUN.rebuilds),
    log:
        RUN.log("report/front_page"),
    benchmark:
        RUN.benchmark("report/front_page")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule compare:
    """Every score and verdict beside the accepted one."""
    input:
        scores=rules.score.output.scores,
        claims=rules.score.output.claims,
        side_tables=f"{RUN.predictions}/{{study}}",
        expected_scores=f"{REPORTS}/scores/{{study}}.csv",
        expected_claims=f"{REPORTS}/scores/{{study}}-claims.csv",
        expected_side_tables=f"{REPORTS}/predictions/{{study}}",
    output:
        comparison=f"{RUN.folder}/comparison/{{study}}.csv",
        outcome=f"{RUN.folder}/comparison/{{study}}.json",
    params:
        **RUN.job("evaluation.expected:compare", exact=RUN.rebuilds),
    log:
        RUN.log("{study}/compare"),
    benchmark:
        RUN.benchmark("{study}/compare")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule verify:
    """The last job of a target: say what differs, and fail if the default run does."""
    input:
        outcomes=lambda w: expand(rules.compare.output.outcome, study=compared(w.target)),
        finished=lambda w: rules.report.input if w.target == "all" else paper(w.target),
        models=lambda w: models(w.target),
        own=lambda w: rules.own.input if w.target == "all" else [],
    output:
        stamp=f"{RUN.folder}/comparison/{{target}}.txt",
    params:
        **RUN.job("evaluation.expected:verify"),
    log:
        RUN.log("report/verify-{target}"),
    benchmark:
        RUN.benchmark("report/verify-{target}")
    resources:
        mem_mb=1000,
        runtime=5,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule report:
    """Every table, figure and paper, without the comparison."""
    input:
        rules.results.output,
        rules.front_page.output,
        [paper(study) for study in STUDIES],


rule summarization:
    """One study, with its paper, its model and its comparison."""
    input:
        paper("summarization"),
        models("summarization"),
        verdict("summarization"),


rule derailment:
    """One study, with its paper, its model and its comparison."""
    input:
        paper("derailment"),
        models("derailment"),
        verdict("derailment"),


rule agreement:
    """One study, with its paper, its model and its comparison."""
    input:
        paper("agreement"),
        models("agreement"),
        verdict("agreement"),
