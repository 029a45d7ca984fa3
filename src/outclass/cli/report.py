"""`outclass report`."""

from pathlib import Path
from typing import Annotated

import typer

from outclass.harness.runs.layout import REPORTS
from outclass.runtime.errors import InputError, suggest


def report(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="reports/NAME", help="A report's folder; by default, all."),
    ] = None,
) -> None:
    """Redraw a report's page and figures from its stored tables. Nothing is trained."""
    stored = sorted(tables.parent for tables in REPORTS.glob("*/tables"))
    if folder is None and not stored:
        raise InputError("no report is here yet. Make one with `outclass run`.", REPORTS)
    if folder is not None and not folder.exists():
        raise InputError(f"no such folder. {suggest(str(folder), map(str, stored))}", folder)

    from outclass.reporting.page.render import draw_report

    for report_folder in [folder] if folder else stored:
        typer.echo(f"Wrote {draw_report(report_folder)}")
