"""Draws a report's figures, its README and its self-contained page from the stored tables alone."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from outclass.files import write_text
from outclass.harness.experiment.power import ALPHA, TESTS
from outclass.reporting.analysis.phrases import DEMONSTRATION, counted, listed
from outclass.reporting.page import wording
from outclass.reporting.page.browser import browsers
from outclass.reporting.page.facets import Report, read_report
from outclass.reporting.page.figures import draw_figures, save_figure
from outclass.reporting.page.figures.saving import image
from outclass.reporting.page.figures.style import house_style, look
from outclass.reporting.page.findings import findings
from outclass.reporting.page.markup import Grid, markdown_paragraph, write_exports
from outclass.reporting.page.ownership import replacing
from outclass.reporting.page.seal import PICTURE, README, sealed
from outclass.reporting.page.summary import summarise
from outclass.reporting.page.verdicts import paper_verdicts, verdict_grids
from outclass.reporting.page.views import CORPUS_VIEWS, PROBLEM_VIEWS, STUDY_VIEWS

Subject = TypeVar("Subject")
_DRAWN = ("index.html", README, "figures/*", "tables/*.md", "tables/*.tex")
_DISPENSABLE = (README, f"{PICTURE}.*", "figures/*.svg")  # the page holds all that they do
_MEDIA_TYPES = {".png": "image/png", ".svg": "image/svg+xml"}


def draw_report(folder: Path) -> Path:
    """Write everything that is drawn from `folder/tables`, and return the page."""
    report = read_report(folder)
    with replacing(folder, _DRAWN, _DISPENSABLE) as draft, house_style():
        (draft / "figures").mkdir()
        _draw(report, folder / "tables", draft)
    return folder / "index.html"


def _draw(report: Report, tables: Path, folder: Path) -> None:
    figures = draw_figures(report, folder / "figures")
    grids = {study.name: _grids(STUDY_VIEWS, study) for study in report.studies()}
    corpora = _grids(CORPUS_VIEWS, report)
    verdicts = _grids([verdict_grids], report)
    stems = write_exports(chain(verdicts, corpora, *grids.values()), folder / "tables")
    studies = [
        {
            "name": study.name,
            "about": report.about.studies.get(study.name),
            "findings": [(facet, findings(facet)) for facet in study.facets()],
            "figures": [pair for pair in figures if pair[0].study.name == study.name],
            "grids": grids[study.name],
            "browsers": list(browsers(study, tables)),
        }
        for study in report.studies()
    ]
    runs = report.tables["runs"].drop_duplicates("run_key")
    content = _first_screen(report, folder) | {
        "about": report.about,
        "studies": studies,
        "verdict_grids": verdicts,
        "corrected_within": report.corrected_within,
        "corpora": corpora,
        "problems": _grids(PROBLEM_VIEWS, report),
        "planned": len(runs),
        "finished": int((runs["status"] == "ok").sum()),
        "test": TESTS.get(report.about.test, report.about.test),
        "cross_validated": list(runs.loc[runs["folds"] > 0, "dataset"].unique()),
        "fixed_splits": runs.empty or (runs["folds"] == 0).any(),
    }
    template = _environment(stems).get_template
    write_text(folder / README, sealed(template("README.md.jinja").render(content), folder))
    write_text(folder / "index.html", template("page.html").render(content))


def _first_screen(report: Report, folder: Path) -> dict[str, Any]:
    papers = list(paper_verdicts(report))
    summary = summarise(report, papers)
    content: dict[str, Any] = {"papers": papers, "summary": summary}
    content |= {"picture": None, "for_phones": ""}
    if drawn := summary.picture:
        content["picture"] = save_figure(drawn.figure, folder / PICTURE, drawn.title, drawn.caption)
        if drawn.for_phones:
            content["for_phones"] = _data_address(*image(drawn.for_phones))
    return content


def _grids(views: Iterable[Callable[[Subject], Iterable[Grid]]], subject: Subject) -> list[Grid]:
    grids = [grid for view in views for grid in view(subject) if grid.rows]
    return sorted(grids, key=lambda grid: grid.folded)


def _data_address(suffix: str, content: bytes) -> str:
    return f"data:{_MEDIA_TYPES[suffix]};base64,{b64encode(content).decode()}"


def _environment(export_stems: Mapping[str, str]) -> Environment:
    environment = Environment(
        loader=PackageLoader("outclass.reporting.page"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        export_stems=export_stems,
        demonstration=DEMONSTRATION,
        universum=wording.UNIVERSUM,
        alpha=ALPHA,
    )
    environment.filters.update(
        embedded=lambda file: _data_address(file.suffix, file.read_bytes()),
        colour=lambda head: look(head).color,
        counted=counted,
        listed=listed,
        metric_name=wording.metric_name,
        text=markdown_paragraph,
    )
    return environment
