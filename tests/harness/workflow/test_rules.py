"""Snakemake sees the grid: its jobs, one run as a target, and what reruns after a change."""

import json
import math
import re
import shutil
from itertools import groupby
from pathlib import Path

import pytest
from projects import LEARNS, ROOT
from scipy import stats
from seqeval.metrics import f1_score

import outclass
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.encoders.toy import write_toy_encoder
from outclass.formats import read_file
from outclass.harness.workflow.progress import progress_of, runs_in_time
from outclass.harness.workflow.run_metrics import metrics_files
from outclass.harness.workflow.schedule import Schedule
from outclass.runtime.decoders import redecide
from outclass.runtime.errors import InputError
from outclass.runtime.scores import Scores
from outclass.runtime.tags import to_tags

METRICS = "results/metrics/trial/main/sample-ner/tagger"
LONG = {"training": {"epochs": 10_000}, "sizes": [200]}


def jobs_of(project, cores):
    return Schedule(project.plan(), cores).pending


def rules_run(done):
    assert done.returncode == 0, done.stderr
    return set(re.findall(r"(?m)^(?:local)?rule (\w+):", done.stderr + done.stdout))


def test_a_target_trains_exactly_that_run_and_follows_the_experiment(project):
    grid = {"heads": ["softmax", "crf"], "sizes": [10, 20], "partitions": 2}
    project.write(**grid)
    target = Path(f"{METRICS}/crf/n20-p1-s0.json")
    done = project.snakemake(target)  # the experiment is found by the name in the path
    assert rules_run(done) == {"dataset", "encoder", "train", "metrics"}
    assert "dataset=sample-ner, baseline=tagger, head=crf, size=20, partition=1" in done.stderr
    (run,) = project.stored()
    assert run.name.startswith("sample-ner-tagger-crf-n20-p1-s0")
    first, stored = json.loads(target.read_text()), json.loads((run / "metrics.json").read_text())
    assert first["test_sets"]["test"]["overall"] == stored["test"]["overall"]
    assert "train" not in rules_run(project.snakemake(target))

    project.write(**grid, training={"epochs": 1})
    assert rules_run(project.snakemake(target)) == {"train", "metrics"}
    assert json.loads(target.read_text())["run_key"] != first["run_key"]

    wrong = project.snakemake(f"{METRICS}/crf/n30-p1-s0.json")
    assert wrong.returncode == 2
    assert "no such run. Did you mean" in wrong.stderr
    assert "Traceback" not in wrong.stderr


def test_sweeps_and_second_values_add_to_the_heads_name(project):
    heads = [{"name": "softmax", "dimension": [2, 4]}]
    project.write(heads=heads, recipe=["tuned", "published"], decoder=["greedy", "valid"])
    assert {path.parent.name for path in metrics_files(project.plan())} == {
        f"softmax+dimension={dimension}{recipe}{decoder}"
        for dimension in (2, 4)
        for recipe in ("", "+published")
        for decoder in ("", "+valid")
    }


def test_a_bad_file_is_one_short_message_under_snakemake_too(project):
    project.write(heads=["softmix"])
    done = project.snakemake("--configfile", project.file)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "Did you mean 'softmax'?" in done.stderr


def test_short_runs_share_jobs_that_keep_the_cores_busy(project):
    project.write(heads=["softmax", "crf"], sizes=[100], partitions=4, training={"epochs": 100})
    jobs = jobs_of(project, cores=2)
    assert sorted(run.key for job in jobs for run in job.runs) == sorted(project.plan().runs)
    assert [job.title for job in jobs] == [
        f"sample-ner/tagger/softmax+crf/n100-p{partitions}-s0" for partitions in ("0..1", "2..3")
    ]

    assert progress_of(jobs) == ("0 of 8 runs", 0)
    assert len(list(runs_in_time(jobs[0], math.inf, []))) == 4
    assert progress_of(jobs) == ("4 of 8 runs", pytest.approx(0.5))


def test_a_long_run_has_its_own_job_and_when_alone_the_idle_cores(project):
    assert [len(job.runs) for job in jobs_of(project.write(partitions=3, **LONG), 1)] == [1] * 3
    assert [job.threads for job in jobs_of(project.write(partitions=2, **LONG), 4)] == [2, 2]
    assert [job.threads for job in jobs_of(project.write(top={"threads": 1}, **LONG), 4)] == [1]
    assert [job.threads for job in jobs_of(project.write(), 4)] == [1]


def test_a_derived_run_waits_only_for_the_runs_that_it_reads(project):
    project.write(heads=["softmax", "expected-f1", "crf"], partitions=2, **LONG)
    derived = [job for job in jobs_of(project, 2) if job.rule == "derive"]
    assert len(derived) == 2
    for job in derived:
        (run,), (before,) = job.runs, job.after
        assert before.runs == run.members


def test_the_graph_keeps_finished_runs_and_only_a_change_is_worked_on(project, tmp_path_factory):
    def jobs_in_graph():
        graph = project.snakemake("--dag", "--configfile", project.file).stdout
        nodes = re.findall(r'label = "(\w+).*style="(.*)"', graph)
        return [{rule for rule, style in nodes if ("dashed" in style) == done} for done in (1, 0)]

    reporting = {"collect", "analyse", "page", "check", "all"}
    project.write(heads=["softmax", "expected-f1"])
    assert project.command("run", project.file).returncode == 0
    training = {"dataset", "encoder", "train", "derive"}
    assert jobs_in_graph() == [training | reporting, set()]
    assert "Up to date" in project.command("run", project.file).stdout

    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "src", clone / "src")
    with (clone / "src/outclass/reporting/tables.py").open("a") as file:
        file.write("\n")
    dry = project.snakemake("-n", "--configfile", project.file, PYTHONPATH=str(clone / "src"))
    assert rules_run(dry) == reporting

    shutil.rmtree("results/experiments")
    assert jobs_in_graph() == [{"dataset"}, {"recorded", *reporting}]


def test_the_only_finding_of_the_linter_is_the_one_that_the_manual_explains(project):
    findings = re.findall(r"(?m)^ +\* (.*):$", project.snakemake("--lint").stderr)
    assert set(findings) == {"Specify a conda environment or container for each rule."}


def test_the_manual_shows_every_rule_and_the_rules_use_no_internals():
    source = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    graph = (ROOT / "docs/architecture.md").read_text().split("```mermaid")[1].split("```")[0]
    rules = re.findall(r"(?m)^(?:rule|use rule \w+ as) (\w+)", source)
    assert set(re.findall(r"\w+", graph)) - {"flowchart", "TD"} == set(rules)
    assert set(re.findall(r"(?<![.\w])workflow\.(\w+)", source)) == {"cores"}


def test_encoders_are_compared_in_pairs(project):
    wide = write_toy_encoder(project.folder / "other" / "toy", width=48)  # a namesake
    study = {"sizes": [40], "partitions": 3, "training": LEARNS | {"epochs": 8}}
    project.write(encoder=[str(project.encoder), str(wide)], **study).work(page=True)
    runs = project.table("runs").query("metric == 'f1'")
    first, second = runs.encoder.unique()
    values = runs.pivot(index="partition", columns="encoder", values="value")
    (row,) = project.table("comparisons").query("metric == 'f1'").itertuples()
    assert (row.encoder, row.reference_encoder) == (second, first)
    assert row.difference == pytest.approx((values[second] - values[first]).mean())
    assert row.p >= stats.ttest_rel(values[second], values[first]).pvalue - 1e-9
    assert len(list(Path(METRICS).glob("*/*.json"))) == 6

    project.write(compare=[[{"encoder": "bert-base-cased"}, {"encoder": str(project.encoder)}]])
    with pytest.raises(InputError, match="no encoder 'google-bert/bert-base-cased'"):
        project.plan()


def test_another_decoder_trains_nothing_and_stays_with_a_kept_model(project):
    study = {"sizes": [20], "partitions": 2, "training": LEARNS | {"epochs": 6}}
    project.write(**study).work()
    project.write(decoder=["greedy", "valid"], **study)
    assert {job.rule for job in jobs_of(project, 1)} == {"derive"}
    project.work(page=True)
    gold = [to_tags(one) for one in read_file(PACKAGE_DATA / "sample/ner/test.conll").sentences]
    runs = project.table("runs").query("metric == 'f1'")
    for run in runs.itertuples():
        (file,) = project.stored(f"*{run.run_key}/scores/test.npz")
        scores = redecide(Scores.load(file), run.decoder)
        rows = groupby(zip(scores.where[:, 0], scores.decisions, strict=True), lambda row: row[0])
        tags = [[scores.labels.names[tag] for _, tag in sentence] for _, sentence in rows]
        assert run.value == pytest.approx(f1_score(gold, tags))
    means = runs.groupby("decoder").value.mean()
    (row,) = project.table("comparisons").query("metric == 'f1'").itertuples()
    assert (row.decoder, row.reference_decoder) == ("valid", "greedy")
    assert row.difference == pytest.approx(means.valid - means.greedy)
    assert row.difference != 0

    project.write(decoder="valid", **study)
    assert project.command("fit", project.file, "--out", "model").returncode == 0
    assert outclass.load("model").model.decoder == "valid"
