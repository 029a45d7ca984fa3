"""Tells, in plain words, what the runs say of each paper's primary claim."""

from collections.abc import Iterator, Sequence
from itertools import product

import pandas as pd

from outclass.harness.experiment.cell import CLEAN
from outclass.harness.experiment.claims import PAPERS
from outclass.reporting.page.gaps import closed_gaps, with_gaps
from outclass.reporting.page.verdicts import (
    PaperVerdicts,
    Verdict,
    closest_first,
    mean_scores,
    our_differences,
    our_variant,
    taken_apart,
)
from outclass.reporting.papers import Paper, read_paper
from outclass.reporting.report import Report
from outclass.reporting.selection import grouped
from outclass.reporting.text import (
    Row,
    joined,
    listed,
    paired_difference,
    points,
    training_size,
)

_WHERE = {
    "paper": "the paper's own setting",
    "near": "a setting that is only similar to the paper's",
    "elsewhere": "a setting that differs from the paper's",
}
_DECODERS = {"valid": " if both are held to well-formed sequences of tags"}
_FOUND = {"supported": "we find a gain", "contradicted": "we find a loss"}


def primary_verdicts(report: Report, papers: Sequence[PaperVerdicts]) -> Iterator[str]:
    """Give the paragraphs on each paper, from its results in the closest setting."""
    waiting = set(report.missing["study"])
    for paper, verdicts in product(map(read_paper, PAPERS), papers):
        if verdicts.title != paper.title or not verdicts.is_paper:
            continue
        opening = (
            f"{paper.proposal} Its primary claim is “{paper.claims[paper.primary].statement}”."
        )
        results = closest_first([r for r in verdicts.results if r.row.role == "primary"])
        if results:
            alike = [result for result in results if _setting(result) == _setting(results[0])]
            yield from _told(paper, opening, alike)
            if differences := results[0].row.setting:
                differences = f"These runs differ from the paper's as follows: {differences}."
            rows = report.tables["replication"].query("paper == @paper.name")
            rows = with_gaps(rows[rows["source"] == results[0].row.source])
            paragraphs = (
                [differences, *_elsewhere(results)],
                [*_own_scores(paper, rows), paper.caveat, *rows.query("is_large")["note"].unique()],
                closed_gaps(paper, rows, report),
                _against_tuned(report, paper),
            )
            yield from filter(None, (joined(*sentences, by=" ") for sentences in paragraphs))
        elif any(paper.name in report.about.studies[study].claims for study in waiting):
            yield f"{opening} Its runs are not in yet, so we have no verdict."


def _setting(result: Verdict) -> tuple[str, ...]:
    return result.row.scope, result.row.recipe, result.row.decoder


def _told(paper: Paper, opening: str, results: Sequence[Verdict]) -> Iterator[str]:
    """No reading is known to be the paper's, so where several were run, none rules its gain out."""
    where = joined(_WHERE[results[0].row.scope], our_variant(results[0].row), by=", with ")
    if not any(result.row.reading for result in results):
        yield f"{opening} In {where}, {_finding(results[0], 'rules out', 'does not rule out')}"
        return
    in_part = ", but only in part" * bool(results[0].row.setting)
    yield f"{opening} We tested it in {where}{in_part}. {paper.ambiguity}"
    for result in results:
        finding = _finding(result, "falls short of", "is in keeping with")
        yield f"With {paper.readings[result.row.reading]}, {finding}"


def _finding(result: Verdict, excludes: str, allows: str) -> str:
    """Give both answers about a gain: whether there is one, and whether it could be the paper's."""
    row = result.row
    found = _FOUND.get(row.verdict, "we cannot tell whether there is a gain")
    told = f"{found}{' on average' * (row.cells > 1)} (“{result.words}”). "
    told += f"{means}, a difference of " if (means := mean_scores(row)) else "The difference is "
    told += paired_difference(row.ours, row, row.pairs)
    if row.published_gain:
        verb = excludes if row.published_gain == "ruled out" else allows
        told += f", which {verb} the paper's {points(row.published, signed=True)}"
    return joined(f"{told}.", taken_apart(row), by=" ")


def _elsewhere(results: Sequence[Verdict]) -> Iterator[str]:
    """Give the results of further runs, and not those that only decode the same runs anew."""
    first = results[0].row
    for result in results:
        row = result.row
        if row.scope != first.scope and _setting(result)[1:] == _setting(results[0])[1:]:
            reading = f" and {row.reading}" * bool(row.reading)
            yield (
                f"In {_WHERE[row.scope]}{reading}, the difference is "
                f"{paired_difference(row.ours, row, row.pairs)}: “{result.words}”. "
                f"Those runs differ as follows: {'; '.join(our_differences(row))}."
            )


def _own_scores(paper: Paper, rows: pd.DataFrame) -> Iterator[str]:
    """A gain can differ from the paper's through either side, which this lets a reader see."""
    claim = paper.claims[paper.primary]
    rows = rows.query("scope == 'paper' and variant == '' and label == '' and test_set == 'test'")
    sides = {"The paper's method itself": claim.candidate, "Its rival": claim.reference}
    for name, side in sides.items():
        readings = list(grouped(rows[rows["head"] == side["head"]], "reading"))
        for (reading,), alike in readings:
            under = f", with {paper.readings[reading]}," if len(readings) > 1 else ""
            scores = [
                f"{points(row.ours)} {_material(row)} (the paper has {points(row.published)})"
                for row in alike.itertuples()
            ]
            yield f"{name}{under} scores {listed(scores)}."


def _against_tuned(report: Report, paper: Paper) -> Iterator[str]:
    """A gain over the paper's rival may not be one over the rival that a user would train."""
    claim, table = paper.claims[paper.primary], report.official("comparisons")
    studies = [name for name, study in report.about.studies.items() if paper.name in study.claims]
    table = table[table["study"].isin(studies) & table["test_set"].isin(CLEAN) & (table["n"] > 0)]
    table = table.query("recipe == 'published' and reference_recipe == 'tuned'")
    if differences := [
        f"{paired_difference(row.difference, row, row.n)} {_material(row)}"
        + _DECODERS.get(row.decoder, "")
        for row in table.itertuples()
        if (row.head, row.reference) == (claim.candidate["head"], claim.reference["head"])
    ]:
        yield (
            "We also trained its rival with our own training settings (the tuned recipe), which "
            "the paper makes no claim about. The paper's method, whose settings we did not tune, "
            f"differs from that by {', and by '.join(differences)}."
        )


def _material(row: Row) -> str:
    return f"on {row.dataset}" + f" with {training_size(row.size)}" * (row.size != "all")
