# The experiment is validated and packed into jobs before the rules are read. There is no `configfile:`
# directive, because Snakemake would merge the user's file into it.
from pathlib import Path

from snakemake.exceptions import WorkflowError

from outclass.datasets.parser import PARSER
from outclass.harness.robustness.environment import environment_stamp
from outclass.harness.workflow import snakefile
from outclass.harness.workflow.snakefile import rerun_if
from outclass.reporting.schemas import COLLECTED, STATISTICS

try:
    CORES = workflow.cores
except WorkflowError:  # A cluster's profile sets none.
    CORES = 1

SCHEDULE = snakefile.find_schedule(config, CORES)
NAME = SCHEDULE.plan.experiment.name
FIRST = 1_000_000  # This priority is for the quick jobs that others wait for.

OUTCLASS_FUNCTION = snakefile.shell_function()

shell.prefix("set -euo pipefail; {OUTCLASS_FUNCTION};")


envvars:
    "OUTCLASS_SCHEDULE",


wildcard_constraints:
    digest="[0-9a-f]{16}",
    experiment="[^/]+",
    study="[^/]+",
    dataset="[^/]+",
    baseline="[^/]+",
    head="[^/]+",
    size=r"[\d.]+|\d+-shot|all",
    partition=r"[\d.]+",
    seed=r"[\d.]+",
    job="[0-9a-f]{8}",


onstart:
    snakefile.start(SCHEDULE)


def job(wildcards):
    return SCHEDULE.jobs[wildcards.job]


def job_inputs(wildcards):
    """These are datasets, test sets and an encoder, and the jobs whose runs this one reads."""
    return ancient(SCHEDULE.inputs(job(wildcards)))


def test_set_inputs(wildcards):
    """These are the dataset and, for one of TextFlint's transformations, its environment."""
    target = Path(f"results/test-sets/{wildcards.digest}.json")
    return ancient(SCHEDULE.preparations[target].sources)


def tables(names):
    """The main tables are also shown by `snakemake --report`."""
    main = ("runs", "summary", "comparisons", "claims")
    paths = {name: f"results/experiments/{NAME}/tables/{name}.csv" for name in names}
    return [report(path, category="Tables") if name in main else path for name, path in paths.items()]
