"""`outclass plan` shows an experiment's runs, cost and warnings."""

import json
from typing import Any

import typer

from outclass.cli.arguments import AsJson, Cores, ExperimentFile
from outclass.cli.progress import duration
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.description import notes
from outclass.harness.experiment.grid import read_plan
from outclass.harness.experiment.plan import Skipped
from outclass.harness.runs.kinds import TrainedRun
from outclass.harness.runs.store import Store
from outclass.harness.workflow.remaining import Remaining
from outclass.runtime.cores import available_cores


def plan(file: ExperimentFile = None, cores: Cores = None, as_json: AsJson = False) -> None:
    """Show what an experiment would run, skip and cost. Nothing is fetched or trained."""
    planned, store = read_plan(file), Store()
    remaining = Remaining(planned, store, cores or available_cores())
    workers, seconds = remaining.workers, remaining.seconds.values()
    untrained = (planned.runs[key] for key, need in remaining.needs.items() if need == "train")
    trained = [run for run in untrained if isinstance(run, TrainedRun)]
    summary = {
        "name": planned.experiment.name,
        "runs": len(planned.runs),
        "done": len(remaining.done),
        "train": len(trained),
        "retrain": [
            run.name for run in trained if store.records.files("runs", run.key) or store.open(run)
        ],
        "skipped": [skipped._asdict() for skipped in planned.skipped],
        "workers": workers,
        "estimated_seconds": round(max(sum(seconds) / workers, *seconds, 0)),
        "pace": "measured" if remaining.estimator.paces else "assumed",
        "estimated_megabytes": round(sum(map(remaining.estimator.megabytes, trained)), 1),
        "read": {name: info.summary for name, info in planned.datasets.items() if info.summary},
        "notes": notes(planned),
        "warnings": score_warnings(planned),
    }
    typer.echo(json.dumps(summary, indent=1) if as_json else _describe(summary))


def _describe(summary: dict[str, Any]) -> str:
    lines = ["{name}: {runs:,} runs, {done:,} done, {train:,} to train".format(**summary)]
    lines += [f"{name}: read {what}." for name, what in summary["read"].items()]
    if summary["done"] < summary["runs"]:
        pace = "stored runs" if summary["pace"] == "measured" else "a typical CPU core"
        lines.append(
            f"About {duration(summary['estimated_seconds'])} with {summary['workers']} at a time, "
            f"at the pace of {pace}; {summary['estimated_megabytes']:,.0f} MB"
        )
    if again := summary["retrain"]:
        lines.append(
            f"{len(again):,} finished runs will retrain, such as {again[0]}: scores are needed "
            "that are not stored here. With 'keep_weights: true', a new test set only predicts."
        )
    lines += [str(Skipped(**row)) for row in summary["skipped"]]
    lines += [f"Note: {note}" for note in summary["notes"]]
    return "\n".join(lines + [f"Warning: {warning}" for warning in summary["warnings"]])
