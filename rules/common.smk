# The experiment is validated and expanded before any job. There is no `configfile:` directive, as
# Snakemake would merge the user's file into it.
import os
from pathlib import Path

from snakemake.exceptions import WorkflowError

from outclass.harness.runs import layout
from outclass.harness.workflow.launch import WORK_VARIABLE
from outclass.harness.workflow.preparation import preparations
from outclass.harness.workflow.snakefile import OUTCLASS, Invocation, source_digest

try:
    CORES = workflow.cores
except WorkflowError:  # a cluster's profile sets none
    CORES = 1

INVOCATION = Invocation(config, CORES)
WORK, WORK_FILE = INVOCATION.work, os.environ[WORK_VARIABLE]
PREPARATIONS = preparations(WORK.plan)
FIRST = len(WORK.jobs) + 1  # the priority of the quick jobs that a pair of runs waits for


envvars:
    WORK_VARIABLE,


wildcard_constraints:
    digest="[0-9a-f]{16}",
    study="[^/]+",
    dataset="[^/]+",
    baseline="[^/]+",
    head="[^/]+",
    size=r"[\d.]+|all",
    partition=r"[\d.]+",
    seed=r"[\d.]+",
    # When nothing is to do, the last round's manifests are plain files that no rule makes.
    runs="[0-9a-f]{8}" if WORK.is_new else "(?!)",


onstart:
    INVOCATION.start()
