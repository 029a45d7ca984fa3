"""Tests the paired differences between methods, and corrects the p-values for their number."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

import pandas as pd

from outclass.harness.experiment.cell import CLEAN, EXTERNAL, METHOD_AXES, Cell
from outclass.harness.experiment.contrasts import Contrast, pair_cells
from outclass.metrics.intervals import ALPHA
from outclass.reporting import text
from outclass.reporting.about import About
from outclass.reporting.estimation import paired
from outclass.reporting.estimation.paired import TESTS, Repeats, Scored
from outclass.reporting.estimation.significance import holm
from outclass.reporting.report import Section
from outclass.reporting.schemas import INTERVAL, REFERENCE, SCORE, SCORED, SETUP, typed
from outclass.reporting.selection import by_size, first, grouped, reference_of, trained_sizes
from outclass.reporting.tables import make_table
from outclass.reporting.views import Styled, View
from outclass.runtime.errors import InputError, suggest

COLUMNS = SCORE | {"reference": str, "n": int, "difference": float} | INTERVAL
COLUMNS |= typed(float, "p", "p_holm") | SETUP | typed(str, *REFERENCE.values(), "test", "family")
COLUMNS |= typed(int, "family_size", "planned", "units") | {"interval_covers": str}
SOURCES = ["about", "runs", "jackknife"]

FAMILY = ["dataset", "metric", "test_set"]
CORRECTED = "Intervals and p-values are from Nadeau and Bengio's corrected resampled t-test."


def compute(about: About, runs: pd.DataFrame, jackknife: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each pair of cells, with the candidate's mean gain on the reference.

    Holm's correction covers all comparisons on one dataset, metric and test set, in whichever
    studies they are. Cross-validated cells get the corrected resampled t-test, whatever the test.
    """
    if about.test not in TESTS:
        raise InputError(f"unknown statistical test '{about.test}'. {suggest(about.test, TESTS)}")
    cells = paired.group_runs(runs, jackknife)
    rows, identities = [], []
    for candidate, reference in _pairs(cells, about.contrasts):
        sides = _side(cells, candidate, reference), _side(cells, reference, candidate)
        row = candidate.columns() | paired.paired_difference(*sides, about.test)
        row |= {column: getattr(reference.cell, axis) for axis, column in REFERENCE.items()}
        rows.append(row | {"family": "/".join(row[column] for column in FAMILY)})
        identities.append(frozenset(map(_identity, sides)))
    table = make_table("comparisons", rows)
    # A comparison that several studies list counts once, whichever way round.
    distinct = table.assign(identity=identities).groupby([*FAMILY, "identity"], sort=False)
    tests, of_row = distinct[["p"]].first().groupby(level=FAMILY)["p"], distinct.ngroup().to_numpy()
    return table.assign(
        p_holm=tests.transform(holm).to_numpy()[of_row],
        family_size=tests.transform("count").to_numpy()[of_row],
    )


def _identity(side: Repeats) -> Hashable:
    """The values tell a sample of the test set from the whole, which share the runs' keys."""
    return frozenset((run.run_key, run.decoder, run.value) for run in paired.finished(side))


def _pairs(cells: Iterable[Scored], contrasts: Iterable[Contrast]) -> list[tuple[Scored, Scored]]:
    """Give each contrast's pairs on every test set and metric, in the order of their candidates."""
    position = {scored: index for index, scored in enumerate(cells)}
    families: dict[str, dict[tuple[str, str], list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell, test_set, metric in position:
        families[cell.study][test_set, metric].append(cell)
    pairs: dict[frozenset[Scored], tuple[Scored, Scored]] = {}
    for contrast in contrasts:
        found = [
            (Scored(candidate, *measure), Scored(reference, *measure))
            for measure, family in families[contrast.study].items()
            for candidate, reference in pair_cells(family, [contrast])
        ]
        for pair in sorted(found, key=lambda pair: position[pair[0]]):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())


def _side(cells: dict[Scored, Repeats], side: Scored, other: Scored) -> Repeats:
    """Another tool's one set of predictions meets every run of the other side."""
    runs = cells[side]
    if side.cell.baseline == EXTERNAL and len(runs) == 1 and not paired.overlap_of(cells[other]):
        return dict.fromkeys(cells[other], *runs.values())
    return runs


def outcome(comparison: text.Row) -> str:
    """Say what a comparison shows of its candidate. A large p proves no tie."""
    if math.isnan(comparison.p_holm):
        return "not tested"
    if comparison.p_holm >= ALPHA:
        return "not significant"
    return "better" if comparison.difference > 0 else "worse"


def reversed_sides(table: pd.DataFrame) -> pd.DataFrame:
    swapped = REFERENCE | {theirs: ours for ours, theirs in REFERENCE.items()}
    return table.rename(columns=swapped).assign(
        difference=-table["difference"], ci_low=-table["ci_high"], ci_high=-table["ci_low"]
    )


def with_reference(table: pd.DataFrame, about: About) -> pd.DataFrame:
    """Keep the comparisons with the study's reference head, turned so that it is their reference.

    Their sides differ in nothing but the head and its variant, unless one is another tool.
    """
    setup = [axis for axis in METHOD_AXES if axis not in ("head", "variant")]
    alike = (table[setup] == table[[REFERENCE[axis] for axis in setup]].to_numpy()).all(axis=1)
    table = table[alike | (table[["baseline", "reference_baseline"]] == EXTERNAL).any(axis=1)]
    heads = {name: study.reference for name, study in about.studies.items()}
    reference = table["study"].map(heads).fillna(table["reference"])
    as_asked = table["reference"] == reference
    turned = reversed_sides(table[~as_asked & (table["head"] == reference)])
    return pd.concat([table[as_asked], turned]).sort_index()


def against_reference(section: Section, test_set: str, metric: str) -> pd.DataFrame:
    """In a study of one size, these comparisons with the reference head stand beside the scores."""
    table = section.tables["comparisons"]
    table = table[(table["test_set"] == test_set) & (table["metric"] == metric)]
    if len(trained_sizes(section.tables["summary"])) > 1:
        return table[:0]
    return with_reference(table, section.report.about).drop_duplicates(SCORED)


def views(section: Section) -> Iterator[View]:
    table = section.unperturbed("comparisons")
    for (test_set, metric), group in grouped(table, "test_set", "metric"):
        group, name = by_size(group), text.metric_name(metric)
        family = text.counted(first(group).family_size, "tested comparison")
        beside_scores = len(against_reference(section, test_set, metric)) == len(group)
        yield View(
            f"Differences in {name} on {section.place(test_set)}",
            [
                *(
                    "Candidate",
                    "Reference",
                    section.size_heading,
                    "Pairs",
                    "Difference",
                    "95% interval",
                ),
                *("p", "Corrected p", "Candidate is"),
            ],
            [_row(section, row) for row in group.itertuples()],
            "Candidate minus reference in points, with uncorrected 95% intervals. "
            f"Holm's correction covers this {section.report.corrected_within}'s {family} "
            f"of {name} on this test set." + (f" {CORRECTED}" if section.folds else ""),
            text_columns=2,
            blocks=group["size"],
            folded=beside_scores or test_set not in CLEAN or metric != section.corpus.metric,
            export=f"{test_set} {metric} comparisons",
        )


def _row(section: Section, row: text.Row) -> list[str | Styled]:
    lost = f"{row.planned - row.n} unfinished" if row.n < row.planned else ""
    return [
        *(section.method(row), section.method(reference_of(row)), row.size),
        Styled(str(row.n), warning=lost),
        text.points(row.difference, signed=True),
        text.interval(row, signed=True) or text.ABSENT,
        *map(text.p_value, (row.p, row.p_holm)),
        Styled(outcome(row), strong=outcome(row) in ("better", "worse")),
    ]
