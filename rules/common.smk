# The experiment is validated and expanded here, before any job.
import os
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

from outclass.errors import InputError
from outclass.experiment import layout
from outclass.workflow.launch import find_experiment
from outclass.workflow.work import Work


@contextmanager
def plain_errors():
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        # Snakemake would wrap any exception in a traceback of its own.
        os._exit(2)


def experiment_file():
    # There is no `configfile:` directive, as Snakemake would merge the user's file into it.
    files = workflow.overwrite_configfiles
    if len(files) > 1:
        raise InputError("give one experiment file; they are never merged.")
    named = files[0] if files else config.get("experiment")
    return find_experiment(Path(named) if named else None)


with plain_errors():
    WORK = Work(
        experiment_file(),
        cores=(workflow.resource_settings.cores or 1) if workflow.local_exec else 1,
        in_job=not workflow.is_main_process,
    )

OUTCLASS = f"{shlex.quote(sys.executable)} -m outclass"
LOGS = layout.LOGS / WORK.plan.experiment.name


wildcard_constraints:
    digest="[0-9a-f]{16}",


onstart:
    with plain_errors():
        WORK.start()
