"""A user's folder, driven through the command line and the real rules."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pandas as pd
import yaml

from outclass.harness.experiment.grid import read_plan
from outclass.harness.runs.store import Store
from outclass.harness.workflow.schedule import Schedule

ROOT = Path(__file__).parents[2]
LEARNS = {"epochs": 20, "lr": 1e-2, "head_lr": 1e-2}
QUICK = {"epochs": 2, "lr": 5e-3}


class Project:
    def __init__(self, folder, encoder, warm):
        self.folder, self.encoder, self.warm = folder, encoder, warm
        self.tables = None  # after a workflow that stopped before the page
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
        study = {key: value for key, value in study.items() if value is not None or key != "sizes"}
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
            for part in (study, *study["heads"]):
                if isinstance(part, dict) and "ensemble" in part:
                    part["ensemble"] = 2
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

    def command(self, *arguments, program="outclass", **environment):
        """With variables of its own, it starts cold, since libraries read some when they load."""
        return subprocess.run(
            [sys.executable, "-m", program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | (environment or self.warm()),
            capture_output=True,
            text=True,
            timeout=600,
        )

    def snakemake(self, *arguments, **environment):
        options = ["--snakefile", ROOT / "Snakefile", "--cores", 1]
        return self.command(*arguments, *options, program="snakemake", **environment)

    def work(self, page=False):
        """Run the workflow, by default without drawing the report. Returns the runs it lacked."""
        plan = self.plan()
        lacking = Store().needs(plan.runs.values())
        last = ["--omit-from", "check" if page else "page"]
        done = self.snakemake("--configfile", self.file, *last)
        assert done.returncode == 0, done.stderr
        folder = self.folder / "results/experiments" / plan.experiment.name
        self.tables = None if page else folder / "tables"
        return [plan.runs[key] for key in lacking]

    def compute(self):
        """Do what `work` does, but in this process and without Snakemake, which is much quicker."""
        from outclass.harness.workflow.execute import run_job
        from outclass.reporting.analysis import analyse
        from outclass.reporting.collection.collect import collect

        schedule = Schedule(self.plan())
        schedule.fetch_inputs()
        for job in schedule.pending:
            for path in (path for path in schedule.inputs(job) if not path.exists()):
                schedule.prepare(path)
            run_job(schedule, job, threads=1)
        collect(schedule)
        analyse(schedule.tables)
        self.tables = schedule.tables
        return [schedule.plan.runs[key] for key in schedule.remaining.needs]

    def with_fault(self, code):
        """Have the jobs run this code first, as a plug-in, until the experiment is next written."""
        guard = "import sys\nif 'job' in sys.argv:\n"
        (self.folder / "fault.py").write_text(guard + indent(dedent(code), "    "))
        self.file.write_text(self.file.read_text() + "plugins: [fault.py]\n")
        return self

    def table(self, name):
        path = (self.tables or self.report / "tables") / f"{name}.csv"
        return pd.read_csv(path, keep_default_na=False, na_values=[""])

    def forget(self, *folders):
        """Delete these stored runs, or all, together with their records."""
        for folder in folders or self.stored():
            for record in self.records(f"*-{folder.name.rpartition('-')[2]}-*"):
                record.unlink()
            shutil.rmtree(folder)

    def records(self, pattern="*", kind="runs"):
        return sorted((self.folder / "results/records" / kind).glob(pattern))

    def stored(self, pattern="*"):
        return sorted((self.folder / "results" / "runs").glob(pattern))
