"""Paired differences, with their intervals and p-values."""

from collections.abc import Iterator

from outclass.experiment.cell import CLEAN, CURVE, EXTERNAL
from outclass.reporting import wording
from outclass.reporting.standings import outcome
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.grid import Entry, Grid, changes
from outclass.reporting.wording import Row

CORRECTED = "Intervals and p-values are from Nadeau and Bengio's corrected resampled t-test."
HEADER = [
    *("Candidate", "Reference", "Sentences", "Pairs", "Difference", "95% interval"),
    *("p", "Corrected p", "Candidate is"),
]


def comparison_grids(study: Study) -> Iterator[Grid]:
    family_sizes = study.table("comparisons").groupby("family")["p"].count()
    for part in study.parts():
        table = part.unperturbed("comparisons")
        for (test_set, metric), group in table.groupby(["test_set", "metric"], sort=False):
            sizes = wording.sorted_sizes(group["size"])
            ordered = sorted(group.itertuples(), key=lambda row: sizes.index(row.size))
            name = wording.metric_name(metric)
            where = part.dataset if test_set in CLEAN else f"{part.dataset}, {test_set}"
            family = wording.counted(family_sizes[ordered[0].family], "tested comparison")
            one_size = len(wording.trained_sizes(part.table("summary"))) == 1
            beside_scores = one_size and len(against_reference(part, test_set, metric)) == len(
                group
            )
            yield Grid(
                title=f"Differences in {name} on {where}",
                header=HEADER,
                rows=[_row(part, row) for row in ordered],
                caption=(
                    "Candidate minus reference in points, with uncorrected 95% intervals. "
                    f"Holm's correction covers this study's {family} of {name} on this test set."
                    + (f" {CORRECTED}" if part.folds else "")
                ),
                text_columns=2,
                breaks=changes(row.size for row in ordered),
                folded=beside_scores or test_set not in CLEAN or metric != part.about.metric,
                part=part,
                export=part.file_name(test_set, metric, "comparisons"),
            )


def method_of(row: Row) -> tuple[str, ...]:
    return tuple(getattr(row, axis) for axis in CURVE)


def against_reference(part: Part, test_set: str, metric: str) -> dict[tuple[str, ...], Row]:
    """In a study of one size, each method's comparison with its own baseline's reference head."""
    table = part.table("comparisons")
    alike = (table["reference_baseline"] == table["baseline"]) & (
        table["reference_recipe"] == table["recipe"]
    )
    table = table[
        (table["test_set"] == test_set)
        & (table["metric"] == metric)
        & (table["reference"] == part.study.about.reference)
        & (alike | (table["baseline"] == EXTERNAL))
    ]
    found: dict[tuple[str, ...], Row] = {}
    for row in table.itertuples():
        found.setdefault(method_of(row), row)
    return found


def _row(part: Part, row: Row) -> list[Entry]:
    result = outcome(row)
    lost = f"{row.planned - row.n} unfinished" if row.n < row.planned else ""
    return [
        Entry(part.naming.method(row), head=row.head),
        Entry(part.naming.reference(row), head=row.reference),
        Entry(row.size),
        Entry(str(row.n), warning=lost),
        Entry(wording.points(row.difference, signed=True)),
        Entry(wording.interval(row, signed=True) or wording.ABSENT),
        Entry(wording.p_value(row.p)),
        Entry(wording.p_value(row.p_holm)),
        Entry(result, strong=result in ("better", "worse")),
    ]
