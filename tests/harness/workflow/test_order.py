"""The order of work, `--hours`, and settings that wait for an earlier study."""

import json
import shutil
import time

import pytest
import yaml
from projects import LEARNS, QUICK

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.harness.runs.store import Store
from outclass.harness.workflow.jobs import Job, pack
from outclass.harness.workflow.progress import runs_in_time
from outclass.harness.workflow.remaining import Remaining
from outclass.runtime.errors import InputError


def places(runs):
    return [(run.spec.sentences, run.spec.partition, run.spec.setup.head.name) for run in runs]


def test_work_follows_the_file_a_pair_at_a_time_up_to_the_limit(project):
    heads = ["softmax", "crf", "expected-f1"]
    project.write(heads=heads, sizes=[200, 10], partitions=[4, 1], training={"epochs": 1000})
    alone, remaining = (Remaining(project.plan(), Store(), cores) for cores in (1, 2))
    ready = remaining.ready()
    assert places(ready) == [(n, p, head) for n in (200, 10) for p in (4, 1) for head in heads]
    trained = [run for job in pack(ready, remaining) if job.rule == "train" for run in job.runs]
    assert places(trained) == [place for place in places(ready) if place[2] != "expected-f1"]

    long = remaining.seconds[ready[0].key]
    assert remaining.within(ready, 0) == []
    # The short runs would fit too, but they come later in the file.
    assert alone.within(ready, 2.9 * long) == ready[:3]
    assert remaining.within(ready, 1.9 * long) == ready[:3]


def test_a_recorded_run_is_made_again_only_when_its_ensembles_turn_comes(project):
    project.write().compute()
    shutil.rmtree(project.folder / "results/runs")
    shared = yaml.safe_load(project.file.read_text())["studies"]["main"]
    studies = {"single": shared | {"sizes": [10, 20]}, "several": shared | {"ensemble": 2}}
    ready = Remaining(project.write(top={"studies": studies}).plan(), Store()).ready()
    assert [run.spec.sentences for run in ready] == [20, 10, 10, 10]


def test_a_job_that_is_slower_than_its_estimate_stops_and_holds_back_later_ones(
    tmp_path, monkeypatch
):
    now = [0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    job, started = Job("train", list("abcd"), [100] * 4, manifest=tmp_path / "job.json"), []
    for run, _ in runs_in_time(job, 700, []):
        started.append(run)
        now[0] += 300
    assert (started, now[0]) == (["a", "b"], 600)
    (earlier := tmp_path / "earlier.json").write_text(json.dumps({"c": "missing"}))
    assert list(runs_in_time(job, 10**6, [Job("train", manifest=earlier)])) == []


def test_zero_hours_reports_what_there_is_and_needs_no_encoder(project):
    project.write(top={"encoder": "someone/absent"})
    done = project.command("run", project.file, "--hours", 0, SNAKEMAKE_PROFILE="no-such-profile")
    assert done.returncode == 0, done.stderr
    assert "Runs left for later: 1" in done.stdout
    assert set(project.table("runs").status) == {"missing"}
    assert "Runs that remain" in (project.report / "index.html").read_text()


def test_zero_hours_hides_no_diverged_run_from_the_next_start(project):
    project.write(training={"epochs": 2, "lr": 1e30}).compute()
    reported = project.command("run", project.file, "--hours", 0)
    assert reported.returncode == 0
    assert "warning: runs that did not finish: 1" in reported.stderr
    assert "Up to date" in project.command("run", project.file, "--hours", 0).stdout
    assert project.command("run", project.file).returncode == 1


def settling(project, source="trials"):
    shared = {"datasets": ["notes"], "baselines": ["tagger"], "sizes": [24], "partitions": 1}
    rates = {"name": "softmax", "training": {"lr": [1e-7, LEARNS["lr"]]}}
    coolu = {"name": "coolu", "settings_from": source, "coverage": {"score_in": source}}
    best = {"name": "softmax", "settings_from": source}  # the winning trial's own run
    studies = {
        "trials": shared | {"heads": [rates], "evaluate_on": "dev", "training": LEARNS},
        "main": shared | {"heads": [best, coolu], "training": LEARNS},
        "later": shared | {"heads": ["crf"], "training": QUICK},
    }
    same = dict.fromkeys(("train", "dev", "test"), str(PACKAGE_DATA / "sample/ner/dev.conll"))
    return project.write({"notes": same}, top={"studies": studies})


def test_a_study_takes_the_settings_that_did_best_on_dev_data(project):
    remaining = Remaining(settling(project).plan(), Store())
    assert [place[2] for place in places(remaining.ready())] == ["softmax", "softmax"]
    done = project.command("run", project.file, "--cores", 1)
    assert done.returncode == 0, done.stderr
    runs = project.table("runs").query("metric == 'f1'")
    assert set(runs.status) == {"ok"}
    best = runs.query("study == 'trials'").nlargest(1, "value").iloc[0]
    (record,) = project.records("*coolu*")
    setup = yaml.safe_load(record.read_text())["settings"]["setup"]
    assert (best.variant, setup["training"]["lr"]) == ("lr=0.01", 0.01)
    assert setup["head"]["options"]["coverage"] == round(best.value, 2)


def test_settings_never_come_from_test_scores(project):
    with pytest.raises(InputError, match="earlier study with 'evaluate_on: dev'"):
        settling(project, source="later").plan()


@pytest.mark.parametrize("given", [0, -1, "many", [], [1, 1], [-2], 1.5, True])
def test_partitions_are_a_count_or_a_list_of_numbers(project, given):
    with pytest.raises(InputError, match="partitions"):
        project.write(partitions=given).plan()


def test_lists_of_partitions_and_seeds_name_the_same_runs_as_counts(project):
    whole = project.write(partitions=3, seeds=2).plan().runs
    share = project.write(partitions=[2], seeds=[1, 0]).plan().runs
    assert set(share) == {key for key, run in whole.items() if run.spec.partition == 2}
