"""Paired differences, with their intervals and p-values."""

from collections.abc import Iterator

from outclass.evaluation.cells import CLEAN
from outclass.reporting import wording
from outclass.reporting.findings import outcome
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.grid import Entry, Grid
from outclass.reporting.wording import Row

HEADER = ["Candidate", "Reference", "Sentences", "Difference", "p", "Corrected p", "Candidate is"]


def comparison_grids(study: Study) -> Iterator[Grid]:
    family_sizes = study.table("comparisons").groupby("family")["p"].count()
    for part in study.parts():
        table = part.table("comparisons")
        for (test_set, metric), group in table.groupby(["test_set", "metric"], sort=False):
            sizes = wording.sorted_sizes(group["size"])
            ordered = sorted(group.itertuples(), key=lambda row: sizes.index(row.size))
            name = wording.metric_name(metric)
            where = part.dataset if test_set in CLEAN else f"{part.dataset}, {test_set}"
            family = wording.counted(family_sizes[ordered[0].family], "tested comparison")
            yield Grid(
                title=f"Differences in {name} on {where}",
                header=HEADER,
                rows=[_row(part, row) for row in ordered],
                caption=(
                    "Candidate minus reference in points, with uncorrected 95% intervals. "
                    f"Holm's correction covers this study's {family} of {name} on this test set."
                ),
                text_columns=2,
                folded=test_set not in CLEAN or metric != part.about.metric,
                part=part,
            )


def _row(part: Part, row: Row) -> list[Entry]:
    result, pairs = outcome(row), wording.completed(row, "pair")
    details = [wording.interval(row, signed=True)]
    warnings: list[str] = []
    (details if row.n == row.planned else warnings).append(pairs)
    return [
        Entry(part.naming.method(row), head=row.head),
        Entry(part.naming.reference(row), head=row.reference),
        Entry(row.size),
        Entry(
            wording.points(row.difference, signed=True),
            " · ".join(filter(None, details)),
            " · ".join(warnings),
        ),
        Entry(wording.p_value(row.p)),
        Entry(wording.p_value(row.p_holm)),
        Entry(result, strong=result in ("better", "worse")),
    ]
