"""The papers item by item, for the README: their claims, and their figures beside ours."""

import math
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from outclass.reporting.analysis.claims.observations import small_sets
from outclass.reporting.page.gaps import gaps, with_gaps
from outclass.reporting.page.verdicts import SCOPES, PaperVerdicts
from outclass.reporting.papers import Paper, read_paper
from outclass.reporting.report import Report
from outclass.reporting.selection import first, grouped, matching, split
from outclass.reporting.text import (
    ABSENT,
    Row,
    capitalised,
    counted,
    interval,
    joined,
    listed,
    points,
    short_name,
)
from outclass.reporting.views import Styled, View

_HEADINGS = {"dataset": "Corpus", "baseline": "Baseline", "test_set": "Test set", "label": "Label"}
_ROW = ["dataset", "baseline", "head", "variant", "reading", "test_set", "label"]


class PaperItem(NamedTuple):
    """One of a paper's tables or figures."""

    heading: str
    claims: dict[str, list[str]]  # Each statement has its verdicts.
    compared: View
    gaps: list[str]
    remaining: View


def paper_items(
    report: Report, verdicts: Sequence[PaperVerdicts]
) -> Iterator[tuple[Paper, list[PaperItem]]]:
    for (name,), rows in grouped(report.tables["replication"], "paper"):
        paper = read_paper(name)
        found = next(found for found in verdicts if found.title == paper.title)
        yield paper, [_item(report, paper, source, rows, found) for source in paper.items]


def _item(
    report: Report, paper: Paper, source: str, rows: pd.DataFrame, verdicts: PaperVerdicts
) -> PaperItem:
    claims = {}
    for key in (key for key, claim in paper.claims.items() if claim.source == source):
        results = [result for result in verdicts.results if result.row.id == key]
        told = [f"{capitalised(r.words)} ({r.setting}). {r.evidence}" for r in results]
        number = f"Claim {results[0].number}: " if results else ""
        claims[number + paper.claims[key].statement] = told
    rows = rows[rows["source"] == source]
    # Besides the corpus, an axis has a column only if it tells some of the rows apart.
    axes = ["dataset", *(axis for axis in list(_HEADINGS)[1:] if rows[axis].nunique() > 1)]
    header = [*(_HEADINGS[axis] for axis in axes), "Method"]
    header += ["Sentences"] * bool((rows["size"] != "all").any())
    command = _command(report.about.file)

    def place(alike: pd.DataFrame) -> list[str]:
        row, sizes = first(alike), [", ".join(alike["size"])] * ("Sentences" in header)
        details = joined(row.variant, row.reading)
        method = f"{row.head} ({details})" if details else row.head
        return [*(getattr(row, axis) for axis in axes), method, *sizes]

    # A curve that changed its encoder half way would seem to rise or fall for another reason.
    done = with_gaps(rows).sort_values("scope", key=lambda s: s.map([*SCOPES].index), kind="stable")
    idle = rows[rows["n"] == 0]
    compared = View(
        "",
        [*header, "Published", "Ours", "95% interval", "Runs", "Scope", "Command"],
        _dittoed(
            [*place(done.loc[[row.Index]]), *_result(row, paper), command]
            for row in done.itertuples()
        ),
        " ".join(_notes(done, report)),
        text_columns=len(header) + 6,
    )
    remaining = []
    for alike in split(idle.assign(is_planned=idle["planned"] > 0), [*_ROW, "is_planned"]):
        row, published = first(alike), ", ".join(map(points, alike["published"]))
        needs = [
            paper.needs[key] for key in ("grid", row.dataset, row.baseline) if key in paper.needs
        ]
        rest: list[str | Styled] = [listed(needs), _command(paper.grid)]
        if row.is_planned:
            rest = ["only time, as its runs are planned", command]
        remaining.append([*place(alike), published, *rest])
    names = [*header, "Published", "Needs", "Command"]
    doubts = joined(*(c.doubt for c in paper.claims.values() if c.source == source), by=" ")
    remaining_view = View("", names, _dittoed(remaining), doubts, text_columns=len(names))
    heading = f"{source}: {paper.items[source]}"
    return PaperItem(heading, claims, compared, list(gaps(paper, done, report)), remaining_view)


def _notes(done: pd.DataFrame, report: Report) -> Iterator[str]:
    if done["error"].notna().any():
        yield "A subscript is the error that the paper prints."
    yield from filter(None, done["note"].unique())
    shown = done[["study", "test_set"]].drop_duplicates()
    if (report.tables["test-sets"].merge(shown)["stand_ins"] != "").any():
        yield "Our perturbed sentences are not the paper's, and some come from our own word lists."
    for small in small_sets(report).merge(shown).itertuples():
        sentences = counted(small.sentences, "sentence")
        yield f"{small.test_set} changed only {sentences}, which is too few to judge by."


def _command(file: str) -> Styled:
    return Styled(shlex.join(["outclass", "run", file]), code=True)


def _result(row: Row, paper: Paper) -> list[str | Styled]:
    theirs = matching(paper.figures, row, ["dataset", "baseline"])["encoder"]
    is_substitute = row.scope != "paper" and row.encoder not in set(theirs)
    encoder = f" ({short_name(row.encoder)})" * is_substitute
    runs = f"{row.n} of {row.planned}" if row.n < row.planned else str(row.n)
    error = "" if math.isnan(row.error) else points(row.error)
    scores = Styled(points(row.ours), strong=row.is_large), interval(row) or ABSENT
    return [
        Styled(points(row.published), subscript=error),
        *scores,
        runs,
        SCOPES[row.scope] + encoder,
    ]


def _dittoed(rows: Iterable[list[str | Styled]]) -> Iterator[list[str | Styled]]:
    """A command is spelt out only where it differs from the one above."""
    above = None
    for *entries, command in rows:
        yield [*entries, "the same" if command == above else command]
        above = command
