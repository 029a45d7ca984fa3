"""The real Slurm executor, as the profile leaves it, against a stand-in for squeue."""

import asyncio
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import snakemake_executor_plugin_slurm as plugin
import yte
from projects import ROOT


@pytest.mark.parametrize(
    ("squeue", "job", "outcome"),
    [
        ("echo '7|RUNNING'", "7", "waits"),
        ("echo '7|PENDING'", "7", "waits"),
        ("echo '7_[1-3]|PENDING'", "7_2", "waits"),
        (
            """case "$*" in *--clusters=far*) echo 'CLUSTER: far'; echo '7|RUNNING';; esac""",
            "7",
            "waits",
        ),
        ("exit 1", "7", "waits"),
        ("echo '7|PREEMPTED'", "7", "failed"),
        ("echo '7|COMPLETED'", "7", "outputs decide"),
        ("echo '8|RUNNING'", "7", "outputs decide"),
    ],
)
def test_only_a_job_that_may_yet_run_is_waited_for(tmp_path, monkeypatch, squeue, job, outcome):
    (tmp_path / "squeue").write_text(f"#!/bin/sh\n{squeue}\n")
    (tmp_path / "squeue").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(plugin, "is_query_tool_available", lambda name: name == "squeue")
    profile = yte.process_yaml((ROOT / "profiles/slurm/config.yaml").read_text())

    executor = MagicMock(run_uuid="run", next_seconds_between_status_checks=5)
    executor.configure_mock(
        _submitted_job_clusters={"far"} if "far" in squeue else set(),
        _status_query_calls=0,
        _status_query_min_seconds=None,
        _status_query_max_seconds=0,
    )
    executor.get_status_command.return_value = profile["slurm-status-command"]
    executor.workflow.executor_settings.configure_mock(
        init_seconds_before_status_checks=5, status_attempts=1
    )
    jobs = [SimpleNamespace(external_jobid=job, aux={})]

    async def poll():
        return [job async for job in plugin.Executor.check_active_jobs(executor, jobs)]

    happened = {
        "waits": asyncio.run(poll()),
        "failed": executor.report_job_error.called,
        "outputs decide": executor.report_job_success.called,
    }
    assert [name for name, seen in happened.items() if seen] == [outcome]
