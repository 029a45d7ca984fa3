"""An experiment through a real Slurm, which .ci/with-slurm provides."""

import os
import subprocess
import sys
import time

import pytest
from projects import Project

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTCLASS_TEST_SLURM"),
    reason="needs the test cluster: as root, .ci/with-slurm .venv/bin/pytest tests/harness/cluster",
)
TIMEOUT = 400
SITE = {
    "SBATCH_ACCOUNT": "nlp-lab",
    "SBATCH_PARTITION": "cpu",
    "OUTCLASS_GPU_PARTITION": "gpu-fake",
}


def submitted(project):
    """The project's jobs as Slurm recorded them, oldest first."""
    listing = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True)
    jobs = [
        dict(field.split("=", 1) for field in line.split() if "=" in field)
        for line in listing.splitlines()
    ]
    own = (job for job in jobs if job.get("WorkDir") == str(project.folder))
    return sorted(own, key=lambda job: int(job["JobId"]))


def scores(project):
    files = project.stored("*/scores/*.npz")
    return {path.relative_to(project.folder): path.read_bytes() for path in files}


def test_slurm_survives_a_killed_job_and_gives_the_local_scores(
    project, tmp_path_factory, monkeypatch
):
    project.write(ensemble=2)
    local = Project(tmp_path_factory.mktemp("local"), project.encoder, project.warm).write(
        ensemble=2
    )
    command = [sys.executable, "-m", "outclass", "run", project.file, "--profile", "slurm"]
    deadline = time.monotonic() + TIMEOUT
    workflow = subprocess.Popen(command, cwd=project.folder, env=os.environ | SITE)
    try:
        while not (jobs := submitted(project)):
            assert workflow.poll() is None, "it ended without submitting a job"
            assert time.monotonic() < deadline
            time.sleep(0.2)
        assert list(project.folder.glob("results/encoders/*.json"))
        assert list(project.folder.glob("results/datasets/*.json"))
        subprocess.run(["scancel", jobs[0]["JobId"]], check=True)

        monkeypatch.chdir(local.folder)
        local.work()
        assert workflow.wait(deadline - time.monotonic()) == 0
    finally:
        workflow.kill()
        workflow.wait()

    assert len(scores(local)) == 3
    assert scores(project) == scores(local)
    assert (project.report / "index.html").exists()

    killed, retried, derive = submitted(project)
    assert [
        (job["JobState"], job["Account"], job["Partition"], "gpu" in job.get("TresPerJob", ""))
        for job in (killed, retried, derive)
    ] == [
        ("CANCELLED", "nlp-lab", "gpu-fake", True),
        ("COMPLETED", "nlp-lab", "gpu-fake", True),
        ("COMPLETED", "nlp-lab", "cpu", False),
    ]
    assert (killed["TimeLimit"], retried["TimeLimit"]) == ("00:11:00", "00:22:00")
    assert (killed["MinMemoryNode"], retried["MinMemoryNode"]) == ("4040M", "8080M")
