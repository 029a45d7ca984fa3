"""The verdicts on claims in words, for the page and as a table for a paper."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from outclass.harness.experiment.claims import PAPERS
from outclass.reporting.analysis.papers import doubt_about, read_paper
from outclass.reporting.analysis.phrases import counted, listed
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Report
from outclass.reporting.page.markup import Entry, Grid
from outclass.reporting.page.rows import ClaimRow
from outclass.reporting.page.wording import points

_IN_THE_PAPERS_SETTING = {"supported": "replicated", "contradicted": "not replicated"}
_IN_OTHER_SETTINGS = {"supported": "holds here", "contradicted": "reverses here"}
SCOPES = {"paper": "paper's setting", "near": "similar setting", "elsewhere": "different setting"}
_SIZES = {
    "as published": ", which is inside our interval",
    "smaller": ", which is outside our interval: our effect is smaller",
    "larger": ", which is outside our interval: our effect is larger",
    "opposite": ", which is outside our interval: our effect is opposite in sign",
}
_BETWEEN_DIFFERENCES = re.compile(r"; (?![^()]*\))")  # not within brackets


class Result(NamedTuple):
    """One claim, tested in one setting."""

    number: int
    """The claim's, counted through the report."""
    row: ClaimRow
    verdict: str
    setting: str
    """What tells it from other results, in a few words."""
    evidence: str


class PaperVerdicts(NamedTuple):
    """The claims of one paper, or of one of the user's files."""

    title: str
    is_paper: bool
    results: list[Result]
    not_run: list[str]
    differences: list[str]
    """From the paper's setting, each said once. For the user's claims, the setting itself."""


def paper_verdicts(report: Report) -> Iterator[PaperVerdicts]:
    table = report.tables["claims"]
    ran = table[table["verdict"] != "not run"]
    numbers = ran.groupby(["paper", "id", "claim"], sort=False).ngroup() + 1
    named = [axis for axis in ("recipe", "decoder") if ran.loc[ran[axis] != "", axis].nunique() > 1]
    for paper, claims in table.groupby("paper", sort=False):
        own = ran[ran["paper"] == paper]
        results = [
            Result(numbers[row.Index], row, _words(row), _setting(row, named), _evidence(row))
            for row in own.itertuples()
        ]
        results.sort(key=lambda result: result.number)
        not_run = list(claims.loc[~claims["id"].isin(own["id"]), "claim"].unique())
        is_paper = bool(claims["source"].iloc[0])
        yield PaperVerdicts(str(paper), is_paper, results, not_run, _differences(results))


def verdict_grids(report: Report) -> Iterator[Grid]:
    rows = [
        [
            row.claim + "".join(f" ({remark})" for remark in _remarks(row)),
            *(row.recipe, row.decoder, row.scope if row.source else "", _words(row)),
            *(points(row.ours, signed=True), wording.interval(row, signed=True)),
            *(wording.p_value(row.p_holm), points(row.published, signed=True)),
            row.published_gain,
        ]
        for row in report.tables["claims"].query("verdict != 'not run'").itertuples()
    ]
    yield Grid(
        title="Verdicts on claims",
        header=[
            *("Claim", "Recipe", "Decoder", "Scope", "Verdict"),
            *("Ours", "95% interval", "Corrected p", "Published", "Published gain"),
        ],
        rows=[[Entry(text or wording.ABSENT) for text in row] for row in rows],
        caption=(
            "Differences are in percentage points. The scope says how close the runs are to the "
            "paper's: “paper” is its own setting, “near” has another encoder, a sample of the test "
            "set or a substitute part, and “elsewhere” differs in more. The table claims.csv "
            "names each difference."
        ),
        text_columns=5,
        folded=True,
        export="verdicts",
    )


def doubt(row: ClaimRow) -> str:
    """Why the paper's figure for this claim may be wrong; empty for most."""
    return doubt_about(row.id) if row.published_cells else ""


def in_brief(result: Result) -> str:
    """Both answers of a verdict: whether there is a gain, and whether it could be the paper's."""
    row = result.row
    spread = wording.interval(row, signed=True)
    facts = [f"{points(row.ours, signed=True)} points", f"95% interval {spread}" * bool(spread)]
    facts += [counted(row.pairs, "pair") + " of runs", _setting(row, [], reading=False)]
    text = f"“{result.verdict}” ({', '.join(filter(None, facts))})"
    if row.published_gain:
        text += f", and the published {points(row.published, signed=True)} is {row.published_gain}"
    return text


def _remarks(row: ClaimRow) -> list[str]:
    remarks = ["primary" * (row.role == "primary"), "our variant" * _tests_our_variant(row)]
    return list(filter(None, [*remarks, row.reading]))


def _words(row: ClaimRow) -> str:
    words = _IN_THE_PAPERS_SETTING if row.scope == "paper" else _IN_OTHER_SETTINGS
    return words.get(row.verdict, row.verdict)


def _setting(row: ClaimRow, named: list[str], reading: bool = True) -> str:
    axes = [f"{value} {axis}" for axis in named if (value := getattr(row, axis))]
    variant = "our variant" * _tests_our_variant(row)
    return ", ".join(
        filter(None, [variant, row.source and SCOPES.get(row.scope), *axes, row.reading * reading])
    )


def _tests_our_variant(row: ClaimRow) -> bool:
    methods = {
        (selector.get("head"), row.recipe)
        for paper in PAPERS
        if (claim := read_paper(paper).claims.get(row.id))
        for selector in (claim.where, claim.candidate, claim.reference)
    }
    return bool(row.source and methods & wording.OUR_VARIANTS)


def _evidence(row: ClaimRow) -> str:
    spread = wording.interval(row, signed=True)
    facts = [f"95% interval {spread}" if spread else "too few runs for an interval"]
    if not math.isnan(row.p_holm):
        facts.append(wording.corrected_p(row.p_holm))
    text = (
        f"We measured {points(row.ours, signed=True)} points ({'; '.join(facts)}), "
        f"from {counted(row.pairs, 'pair')} of runs in {counted(row.cells, 'condition')}."
    )
    if row.role == "primary":
        text += " This is the paper's primary claim, so it is judged alone."
    if not math.isnan(row.margin):
        text += f" A difference of less than {100 * row.margin:g} points counts as none."
    if row.interval_covers == "runs":
        text += " The interval allows for chance in training, but not in the choice of test data."
    if row.published_cells:
        figure = points(row.published, signed=True)
        text += f" The paper's {row.source} gives {figure}{_SIZES.get(row.effect_size, '')}."
        text += f" The published gain is {row.published_gain}." * bool(row.published_gain)
        text = f"{text} {doubt(row)}".rstrip()
    elif row.source:
        text += f" The paper makes this claim with its {row.source}, and prints no number for it."
    return text


def _differences(results: list[Result]) -> list[str]:
    """Those of all results come first. The others say which claims they concern."""
    concerned = defaultdict(list)
    for result in results:
        for difference in filter(None, _BETWEEN_DIFFERENCES.split(result.row.setting)):
            concerned[difference].append(result)

    def whose(some: list[Result]) -> str:
        numbers = Counter(result.number for result in some)
        in_part = Counter(result.number for result in results) - numbers
        named = (f"{r.number} ({r.setting})" if in_part[r.number] else str(r.number) for r in some)
        names = list(dict.fromkeys(named))
        return f"For claim{'s' * (len(numbers) > 1)} {listed(names, most=len(names))}"

    groups = defaultdict(list)
    for difference, some in sorted(concerned.items(), key=lambda item: -len(item[1])):
        groups[whose(some) if len(some) < len(results) else "Throughout"].append(difference)
    return [f"{claims}: {'; '.join(differences)}." for claims, differences in groups.items()]
