"""A user's folder, driven through the command line or in this process."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from outclass.experiment.grid import read_plan
from outclass.reporting.page import draw_report
from outclass.workflow.collect import aggregate
from outclass.workflow.execute import run_bundle
from outclass.workflow.preparation import prepare_missing
from outclass.workflow.work import Work

ROOT = Path(__file__).parents[1]
LEARNS = {"epochs": 20, "lr": 1e-2, "head_lr": 1e-2}
QUICK = {"epochs": 2, "lr": 5e-3}


class Project:
    def __init__(self, folder, encoder):
        self.folder, self.encoder = folder, encoder
        self.file = folder / "experiment.yaml"
        self.report = folder / "reports" / "trial"

    def write(self, datasets=None, top=None, **study):
        """An experiment of one study, with small defaults."""
        datasets = datasets or {"sample-ner": {}}
        study = {
            "datasets": list(datasets),
            "baselines": ["tagger"],
            "heads": ["softmax"],
            "sizes": [10],
            "partitions": 1,
            "training": QUICK,
        } | study
        experiment = {"name": "trial", "encoder": str(self.encoder), "datasets": datasets}
        experiment |= {"studies": {"main": study}} | (top or {})
        self.file.write_text(yaml.safe_dump(experiment, sort_keys=False))
        return self

    def shrink(self, experiment, stand_ins, partitions=2, test_size=12):
        """A ready experiment's own studies, on sample corpora and the toy encoder."""
        content = yaml.safe_load((ROOT / "experiments" / experiment).read_text())
        content |= {"name": "trial", "encoder": str(self.encoder)}
        for name in content["datasets"]:
            content["datasets"][name] = stand_ins.get(name, content["datasets"][name])
        for study in content["studies"].values():
            study.pop("encoder", None)
            if "robustness" in study:  # TextFlint has its own tests
                study["robustness"] = "builtin"
            study["datasets"] = [name for name in study["datasets"] if name in stand_ins]
            study["sizes"] = [16, 24][: len(study.get("sizes", [0]))]
            study |= {
                "partitions": partitions,
                "training": {"epochs": 1, "dev_size": 12},
                "test_size": test_size,
            }
        self.file.write_text(yaml.safe_dump(content, sort_keys=False))
        return self

    def plan(self):
        return read_plan(self.file)

    def command(self, *arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "outclass", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=600,
        )

    def work(self, page=False):
        """The workflow's steps without Snakemake and its processes. Returns the runs it made."""
        work = Work(self.file)
        prepare_missing(work.preparations, work.inputs)
        for name, bundle in work.fresh.items():
            bundle.write(file := self.folder / "results" / f"{name}.json")
            run_bundle(file, file.with_suffix(".done"))
        aggregate(work.plan, work.report / "tables")
        if page:
            draw_report(work.report)
        return [job.run for bundle in work.fresh.values() for job in bundle.jobs]

    def table(self, name):
        return pd.read_csv(
            self.report / "tables" / f"{name}.csv", keep_default_na=False, na_values=[""]
        )

    def stored(self, pattern="*"):
        return sorted((self.folder / "results" / "runs").glob(pattern))
