"""What can be checked of the profiles and the conda environment without a cluster."""

import re
import sys
import tomllib

import pytest
import yaml
from projects import ROOT

from outclass.encoders.pretrained import Pretrained
from outclass.harness.runs.kinds import TrainedRun
from outclass.harness.workflow.jobs import Job
from outclass.harness.workflow.launch import Launcher
from outclass.runtime.errors import InputError


def job(seconds, millions=85.0, rule="train"):
    run = TrainedRun(spec=None, dataset="", encoder=Pretrained("", "", None, millions))
    return Job(rule, [run], [seconds])


@pytest.mark.parametrize(
    ("asking", "megabytes", "times"),
    [
        (job(3600, millions=10), [4400, 8800, 13200], [70, 140, 280]),
        (job(11 * 3600), [7400, 14800, 22200], [130, 260, 520]),
        (job(2 * 3600, rule="derive"), [4000, 8000, 12000], [130, 260, 520]),
    ],
)
def test_requests_follow_the_work_and_grow_on_retry(asking, megabytes, times):
    assert [asking.memory_mb(attempt) for attempt in (1, 2, 3)] == megabytes
    assert [asking.minutes(attempt) for attempt in (1, 2, 3)] == times


def test_only_the_slurm_profile_needs_the_executor(monkeypatch):
    monkeypatch.setitem(sys.modules, "snakemake_executor_plugin_slurm", None)
    assert Launcher("local-gpu").arguments == ["--profile", str(ROOT / "profiles" / "local-gpu")]
    with pytest.raises(InputError, match="pip install snakemake-executor-plugin-slurm"):
        Launcher("slurm")


def test_the_slurm_profile_needs_sbatch(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="login node"):
        Launcher("slurm")


def test_the_conda_environment_has_every_dependency_but_snakemake():
    def names(requirements):
        return {re.match(r"[\w-]+", line)[0] for line in requirements if line[0] != "-"}

    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    environment = yaml.safe_load((ROOT / "envs/main.yaml").read_text())
    assert names(environment["dependencies"][-1]["pip"]) == names(wanted) - {"snakemake"}
