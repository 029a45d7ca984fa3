"""Opens a stored report. One of an earlier format is completed in memory, and stays as it is."""

from pathlib import Path

from outclass.harness.experiment.cell import EXTERNAL, parse_variant
from outclass.reporting.about import read_about
from outclass.reporting.analysis import compute
from outclass.reporting.analysis.claims.effects import with_effects
from outclass.reporting.report import Report
from outclass.reporting.schemas import ABOUT, REBUILD, STATISTICS, table_names
from outclass.reporting.tables import make_table, read_table
from outclass.runtime.errors import InputError


def read_report(folder: Path) -> Report:
    tables = folder / "tables"
    if not tables.is_dir():
        raise InputError("not a report: it has no 'tables' folder. Name reports/NAME.", folder)
    report = Report(read_about(tables), {name: read_table(tables, name) for name in table_names()})
    if unknown := sorted(set(report.tables["summary"]["dataset"]) - set(report.about.datasets)):
        raise InputError(f"dataset '{unknown[0]}' is not described. {REBUILD}", tables / ABOUT)
    if report.about.format < 2:
        report = _from_format_1(report, {path.stem for path in tables.glob("*.csv")})
    return _from_format_2(report) if report.about.format < 3 else report


def _from_format_1(report: Report, stored: set[str]) -> Report:
    """Format 1 kept only the names of variants, and left some statistics to the page."""
    tables, comparisons = report.tables, report.tables["comparisons"]
    unstated = comparisons.eval("reference_encoder == '' and reference_baseline != @EXTERNAL")
    tables["comparisons"] = comparisons.assign(
        reference_encoder=comparisons["reference_encoder"].mask(unstated, comparisons["encoder"]),
        family_size=comparisons.groupby("family")["p"].transform("count"),
    )
    tables["confusion-counts"] = make_table("confusion-counts", tables["confusion-areas"])
    tables |= {name: compute(name, report) for name in STATISTICS if name not in stored}
    variants = {name: parse_variant(name) for name in tables["runs"]["variant"].unique()}
    return Report(report.about.model_copy(update={"variants": variants}), tables)


def _from_format_2(report: Report) -> Report:
    """Format 2 named no frozen heads, and called an opposite effect smaller."""
    runs = report.tables["runs"]
    heads = runs[runs["baseline"] != EXTERNAL].groupby("study")["head"].unique()
    studies = {
        name: study.model_copy(update={"frozen": list(heads.get(name, ()))})
        for name, study in report.about.studies.items()
        if "freeze" in study.overrides
    }
    about = report.about.model_copy(update={"studies": report.about.studies | studies})
    return Report(about, report.tables | {"claims": with_effects(report.tables["claims"])})
