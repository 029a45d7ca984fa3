import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
import torch
from filelock import FileLock

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.harness.runs.layout import checkpoint_file
from outclass.methods.setup import resolve
from outclass.training import checkpoint
from outclass.training.device import claim_card
from outclass.training.steps import fit


def scores_in(project):
    return {path.parts[-3]: path.read_bytes() for path in project.stored("[!.]*/scores/test.npz")}


def test_after_ctrl_c_and_a_kill_the_same_command_finishes_and_repeats_nothing(project):
    project.write(partitions=4, sizes=[100], training={"epochs": 12})
    command = [sys.executable, "-m", "outclass", "run", project.file, "--cores", "1"]
    finished = {}
    for stop in (signal.SIGINT, signal.SIGKILL):
        process = subprocess.Popen(
            command,
            start_new_session=True,
            stderr=subprocess.DEVNULL,
            # A shell's background jobs, and so their children, ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while len(scores_in(project)) <= len(finished):
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, stop)
        assert process.wait(60) != 0
        finished = {path: path.stat().st_mtime_ns for path in project.stored("[!.]*/scores/*")}
    assert len(finished) < 4

    assert project.command("run", project.file).returncode == 0
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert project.stored(".*") == []
    interrupted = scores_in(project)
    project.forget()
    project.work()
    assert interrupted == scores_in(project)
    assert len(interrupted) == 4


@pytest.mark.parametrize("name", ["lock", "snakemake.lock"])
def test_a_live_lock_is_respected(project, name):
    project.write()
    with FileLock(project.folder / "results/experiments/trial" / name):
        result = project.command("run", project.file)
    assert (result.returncode, project.stored()) == (2, [])
    assert "already running" in result.stderr


def test_a_full_disk_or_memory_leaves_no_part_of_a_run(project):
    project.write(partitions=2).work()
    expected = scores_in(project)
    project.forget()
    project.with_fault("""
        import torch
        from outclass.runtime.scores import Scores

        errors = [OSError(28, "No space left"), torch.OutOfMemoryError()]

        def fail_midway(scores, path):
            path.write_bytes(b"half")
            raise errors.pop(0)

        Scores.save = fail_midway
    """).work()
    assert project.stored() == []
    disk, memory = project.table("runs").groupby("partition").note.first()
    assert "No space left" in disk
    assert "Lower batch_size" in memory
    project.write(partitions=2).work()
    assert scores_in(project) == expected


@pytest.mark.parametrize(
    ("corpus", "baseline", "head", "recipe"),
    [
        ("sample-ner", "tagger", "comauc", "published"),
        ("sample-aspects", "scapt", "coolu", "tuned"),  # it trains twice
        ("sample-ner", "spanner", "coolu", "published"),
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(
    toy_encoder, tmp_path, monkeypatch, corpus, baseline, head, recipe
):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    dataset = load_dataset(corpus, DatasetOptions(), tmp_path)
    training = {"epochs": 9, "batch_size": 4, "select_on_dev": head == "coolu", "dev_size": 6}
    options = {"pretraining_epochs": 2} if baseline == "scapt" else {}
    setup = resolve(baseline, head, 12, recipe, baseline_options=options, training=training)
    run = (setup, toy_encoder, dataset, dataset.splits["train"][:12], 7)
    unbroken = fit(*run).model.state_dict()

    def interrupt(share):
        if share > stop_at:
            raise KeyboardInterrupt

    for stop_at in (0.15, 0.51, 0.9):
        file, shares = tmp_path / f"checkpoint-{stop_at}", []
        with pytest.raises(KeyboardInterrupt):
            fit(*run, interrupt, file)
        resumed = fit(*run, shares.append, file).model
        assert shares[0] > stop_at - 1 / 9
        torch.testing.assert_close(resumed.state_dict(), unbroken, atol=0, rtol=0)


def test_a_damaged_checkpoint_starts_the_run_again_and_is_removed(project):
    (run,) = project.write().plan().runs.values()
    (file := checkpoint_file(run)).parent.mkdir(parents=True)
    file.write_bytes(b"cut short")
    project.compute()
    assert set(project.table("runs").status) == {"ok"}
    assert not file.exists()


def test_jobs_take_the_least_busy_card(tmp_path, monkeypatch):
    taken, claim = [], claim_card.__wrapped__  # A process claims only once.
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", taken.append)
    locks = [claim(tmp_path / "locks") for _ in range(4)]
    locks[1].release()
    claim(tmp_path / "locks")
    assert taken == [0, 1, 0, 1, 1]


def test_smoke_runs_one_tiny_run_of_each_kind(project):
    project.write(heads=["softmax", "crf"], sizes=[50, 100], partitions=5, seeds=2)
    result = project.command("run", project.file, "--smoke", "--cores", 1)
    assert result.returncode == 0, result.stderr
    specs = [json.loads(path.read_text()) for path in project.stored("*/spec.json")]
    assert [(spec["sentences"], spec["setup"]["training"]["epochs"]) for spec in specs] == [
        (16, 1)
    ] * 2
    assert [path.name for path in project.folder.glob("reports/*")] == ["trial-smoke"]


def test_killing_the_command_alone_stops_its_jobs(project):
    project.write(sizes=[200], training={"epochs": 10_000})
    command = [sys.executable, "-m", "outclass", "run", project.file, "--cores", "1"]
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while not list(project.folder.glob("results/locks/*")):
        assert process.poll() is None
        time.sleep(0.05)
    jobs = process.children(recursive=True)
    process.terminate()
    assert process.wait(60) == 128 + signal.SIGTERM
    assert len(jobs) > 1
    assert not [job for job in jobs if job.is_running() and job.status() != psutil.STATUS_ZOMBIE]
