"""Mean scores, their paired differences, and the papers' figures beside them."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import CLEAN, EXTERNAL, Cell
from outclass.reporting.analysis.phrases import between, counted, sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import CURVE, STRATUM, Facet, Study, by_size
from outclass.reporting.page.markup import Entry, Grid, changes
from outclass.reporting.page.rankings import outcome
from outclass.reporting.page.rows import ComparisonRow, PublishedRow, RankedRow
from outclass.reporting.page.views.effort import tuning_effort
from outclass.reporting.tables import SCORED, between_heads

DECIMALS = 9  # means that agree this far are tied
GAIN = ["Against", "Difference", "Corrected p"]
CORRECTED = "Intervals and p-values are from Nadeau and Bengio's corrected resampled t-test."
COMPARISON_HEADER = [
    *("Candidate", "Reference", "Sentences", "Pairs", "Difference", "95% interval"),
    *("p", "Corrected p", "Candidate is"),
]
PUBLISHED_HEADER = [
    "Head",
    "Published setting",
    "Our sentences",
    "Ours",
    "95% interval",
    "Published",
]
PUBLISHED_CAPTION = (
    "Published figures are copied from the paper, with its own error as a subscript. They come "
    "from its setting and the whole test set, so a gap to ours need not be the method's."
)


def score_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        cells = facet.unperturbed("summary").merge(_remarks(facet), on=SCORED, how="left")
        for (test_set, metric), group in cells.groupby(["test_set", "metric"], sort=False):
            yield _score_grid(facet, group, test_set, metric)


def _remarks(facet: Facet) -> pd.DataFrame:
    runs = facet.table("runs")
    noted = runs[(runs["status"] == "ok") & (runs["note"] != "")]
    return noted.groupby(SCORED).size().reset_index(name="remarks")


def _score_grid(facet: Facet, cells: pd.DataFrame, test_set: str, metric: str) -> Grid:
    sizes = sorted_sizes(cells["size"])
    trained = wording.trained(cells)
    same_runs = trained["planned"].nunique() == 1
    one_size = trained["size"].nunique() == 1
    gains = against_reference(facet, test_set, metric) if one_size else {}
    header, caption = ["Head / sentences", *sizes], _caption(facet, trained, test_set)
    if one_size:
        name = wording.capitalised(wording.metric_name(metric))
        header = ["Head", name, "95% interval", *(GAIN if gains else [])]
    if gains:
        caption += " Differences are paired and in points; their p-values have Holm's correction."
    if facet.folds:
        caption += f" {CORRECTED}"
    if len(trained) < len(cells):
        caption += " External rows score another tool's predictions, and are not ranked."
    rows, blocks = [], []
    row_axes = [*CURVE, *(["size"] if one_size else [])]
    for block, stratum in cells.assign(place=_places(trained)).groupby(STRATUM, sort=False):
        for _, curve in stratum.groupby(row_axes, sort=False):
            first = next(curve.itertuples())
            scores = {c.size: _score(c, same_runs, not one_size) for c in curve.itertuples()}
            if one_size:
                name = facet.naming.beside(first, trained["size"].iloc[0])
                row = [scores[first.size], Entry(wording.interval(first) or wording.ABSENT)]
            else:
                name = facet.naming.method(first)
                row = [scores.get(size, Entry("")) for size in sizes]
            if gains:
                gain = gains.get(method_of(first))
                row += _gain(facet, gain if gain and gain.size == first.size else None)
            rows.append([Entry(name, head=first.head), *row])
            blocks.append(block)
    where = facet.dataset if test_set in CLEAN else f"{facet.dataset}, {test_set}"
    return Grid(
        title=f"{wording.capitalised(wording.metric_name(metric))} on {where}",
        header=header,
        rows=rows,
        caption=caption,
        details="" if one_size else "Under each mean is its 95% interval.",
        breaks=changes(blocks),
        folded=test_set not in CLEAN or metric != facet.about.metric,
        facet=facet,
        export=facet.file_name(test_set, metric, "scores"),
    )


def _gain(facet: Facet, comparison: ComparisonRow | None) -> list[Entry]:
    if comparison is None:
        return [Entry("")] * len(GAIN)
    variant = comparison.reference_variant
    against = comparison.reference + (f" ({variant})" if variant else "")
    if comparison.baseline == EXTERNAL:
        against = facet.naming.reference(comparison)
    lost = wording.completed(comparison, "pair") if comparison.n < comparison.planned else ""
    return [
        Entry(against),
        Entry(wording.points(comparison.difference, signed=True), warning=lost),
        Entry(wording.p_value(comparison.p_holm)),
    ]


def _places(cells: pd.DataFrame) -> pd.Series:
    """1 for the highest mean in a stratum, 2 for the next. None where all are tied."""
    stratum = cells.round({"mean": DECIMALS}).groupby(["size", *STRATUM])["mean"]
    return stratum.rank(method="dense", ascending=False).where(stratum.transform("nunique") > 1)


def _caption(facet: Facet, cells: pd.DataFrame, test_set: str) -> str:
    runs = between(cells["planned"], "run")
    where, errors = f"the {test_set} set", "bootstrap"
    if facet.folds:
        errors = "corrected"
        if test_set in CLEAN:
            where = f"the held-out folds of {facet.folds}-fold cross-validation"
    size, *others = cells["size"].unique()
    sized = "by number of" if others else f"with {size}"
    caption = (
        f"Means of {runs} on {where} in percent, {sized} training sentences. "
        f"Subscripts are {errors} standard errors. Among methods of one size, entity share and "
        "recipe, the highest mean is bold and the second underlined; neither is a proven lead."
    )
    tuning = facet.table("tuning")
    if not tuning.empty:
        caption += f" {tuning_effort(tuning)}"
    if (dev := cells["dev_sentences"].max()) > max(tuning["dev_sentences"], default=0):
        caption += f" Training also used up to {counted(dev, 'dev sentence')}."
    return caption


def _score(cell: RankedRow, same_runs: bool, with_interval: bool) -> Entry:
    details = [wording.interval(cell)] if with_interval else []
    warnings = []
    if cell.n < cell.planned:
        warnings.append(wording.completed(cell, "run"))
    elif not same_runs:
        details.append(wording.completed(cell, "run"))
    if cell.dev_sentences:
        details.append(f"+ {cell.dev_sentences:,} dev")
    if cell.remarks > 0:
        warnings.append(counted(int(cell.remarks), "remark"))
    return Entry(
        wording.points(cell.mean),
        " · ".join(filter(None, details)),
        " · ".join(warnings),
        strong=cell.place == 1,
        underlined=cell.place == 2,
        subscript="" if math.isnan(cell.se) else wording.points(cell.se),
    )


def comparison_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        table = facet.unperturbed("comparisons")
        for (test_set, metric), group in table.groupby(["test_set", "metric"], sort=False):
            sizes = sorted_sizes(group["size"])
            ordered = sorted(group.itertuples(), key=lambda row: sizes.index(row.size))
            name = wording.metric_name(metric)
            where = facet.dataset if test_set in CLEAN else f"{facet.dataset}, {test_set}"
            family = counted(ordered[0].family_size, "tested comparison")
            one_size = len(wording.trained_sizes(facet.table("summary"))) == 1
            beside_scores = one_size and len(against_reference(facet, test_set, metric)) == len(
                group
            )
            yield Grid(
                title=f"Differences in {name} on {where}",
                header=COMPARISON_HEADER,
                rows=[_comparison_row(facet, row) for row in ordered],
                caption=(
                    "Candidate minus reference in points, with uncorrected 95% intervals. "
                    f"Holm's correction covers this {study.report.corrected_within}'s {family} "
                    f"of {name} on this test set." + (f" {CORRECTED}" if facet.folds else "")
                ),
                text_columns=2,
                breaks=changes(row.size for row in ordered),
                folded=beside_scores or test_set not in CLEAN or metric != facet.about.metric,
                facet=facet,
                export=facet.file_name(test_set, metric, "comparisons"),
            )


def method_of(row: Cell) -> tuple[str, ...]:
    return tuple(getattr(row, axis) for axis in CURVE)


def against_reference(
    facet: Facet, test_set: str, metric: str
) -> dict[tuple[str, ...], ComparisonRow]:
    """In a study of one size, each method's comparison with the reference head in its setup."""
    table = facet.table("comparisons")
    table = table[
        (table["test_set"] == test_set)
        & (table["metric"] == metric)
        & (table["reference"] == facet.study.about.reference)
        & (between_heads(table) | (table["baseline"] == EXTERNAL))
    ]
    found: dict[tuple[str, ...], ComparisonRow] = {}
    for row in table.itertuples():
        found.setdefault(method_of(row), row)
    return found


def _comparison_row(facet: Facet, row: ComparisonRow) -> list[Entry]:
    result = outcome(row)
    lost = f"{row.planned - row.n} unfinished" if row.n < row.planned else ""
    return [
        Entry(facet.naming.method(row), head=row.head),
        Entry(facet.naming.reference(row), head=row.reference),
        Entry(row.size),
        Entry(str(row.n), warning=lost),
        Entry(wording.points(row.difference, signed=True)),
        Entry(wording.interval(row, signed=True) or wording.ABSENT),
        Entry(wording.p_value(row.p)),
        Entry(wording.p_value(row.p_holm)),
        Entry(result, strong=result in ("better", "worse")),
    ]


def published_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        cells = by_size(facet.published())
        notes = [note for note in cells["published_note"].unique() if note]
        yield Grid(
            title=f"Beside the published figures on {facet.dataset}",
            header=PUBLISHED_HEADER,
            rows=[
                [Entry(facet.naming.method(cell), head=cell.head), *_figures(cell)]
                for cell in cells.itertuples()
            ],
            caption=" ".join([PUBLISHED_CAPTION, *notes]),
            text_columns=2,
            breaks=changes(cells["size"]),
            facet=facet,
            export=facet.file_name("published"),
        )


def _figures(cell: PublishedRow) -> list[Entry]:
    error = "" if math.isnan(cell.published_error) else wording.points(cell.published_error)
    return [
        Entry(f"{cell.published_source}: {wording.published_setting(cell)}"),
        Entry(cell.size),
        Entry(wording.points(cell.mean)),
        Entry(wording.interval(cell) or wording.ABSENT),
        Entry(wording.points(cell.published_value), subscript=error),
    ]
