"""Builds the one table for a paper: methods by corpus and size, with marks for significance."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from outclass.metrics.intervals import ALPHA
from outclass.reporting import text
from outclass.reporting.analysis.comparisons import outcome, with_reference
from outclass.reporting.estimation.paired import CORRECTED_T, TESTS
from outclass.reporting.estimation.pooling import coverage
from outclass.reporting.report import Report, Section
from outclass.reporting.selection import by_size, cell_of, first, grouped
from outclass.reporting.tables import write_table
from outclass.reporting.text import between, counted, listed, points
from outclass.reporting.views import Styled, View

NAME = "main"
_ARROWS = {"better": "↑", "worse": "↓"}


def main_table(report: Report, folder: Path) -> Iterator[View]:
    """Write the table's numbers into `folder` as CSV, and yield its view."""
    if blocks := _blocks(report):
        view, numbers = _table(report, blocks)
        write_table(folder, NAME, numbers)
        yield view


def study_tables(report: Report) -> Iterator[tuple[str, View]]:
    """Give the main table's studies one by one, for a page on which it would be too wide."""
    sections = list(chain(*_blocks(report).values()))
    for study in dict.fromkeys(s.study for s in report.sections if s in sections):
        yield study, _table(report, {study: [s for s in sections if s.study == study]})[0]


def _table(report: Report, blocks: dict[str, list[Section]]) -> tuple[View, pd.DataFrame]:
    sections = [section for block in blocks.values() for section in block]
    metrics = list(dict.fromkeys(text.metric_name(section.corpus.metric) for section in sections))
    cells = pd.concat(
        _cells(section, name_metric=len(metrics) > 1).assign(block=title)
        for title, block in blocks.items()
        for section in block
    )
    rivals = cells.round({"mean": 9}).groupby(["block", "corpus", "size", "entity_share"])["mean"]
    cells["is_best"] = (rivals.rank("min", ascending=False) == 1) & (
        rivals.transform("nunique") > 1
    )
    columns = [
        (corpus, size)
        for (corpus,), scores in grouped(cells, "corpus")
        for size in by_size(scores)["size"].unique()
    ]
    rows: dict[tuple[str, str], dict[tuple[str, str], text.Row]] = defaultdict(dict)
    for cell in cells.itertuples():
        rows[cell.block, cell.method][cell.corpus, cell.size] = cell
    uncertainty = report.about.appearance.uncertainty
    view = View(
        f"{text.capitalised(listed(metrics))} by method, corpus and size",
        ["Method", *(size for _, size in columns)],
        [
            [method, *(_entry(row[key], uncertainty) if key in row else "" for key in columns)]
            for (_, method), row in rows.items()
        ],
        " ".join([*_reading(report, sections, cells), *_setting(sections)]),
        groups=["", *(corpus for corpus, _ in columns)],
        blocks=[title for title, _ in rows],
        titled_blocks=len(blocks) > 1,
        export=NAME,
    )
    return view, _numbers(rows, columns)


def _blocks(report: Report) -> dict[str, list[Section]]:
    """Studies share their rows, unless they share a corpus and so might differ in the same place.

    Scores on dev data serve to choose settings, so they are left out unless there are no others.
    """
    wanted = [s for s in report.sections if s.study in report.about.appearance.studies]
    if not report.about.appearance.studies:
        wanted = [s for s in report.sections if not s.is_scored_on_dev] or report.sections
    blocks: list[list[Section]] = []
    for study in dict.fromkeys(section.study for section in wanted):
        sections = [section for section in wanted if section.study == study]
        datasets = {section.dataset for section in sections}
        block = next((b for b in blocks if datasets.isdisjoint(s.dataset for s in b)), None)
        blocks.append(sections) if block is None else block.extend(sections)
    return {", ".join(dict.fromkeys(s.study_name for s in block)): block for block in blocks}


def _cells(section: Section, name_metric: bool) -> pd.DataFrame:
    """A method with several references, such as a sweep's, gets a mark only if all agree."""
    outcomes = defaultdict(set)
    for row in with_reference(section.headline("comparisons"), section.report.about).itertuples():
        outcomes[cell_of(row)].add(outcome(row))
    cells = section.headline("summary")
    found = (outcomes[cell_of(cell)] for cell in cells.itertuples())
    return cells.assign(
        method=[section.naming.method(cell) for cell in cells.itertuples()],
        corpus=section.name + f" ({text.metric_name(section.corpus.metric)})" * name_metric,
        mark=[next((mark for mark in _ARROWS if seen == {mark}), "") for seen in found],
    )


def _entry(cell: text.Row, uncertainty: str) -> Styled:
    # An interval is cut off at 0 and 1, so its longer side has the true half-width.
    half = max(cell.ci_high - cell.mean, cell.mean - cell.ci_low)
    spread = half if uncertainty == "interval" else cell.se
    return Styled(
        points(cell.mean),
        warning=f"{cell.n}/{cell.planned}" * (0 < cell.n < cell.planned),
        strong=cell.is_best,
        subscript="" if math.isnan(spread) else f"±{points(spread)}",
        mark=_ARROWS.get(cell.mark, ""),
    )


def _numbers(
    rows: dict[tuple[str, str], dict[tuple[str, str], text.Row]], columns: list[tuple[str, str]]
) -> pd.DataFrame:
    """A spreadsheet needs each number in a column of its own."""
    table = pd.DataFrame(list(rows), columns=["studies", "method"]).to_dict("series")
    for key in columns:
        cells, name = [row.get(key) for row in rows.values()], " ".join(key)
        for column in ("mean", "ci_low", "ci_high", "se"):
            table[f"{name} {column}"] = [c and round(100 * getattr(c, column), 6) for c in cells]
        table[f"{name} runs"] = pd.Series([cell and cell.n for cell in cells], dtype="Int64")
        table[f"{name} mark"] = [cell and cell.mark for cell in cells]
    return pd.DataFrame(table)


def _reading(report: Report, sections: list[Section], cells: pd.DataFrame) -> Iterator[str]:
    """Say what the numbers and the marks mean."""
    spread = "half of the 95% interval"
    if report.about.appearance.uncertainty == "error":
        is_bootstrap = not any(section.folds for section in sections)
        spread = f"the {'bootstrap ' * is_bootstrap}standard error"
    units = listed(list(dict.fromkeys(map(text.size_unit, cells["size"]))))
    yield f"Scores are means in percent, ± {spread} over runs. Sizes count {units}."
    if cells["is_best"].any():
        yield "The highest mean is bold, which proves no lead."
    tested = pd.concat(s.headline("comparisons") for s in sections).dropna(subset="p_holm")
    if not tested.empty:
        names = TESTS | {CORRECTED_T: "corrected resampled t-test"}
        tests = listed([names[test] for test in tested["test"].unique()])
        if (tested.query("test == 't'")["interval_covers"] == coverage(True)).any():
            tests += ", allowing for the choice of test sentences"
        marks = "No mean is significantly higher or lower"
        if cells["mark"].isin(_ARROWS).any():
            marks = "An arrow marks a mean that is significantly higher (↑) or lower (↓)"
        yield (
            f"{marks} than the "
            f"reference's ({tests}; p < {ALPHA} after Holm's correction over the corpus's "
            f"{between(tested['family_size'], 'comparison')})."
        )
    if (cells["n"] < cells["planned"]).any():
        yield "A fraction counts the runs that finished, and a dash means that none did."
    if cells["method"].str.contains("our variant", regex=False).any():
        yield "“Our variant” is outclass's own version of a method, and not its paper's."


def _setting(sections: list[Section]) -> Iterator[str]:
    """Say once what holds throughout, and then what holds only in some sections."""
    facts = {section: list(_facts(section)) for section in sections}
    places = defaultdict(list)
    for fact in dict.fromkeys(chain(*facts.values())):
        places[tuple(section for section in sections if fact in facts[section])].append(fact)
    for place in sorted(places, key=len, reverse=True):
        yield f"{_where(place, sections)}: {'; '.join(places[place])}."


def _where(place: Sequence[Section], sections: list[Section]) -> str:
    """Name some of the sections by their corpora, or by their studies, or else by both."""
    if not (others := [section for section in sections if section not in place]):
        return "Setting"
    corpora, studies = [s.name for s in place], [s.study_name for s in place]
    opening, names = "On", [f"{s.name} in {s.study_name}" for s in place]
    if not any(section.name in corpora for section in others):
        names = corpora
    elif not any(section.study_name in studies for section in others):
        opening, names = "In", studies
    return f"{opening} {listed(list(dict.fromkeys(names)), most=len(names))}"


def _facts(section: Section) -> Iterator[str]:
    cells, runs, design = section.headline("summary"), section.tables["runs"], section.design
    if section.corpus.demonstration:
        yield text.DEMONSTRATION
    samples, seeds = runs["partition"].nunique(), counted(runs["seed"].nunique(), "seed")
    if section.folds:
        repeats = math.ceil(samples / section.folds)
        yield f"{section.folds}-fold cross-validation" + f", repeated {repeats} times" * (
            repeats > 1
        )
    else:
        yield f"{counted(samples, 'training sample')} with {seeds}" + " each" * (samples > 1)
        yield f"scored on {first(cells).test_set} data"
    if whole := cells.loc[cells["size"] == "all", "train_sentences"].to_numpy().max(initial=0):
        yield f"“all” is {counted(whole, 'sentence')}"
    if design.reference and cells["head"].nunique() > 1:
        alike = [axis.replace("_", " ") for axis in section.naming.varying]
        setup = f" with the same {listed(alike)}" if alike else ""
        yield f"reference {section.naming.title(design.reference)}{setup}"
    yield from (*section.naming.shared, *section.caveats, *section.substitutes(cells))
    if (precisions := set(runs["precision_used"]) - {""}) - {"float32"}:
        yield f"computed in {' or '.join(sorted(precisions))}"
    if changed := [name for name in design.overrides if name not in ("precision", "freeze")]:
        changed = [text.joined(name, section.value_of(name), by=" ") for name in changed]
        yield f"changed from the recipe: {listed(changed, most=len(changed))}"
    if design.hidden:
        yield f"{listed(design.hidden)} hidden from training"
    if not section.tuning_effort and (dev := cells["dev_sentences"].max()):
        yield f"training also used up to {counted(dev, 'dev sentence')}"
