# The experiment is validated and expanded here, before any job.
import os
import shlex
import sys
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod, Quietness

import outclass
from outclass.errors import InputError
from outclass.runs import layout
from outclass.files import digest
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


def in_conda():
    """The command that runs this source on the libraries of envs/main.yaml, and on no others."""
    # Snakemake moves that file before conda reads it, so it cannot name its neighbour.
    os.environ["OUTCLASS_PINS"] = str(Path(workflow.basedir, "envs", "pins.txt"))
    record = next(file for file in metadata.files("outclass") if file.name == "METADATA")
    parts = [Path(outclass.__file__).parent, Path(record.locate()).parent]
    links = Path(".snakemake", "outclass", digest([str(part) for part in parts])).resolve()
    links.mkdir(parents=True, exist_ok=True)
    for part in parts:
        with suppress(FileExistsError):
            (links / part.name).symlink_to(part)
    return f"PYTHONPATH={shlex.quote(str(links))} python -s -m outclass"


with plain_errors():
    WORK = Work(
        experiment_file(),
        cores=(workflow.resource_settings.cores or 1) if workflow.local_exec else 1,
        smoke=config.get("smoke", False),
        in_job=not workflow.is_main_process,
    )

OUTCLASS = f"{shlex.quote(sys.executable)} -m outclass"
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
TRAINER = in_conda() if USES_CONDA else OUTCLASS
LOGS = layout.LOGS / WORK.plan.experiment.name

# `--quiet progress` leaves these lines, and two of them come with every job.
CHATTER = (
    "Building DAG",
    "Using shell",
    "Conda environments: ignored",
    "Select jobs",
    "Execute ",
    "Touching output",
)
if Quietness.PROGRESS in (workflow.output_settings.quiet or ()):
    logger.addFilter(lambda record: not record.getMessage().startswith(CHATTER))


wildcard_constraints:
    digest="[0-9a-f]{16}",


onstart:
    with plain_errors():
        WORK.start()
