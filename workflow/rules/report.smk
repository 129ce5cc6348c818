"""From predictions to scores, verdicts and papers. No rule writes to reports/.

`<predictions>` is the run's folder report/predictions, or the one that a report is rebuilt from.
"""

from threadlab.reporting.captions import Captions


rule score:
    """Compute a study's scores, intervals and verdicts."""
    input:
        check_receipt("{study}/score"),
        predictions="<predictions>/{study}.parquet",
        side_tables="<predictions>/{study}",
    output:
        scores="<results>/report/scores/{study}.csv",
        verdicts="<results>/report/scores/{study}-verdicts.csv",
        claims="<results>/report/scores/{study}-claims.csv",
        evidence="<results>/report/scores/{study}-evidence.csv",
    resources: mem_mb=4500, runtime=10
    log: "<logs>/{study}/score.log"
    benchmark: "<benchmarks>/{study}/score.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job evaluation.study:score --log {log}"
        " --entry running.arguments:roles {wildcards.study} --imports {wildcards.study}.scoring"
        " --input predictions={input.predictions} side_tables={input.side_tables}"
        " --setting settings=evaluation"
        " --output scores={output.scores} verdicts={output.verdicts} claims={output.claims}"
        " evidence={output.evidence}"


rule results:
    """Join the studies' files in results.csv, verdicts.csv and claims.csv."""
    input:
        check_receipt("report/results"),
        scores=expand("<results>/report/scores/{study}.csv", study=STUDIES),
        verdicts=expand("<results>/report/scores/{study}-verdicts.csv", study=STUDIES),
        claims=expand("<results>/report/scores/{study}-claims.csv", study=STUDIES),
    output:
        results="<results>/report/results.csv",
        verdicts="<results>/report/verdicts.csv",
        claims="<results>/report/claims.csv",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/report/results.log"
    benchmark: "<benchmarks>/report/results.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job evaluation.study:join --log {log}"
        " --input scored.scores={input.scores} scored.verdicts={input.verdicts}"
        " scored.claims={input.claims}"
        " --output results={output.results} verdicts={output.verdicts} claims={output.claims}"


rule headline_scores:
    """Write the headline scores for `dvc metrics`."""
    input:
        check_receipt("report/headline_scores"),
        scores=expand("<results>/report/scores/{study}.csv", study=STUDIES),
    output:
        folder=directory("<results>/report/metrics"),
    params:
        scoring=expand("{study}.scoring", study=STUDIES),
    resources: mem_mb=1000, runtime=5
    log: "<logs>/report/headline_scores.log"
    benchmark: "<benchmarks>/report/headline_scores.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job reporting.headline_scores:write --log {log}"
        " --entry running.arguments:all_roles --imports {params.scoring}"
        " --input scores={input.scores}"
        " --output folder={output.folder}"


rule paper:
    """Write a study's tables, figures and paper, from its folder paper/."""
    input:
        check_receipt("{study}/paper"),
        scores="<results>/report/scores/{study}.csv",
        verdicts="<results>/report/scores/{study}-verdicts.csv",
        claims="<results>/report/scores/{study}-claims.csv",
        evidence="<results>/report/scores/{study}-evidence.csv",
        predictions="<predictions>/{study}.parquet",
        side_tables="<predictions>/{study}",
        texts=quoted_texts,
    output:
        pdf="<results>/report/{study}.pdf",
        html="<results>/report/{study}.html",
        tables=exhibits("<results>/report/tables/{study}", "tables", "csv"),
        figures=exhibits("<results>/report/figures/{study}", "figures", "svg"),
    params:
        captions=lambda wildcards, output: Captions(output.tables),
    resources: mem_mb=2000, runtime=5
    log: "<logs>/{study}/paper.log"
    benchmark: "<benchmarks>/{study}/paper.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job reporting.paper:write --log {log}"
        " --entry running.arguments:paper {wildcards.study} --setting evaluation=evaluation"
        " --imports {wildcards.study}.paper.exhibits {wildcards.study}.paper.facts"
        " --input scores={input.scores} verdicts={input.verdicts} claims={input.claims}"
        " evidence={input.evidence} predictions={input.predictions}"
        " side_tables={input.side_tables} texts={input.texts}"
        " --output pdf={output.pdf} html={output.html} tables={output.tables}"
        " figures={output.figures}"


rule front_page:
    """Show which claims hold, at a glance."""
    input:
        check_receipt("report/front_page"),
        verdicts=expand("<results>/report/scores/{study}-verdicts.csv", study=STUDIES),
        tables=expand("<results>/report/tables/{study}", study=STUDIES),
        figures=expand("<results>/report/figures/{study}", study=STUDIES),
        side_tables="<predictions>/summarization",
    output:
        pdf="<results>/report/index.pdf",
        html="<results>/report/index.html",
        markdown="<results>/report/README.md",
        effects="<results>/report/figures/effects.svg",
    params:
        papers=expand("{study}.paper", study=STUDIES),
    resources: mem_mb=1000, runtime=5
    log: "<logs>/report/front_page.log"
    benchmark: "<benchmarks>/report/front_page.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job reporting.front_page:write --log {log}"
        " --entry running.arguments:package --imports {params.papers}"
        " --input verdicts={input.verdicts} tables={input.tables} figures={input.figures}"
        " side_tables={input.side_tables}"
        " --output pdf={output.pdf} html={output.html} markdown={output.markdown}"
        " effects={output.effects}"


rule own_report:
    """Report every model of its study on a user's corpus, with intervals and paired tests."""
    input:
        check_receipt("report/own_report-{corpus}"),
        parts=lambda wildcards: predictions(main_parts(wildcards.corpus)),
    output:
        folder=directory("<results>/report/own/{corpus}"),
    params:
        study=lambda wildcards: CORPORA[wildcards.corpus].study,
    resources: mem_mb=2000, runtime=5
    log: "<logs>/report/own_report-{corpus}.log"
    benchmark: "<benchmarks>/report/own_report-{corpus}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job reporting.own_corpus:write --log {log}"
        " --entry running.arguments:own_report {wildcards.corpus} --imports {params.study}.scoring"
        " --input parts={input.parts} --setting evaluation=evaluation folds=splits.folds"
        " scale=run.scale"
        " --output folder={output.folder}"


rule compare:
    """Set every model's predictions, every score and every verdict beside the accepted one."""
    input:
        check_receipt("{study}/compare"),
        predictions="<predictions>/{study}.parquet",
        side_tables="<predictions>/{study}",
        scores="<results>/report/scores/{study}.csv",
        verdicts="<results>/report/scores/{study}-verdicts.csv",
        expected_predictions="reports/predictions/{study}.parquet",
        expected_side_tables="reports/predictions/{study}",
        expected_scores="reports/scores/{study}.csv",
        expected_verdicts="reports/scores/{study}-verdicts.csv",
    output:
        comparison="<results>/comparison/{study}.csv",
        grades="<results>/comparison/{study}-models.csv",
        outcome="<results>/comparison/{study}.json",
    resources: mem_mb=6000, runtime=10
    log: "<logs>/{study}/compare.log"
    benchmark: "<benchmarks>/{study}/compare.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job evaluation.expected:compare --log {log}"
        " --value study={wildcards.study} --imports {wildcards.study}.scoring"
        " --setting settings=evaluation exact=run.rebuilds varied=run.is_varied"
        " --input predictions={input.predictions} side_tables={input.side_tables}"
        " scores={input.scores} verdicts={input.verdicts}"
        " expected_predictions={input.expected_predictions}"
        " expected_side_tables={input.expected_side_tables}"
        " expected_scores={input.expected_scores} expected_verdicts={input.expected_verdicts}"
        " --output comparison={output.comparison} grades={output.grades} outcome={output.outcome}"


rule verify:
    """Say what differs from the accepted run, and fail if the default run does."""
    input:
        check_receipt("report/verify-{target}"),
        outcomes=lambda w: expand("<results>/comparison/{study}.json", study=compared(w.target)),
        products=lambda wildcards: products(wildcards.target),
    output:
        stamp="<results>/comparison/{target}.txt",
    resources: mem_mb=1000, runtime=5
    log: "<logs>/report/verify-{target}.log"
    benchmark: "<benchmarks>/report/verify-{target}.tsv"
    conda: ENVIRONMENT
    shell:
        "python -m threadlab.job evaluation.expected:verify --log {log}"
        " --input outcomes={input.outcomes} --after {input.products}"
        " --output stamp={output.stamp}"
