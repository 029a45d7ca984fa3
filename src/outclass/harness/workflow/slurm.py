"""Keeps Snakemake's Slurm executor from waiting for ever. The Slurm profile calls it."""

import shlex
from collections.abc import AsyncIterator
from functools import cache
from importlib import import_module
from typing import Any
from unittest.mock import patch


@cache
def notice_lost_jobs() -> None:
    """Make the executor notice a job that will never finish.

    The executor takes a preempted job, and one that Slurm has forgotten, to be running.
    """
    plugin: Any = import_module("snakemake_executor_plugin_slurm")
    check, query = plugin.Executor.check_active_jobs, plugin.query_job_status

    async def check_active_jobs(executor: Any, jobs: list[Any]) -> AsyncIterator[Any]:
        async def query_states(_command: str, logger: Any) -> tuple[Any, Any]:
            # Only squeue lists a job from the moment it is submitted. `--all` is for hidden queues.
            command = f"{plugin.query_job_status_squeue(executor.run_uuid)} --all"
            if clusters := ",".join(sorted(executor._submitted_job_clusters)):
                command += f" --clusters={shlex.quote(clusters)}"
            states, seconds = await query(command, logger)
            if states is None:  # the executor would never ask about these jobs again
                return {}, 0.0
            return _settled(states, [job.external_jobid for job in jobs]), seconds

        with patch.object(plugin, "query_job_status", query_states):
            async for job in check(executor, jobs):
                yield job

    plugin.Executor.check_active_jobs = check_active_jobs


def _settled(states: dict[str, str], jobs: list[str]) -> dict[str, str]:
    # Snakemake judges an UNKNOWN job by its outputs. The waiting tasks of an array share a line.
    arrays = {job.partition("_")[0] for job in states if "[" in job}
    forgotten = {job: "UNKNOWN" for job in jobs if job.partition("_")[0] not in arrays}
    # A job that Slurm will start again is PENDING, so a PREEMPTED one has ended.
    return forgotten | {job: s.replace("PREEMPTED", "FAILED") for job, s in states.items()}
