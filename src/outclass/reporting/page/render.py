"""Draws a report's figures, its README and its self-contained page from the stored tables alone."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from outclass.files import write_text
from outclass.metrics.intervals import ALPHA
from outclass.reporting import text
from outclass.reporting.estimation.paired import TESTS
from outclass.reporting.own_files import PICTURE, README, signed
from outclass.reporting.ownership import replacing
from outclass.reporting.page import corpora, mistakes, problems, verdicts
from outclass.reporting.page.disagreements import browser
from outclass.reporting.page.exports import export, free_name, markdown
from outclass.reporting.page.figures import FIGURES
from outclass.reporting.page.figures.saving import save
from outclass.reporting.page.figures.style import house_style
from outclass.reporting.page.findings import findings
from outclass.reporting.page.first_screen import first_screen
from outclass.reporting.page.main_table import main_table, study_tables
from outclass.reporting.page.markup import markdown_paragraph
from outclass.reporting.page.replication import paper_items
from outclass.reporting.report import Report, Section
from outclass.reporting.schemas import STATISTICS, statistic
from outclass.reporting.stored import read_report
from outclass.reporting.views import View

_DRAWN = ("index.html", README, "figures/*", "tables/*.md", "tables/*.tex", "tables/main.csv")
_DISPENSABLE = (README, f"{PICTURE}.*", "figures/*.svg")  # The page holds all that they do.


def draw_report(folder: Path) -> Path:
    """Write everything that is drawn from `folder/tables`, and return the page."""
    report = read_report(folder)
    with replacing(folder, _DRAWN, _DISPENSABLE) as draft, house_style():
        (draft / "figures").mkdir()
        content, template = _content(report, folder, draft), _environment().get_template
        write_text(draft / README, signed(template("README.md.jinja").render(content), draft))
        write_text(draft / "index.html", template("page.html").render(content))
    return folder / "index.html"


def _content(report: Report, folder: Path, draft: Path) -> dict[str, Any]:
    papers = list(verdicts.paper_verdicts(report))
    opening, runs = first_screen(report, papers), report.tables["runs"].drop_duplicates("run_key")
    return {
        "about": report.about,
        "opening": opening,
        "picture": opening.picture and save(opening.picture, draft / PICTURE),
        "main": _shown(main_table(report, draft / "tables"), draft, report),
        "papers": papers,
        "paper_items": (items := list(paper_items(report, papers))),
        "by_study": list(study_tables(report)) if items else [],
        "verdict_views": _shown(verdicts.views(report), draft, report),
        "corpora": _shown(corpora.views(report), draft, report),
        "sections": [_section(section, folder, draft) for section in report.sections],
        "problems": _shown(problems.views(report), draft, report),
        "waiting": report.missing.groupby("study", sort=False)["run_key"].nunique().to_dict(),
        "experiment_file": shlex.quote(report.about.file),
        "corrected_within": report.corrected_within,
        "planned": len(runs),
        "finished": len(runs) - report.tables["runs"].query("status != 'ok'")["run_key"].nunique(),
        "test": TESTS.get(report.about.test, report.about.test),
        "cross_validated": [*map(report.about.title, runs.query("folds > 0")["dataset"].unique())],
        "fixed_splits": runs.empty or (runs["folds"] == 0).any(),
    }


def _section(section: Section, folder: Path, draft: Path) -> dict[str, Any]:
    plots = (plot for draw in FIGURES for plot in draw(section))
    modules = [module for module in map(statistic, STATISTICS) if hasattr(module, "views")]
    views = (view for module in (*modules, mistakes) for view in module.views(section))
    return {
        "section": section,
        "findings": findings(section),
        "figures": [save(plot, free_name(draft / "figures", plot.name, section)) for plot in plots],
        "views": _shown(views, draft, section.report, section),
        "browser": browser(section, folder / "tables"),
    }


def _shown(
    views: Iterable[View], draft: Path, report: Report, section: Section | None = None
) -> list[View]:
    """Export the views that have rows, and put the folded ones last."""
    shown = [export(view, draft / "tables", report.about, section) for view in views if view.rows]
    return sorted(shown, key=lambda view: view.folded)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("outclass.reporting.page"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        demonstration=text.DEMONSTRATION, universum=text.UNIVERSUM, alpha=ALPHA
    )
    environment.filters.update(
        markdown=markdown,
        counted=text.counted,
        listed=text.listed,
        metric_name=text.metric_name,
        text=markdown_paragraph,
    )
    return environment
