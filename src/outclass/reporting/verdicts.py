"""The verdicts on the papers' claims, in the sentences that the page shows."""

from collections.abc import Iterator
from typing import NamedTuple

from outclass.reporting import wording
from outclass.reporting.stored import Report
from outclass.reporting.wording import Row, counted, points


class Judged(NamedTuple):
    claim: str
    verdict: str
    evidence: str
    setting: str


class Trial(NamedTuple):
    """One paper's claims under one recipe."""

    paper: str
    recipe: str
    judged: list[Judged]
    not_run: list[str]


def trials(report: Report) -> Iterator[Trial]:
    for (paper, recipe), claims in report.tables["claims"].groupby(["paper", "recipe"], sort=False):
        ran = claims["verdict"] != "not run"
        judged = [
            Judged(row.claim, row.verdict, f"{_ours(row)} {_theirs(row)}", row.setting)
            for row in claims[ran].itertuples()
        ]
        yield Trial(paper, recipe, judged, list(claims.loc[~ran, "claim"]))


def _ours(row: Row) -> str:
    spread = wording.interval(row, signed=True)
    doubt = f"95% interval {spread}" if spread else "no interval"
    basis = f"{counted(row.pairs, 'pair')} in {counted(row.cells, 'cell')}"
    return f"Ours: {points(row.ours, signed=True)} points ({doubt}; {basis})."


def _theirs(row: Row) -> str:
    if not row.published_cells:
        return f"The paper ({row.source}) prints no figure for this."
    outside = row.published < row.ci_low or row.published > row.ci_high
    remark = ", outside our interval" if outside else ""
    return f"Published ({row.source}): {points(row.published, signed=True)}{remark}."
