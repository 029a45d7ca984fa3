"""Puts the verdicts on claims into words, for the page and as a table for a paper."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outclass.reporting import text
from outclass.reporting.analysis.claims.observations import DEFAULT_DECODER
from outclass.reporting.naming import OUR_VARIANTS
from outclass.reporting.papers import Claim, doubt_about, paper_claim
from outclass.reporting.report import Report
from outclass.reporting.text import Row, counted, joined, listed, points
from outclass.reporting.views import View

_IN_THE_PAPERS_SETTING = {"supported": "replicated", "contradicted": "not replicated"}
_IN_OTHER_SETTINGS = {"supported": "holds here", "contradicted": "reverses here"}
SCOPES = {"paper": "paper's setting", "near": "similar setting", "elsewhere": "different setting"}
_SIZES = {
    "as published": ", which is inside our interval",
    "smaller": ", which is outside our interval: our effect is smaller",
    "larger": ", which is outside our interval: our effect is larger",
    "opposite": ", which is outside our interval: our estimate has the opposite sign",
}
_BETWEEN_DIFFERENCES = re.compile(r"; (?![^()]*\))")  # It matches nothing within brackets.


class Verdict(NamedTuple):
    """A verdict is on one claim, tested in one setting."""

    number: int  # Claims are numbered through the report.
    row: Row
    words: str
    setting: str  # This tells it from other verdicts, in a few words.
    evidence: str
    is_interim: bool  # Some of its runs have yet to be made.


class PaperVerdicts(NamedTuple):
    """These are the verdicts on the claims of one paper, or of one of the user's files."""

    title: str
    is_paper: bool
    results: list[Verdict]
    not_run: list[str]
    differences: list[str]  # For the user's claims, which have no paper, this is the setting.


def paper_verdicts(report: Report) -> Iterator[PaperVerdicts]:
    table = report.tables["claims"]
    ran = table[table["verdict"] != "not run"]
    ran = ran.assign(number=ran.groupby(["paper", "id", "claim"], sort=False).ngroup() + 1)
    named = [axis for axis in ("recipe", "decoder") if ran.loc[ran[axis] != "", axis].nunique() > 1]
    for paper, claims in table.groupby("paper", sort=False):
        rows = ran[ran["paper"] == paper].sort_values("number", kind="stable")
        results = [
            _verdict(row, named, is_interim=row.pairs < row.planned and not report.missing.empty)
            for row in rows.itertuples()
        ]
        not_run = list(claims.loc[~claims["id"].isin(rows["id"]), "claim"].unique())
        is_paper = bool(claims["source"].iloc[0])
        yield PaperVerdicts(str(paper), is_paper, results, not_run, _differences(results))


def _verdict(row: Row, named: list[str], is_interim: bool) -> Verdict:
    words = _words(row) + " so far" * is_interim
    return Verdict(row.number, row, words, _setting(row, named), _evidence(row), is_interim)


def views(report: Report) -> Iterator[View]:
    def entries(row: Row) -> list[str]:
        tags = ["primary" * (row.role == "primary"), our_variant(row), row.reading]
        return [
            row.claim + "".join(f" ({tag})" for tag in tags if tag),
            *(row.recipe, row.decoder, row.scope if row.source else "", _words(row)),
            *(points(row.ours, signed=True), text.interval(row, signed=True)),
            *(text.p_value(row.p_holm), points(row.published, signed=True), row.published_gain),
        ]

    ran = report.tables["claims"].query("verdict != 'not run'")
    yield View(
        "Verdicts on claims",
        [
            *("Claim", "Recipe", "Decoder", "Scope", "Verdict"),
            *("Ours", "95% interval", "Corrected p", "Published", "Published gain"),
        ],
        [[entry or text.ABSENT for entry in entries(row)] for row in ran.itertuples()],
        "Differences are in percentage points. The scope says how close the runs are to the "
        "paper's: “paper” is its own setting, “near” has another encoder, a sample of the test set "
        "or a substitute part, and “elsewhere” differs in more. The table claims.csv names each "
        "difference.",
        text_columns=5,
        folded=True,
        export="verdicts",
    )


def doubt(row: Row) -> str:
    """Say why the paper's figure for this claim may be wrong. Most claims have no such doubt."""
    return doubt_about(row.id) if row.published_cells else ""


def has_caveat(row: Row) -> bool:
    return bool(_caveat(row) or doubt(row))


def _caveat(row: Row) -> str:
    """Say why our verdict on a paper's claim is weaker than it looks. Most have no such caveat."""
    claim = _papers_claim(row)
    return claim.caveat if claim and row.recipe == "published" else ""


def remarks(row: Row) -> str:
    """Say what a reader needs beside a difference, so as not to make too much of it."""
    means = mean_scores(row)
    return joined(means and f"{means}.", taken_apart(row), _caveat(row), doubt(row), by=" ")


def mean_scores(row: Row) -> str:
    """A large gain over a rival that learnt nothing can still be a low score."""
    means = f"{points(row.candidate_mean)} against the rival's {points(row.reference_mean)}"
    return "" if math.isnan(row.candidate_mean) else f"The mean is {means}"


def our_differences(row: Row) -> list[str]:
    """Give the ways in which the runs differ from the paper's, without what the paper has."""
    differences = _BETWEEN_DIFFERENCES.split(row.setting)
    return [difference.partition(" (the paper has")[0] for difference in differences if difference]


def taken_apart(row: Row) -> str:
    return f"Taken apart, the differences are {row.by_condition}." * bool(row.by_condition)


def closest_first(results: Sequence[Verdict]) -> list[Verdict]:
    return sorted(results, key=lambda result: [*SCOPES, ""].index(result.row.scope))


def _papers_claim(row: Row) -> Claim | None:
    """A user's claim has no source, and may have the name of a paper's."""
    return paper_claim(row.id) if row.source else None


def _words(row: Row) -> str:
    words = _IN_THE_PAPERS_SETTING if row.scope == "paper" else _IN_OTHER_SETTINGS
    return words.get(row.verdict, row.verdict)


def _setting(row: Row, named: list[str]) -> str:
    # A paper's claim is tested with the papers' decoder unless its setting names another.
    understood = ("", DEFAULT_DECODER) if row.source else ("",)
    axes = [f"{value} {axis}" for axis in named if (value := getattr(row, axis)) not in understood]
    return joined(our_variant(row), row.source and SCOPES.get(row.scope), *axes, row.reading)


def our_variant(row: Row) -> str:
    claim = _papers_claim(row)
    sides = (claim.where, claim.candidate, claim.reference) if claim else ()
    return "our variant" * any((side.get("head"), row.recipe) in OUR_VARIANTS for side in sides)


def _evidence(row: Row) -> str:
    facts = text.named_interval(row, signed=True) or "too few runs for an interval"
    if not math.isnan(row.p_holm):
        p = text.corrected_p(row.p_holm)  # A primary claim is judged alone.
        facts += f"; {p.removeprefix('corrected ') if row.role == 'primary' else p}"
    # The same runs are scored on each perturbed test set.
    claim = _papers_claim(row)
    paired = "scores" if claim and claim.measure == "perturbed" else "runs"
    told = (
        f"We measured {points(row.ours, signed=True)} points ({facts}), from "
        f"{counted(row.pairs, 'pair')} of {paired}"
        f"{f' in {row.cells} conditions' * (row.cells > 1)}."
    )
    if not math.isnan(row.margin):
        told += f" We count a difference of less than {100 * row.margin:g} points as none."
    if row.interval_covers == "runs":
        told += " The interval allows for chance in training, but not in the choice of test data."
    if row.published_cells:
        size = (
            " in its own setting" if row.scope == "elsewhere" else _SIZES.get(row.effect_size, "")
        )
        told += f" The paper's {row.source} gives {points(row.published, signed=True)}{size}."
    elif row.source:
        told += f" The paper makes this claim with its {row.source}, and prints no number for it."
    return joined(told, remarks(row), by=" ")


def _differences(results: list[Verdict]) -> list[str]:
    """Those of all results come first. The others say which claims they concern."""
    concerned = defaultdict(list)
    for result in results:
        for difference in filter(None, _BETWEEN_DIFFERENCES.split(result.row.setting)):
            concerned[difference].append(result)

    def whose(some: list[Verdict]) -> str:
        numbers = Counter(result.number for result in some)
        in_part = Counter(result.number for result in results) - numbers
        named = (f"{r.number} ({r.setting})" if in_part[r.number] else str(r.number) for r in some)
        names = list(dict.fromkeys(named))
        return f"For claim{'s' * (len(numbers) > 1)} {listed(names, most=len(names))}"

    groups = defaultdict(list)
    for difference, some in sorted(concerned.items(), key=lambda item: -len(item[1])):
        groups[whose(some) if len(some) < len(results) else "Throughout"].append(difference)
    return [f"{claims}: {'; '.join(differences)}." for claims, differences in groups.items()]
