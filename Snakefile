"""threadlab's workflow: from pinned corpora to three papers.

Each rule runs one Python function, which its command names as MODULE:FUNCTION under src/threadlab/.
`python -m threadlab.job --help` explains the rest of a command. The models and the corpora are
wildcards, whose values come from STUDY/entries.py and corpora/catalogue.py.
"""

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from threadlab.errors import ThreadlabError
from threadlab.running.run import Run
from threadlab.running.targets import restart_with_files

min_version("9.27")

try:
    # The parameters are read from params.yaml and `config`, and are validated.
    RUN = Run(config)
    if workflow.is_main_process and not config.get("launched"):
        RUN.check()
        # A target such as `summarization/lexrank` or `rankers` stands for some files.
        restart_with_files(RUN, workflow.workdir_init)
except ThreadlabError as error:
    raise WorkflowError(str(error)) from None


pathvars:
    results=str(RUN.folder),
    logs=f"{RUN.folder}/logs",
    benchmarks=f"{RUN.folder}/benchmarks",
    predictions=str(RUN.stored_predictions or RUN.folder / "report/predictions"),


# An old output stays while its job runs, since the job may find that it is still current. A rule
# that `use rule` copies does not pass this flag on, so it names the flag itself.
outputflags:
    update


onstart:
    asked = workflow.dag_settings
    RUN.start(RUN.sources(bool(asked.forcetargets or asked.forcerun), asked.forceall))


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/summarization.smk"
include: "workflow/rules/derailment.smk"
include: "workflow/rules/agreement.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/report.smk"


rule all:
    """The three studies and their papers, compared with the accepted run."""
    default_target: True
    input:
        products("all"),
        verification("all"),


rule summarization:
    """The summarization study, with its paper, compared with the accepted run."""
    input:
        products("summarization"),
        verification("summarization"),


rule derailment:
    """The derailment study, with its paper, compared with the accepted run."""
    input:
        products("derailment"),
        verification("derailment"),


rule agreement:
    """The agreement study, with its paper, compared with the accepted run."""
    input:
        products("agreement"),
        verification("agreement"),


rule data:
    """All that needs the network, so that the rest runs offline."""
    input:
        tables(name for name, corpus in CORPORA.items() if corpus.pinned),
        tables(dataset.corpus for dataset in RUN.corpora.in_paper("derailment")),
        [encoder_files(encoder) for _, encoder in encoders_in(SETTINGS)],


rule beyond:
    """The predictions that go beyond the studies. The papers report them."""
    input:
        predictions(EXTENSIONS),
        "<results>/beyond/ease.parquet",


rule models:
    """The shipped models and their cards, which are no part of the studies."""
    input:
        expand("<results>/models/{study}.safetensors", study=STUDIES),


rule own:
    """The reports on a user's corpora, and only what they need."""
    input:
        OWN_REPORTS,


rule report:
    """Every table, figure and paper, without the comparison."""
    input:
        REPORT,
