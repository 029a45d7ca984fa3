"""Computes the statistics. To add one, write a module and name its table in `schemas.STATISTICS`.

The module has the table's `COLUMNS`, the `SOURCES` that it is computed from, and `compute`, which
takes those in order and gives the rows. A source is an earlier table, or "about" for the
experiment's description. If the module has `views(section)`, the page shows what that yields.
"""

from pathlib import Path

import pandas as pd

from outclass.reporting.about import read_about
from outclass.reporting.report import Report
from outclass.reporting.schemas import COLLECTED, STATISTICS, statistic
from outclass.reporting.tables import make_table, read_table, write_table


def analyse(folder: Path) -> None:
    """Write every statistic's table into `folder`, from the collected tables there."""
    report = Report(read_about(folder), {name: read_table(folder, name) for name in COLLECTED})
    for name in STATISTICS:
        report.tables[name] = compute(name, report)
        write_table(folder, name, report.tables[name])


def compute(name: str, report: Report) -> pd.DataFrame:
    module, known = statistic(name), report.tables | {"about": report.about}
    return make_table(name, module.compute(*(known[source] for source in module.SOURCES)))
