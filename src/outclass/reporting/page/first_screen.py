"""The first screen has one picture and a few short paragraphs, which the README repeats."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outclass.reporting.page.advice import advise, by_corpus, leading_section, winner
from outclass.reporting.page.figures.forest import forest_plot
from outclass.reporting.page.figures.layout import Plot
from outclass.reporting.page.figures.overview import overview
from outclass.reporting.page.primary import primary_verdicts
from outclass.reporting.page.verdicts import (
    PaperVerdicts,
    Verdict,
    closest_first,
    has_caveat,
    remarks,
)
from outclass.reporting.report import Report
from outclass.reporting.text import counted, joined, listed

_MOST_NAMED = 10


class FirstScreen(NamedTuple):
    sentences: list[str]
    picture: Plot | None = None
    command: str = ""  # The last sentence introduces it.
    others: Sequence[str] = ()  # These tell of further corpora, or of the other claims.
    is_advice: bool = False


def first_screen(report: Report, papers: Sequence[PaperVerdicts]) -> FirstScreen:
    primary = list(primary_verdicts(report, papers))
    if results := closest_first([result for paper in papers for result in paper.results]):
        closest = _in_closest_scope(results)
        tally = [_tested(papers), *_outcomes(closest), *_decided(closest)]
        tested = {s.dataset for s in report.sections if s.design.claims or s.design.own_claims}
        others = [winner(s) for s in by_corpus(report, None) if s.dataset not in tested]
        sentences, rest = ([*primary, *others], tally) if primary else ([*tally, *others], [])
        return FirstScreen(
            [*_in_short(closest), *_progress(report, closest), *sentences],
            forest_plot(report, closest),
            "",
            rest,
        )
    if not (section := leading_section(report)):
        return FirstScreen([*primary, "No run finished, so there are no scores to compare."])
    (sentences, command), sections = advise(section), by_corpus(report, section)
    others = list(map(winner, sections[1:]))
    sentences = [*_progress(report), *primary, *sentences]
    return FirstScreen(sentences, overview(sections), command, others, is_advice=True)


def _in_short(results: Sequence[Verdict]) -> Iterator[str]:
    """With two papers, the second's verdict would otherwise come a screen further down."""
    told = defaultdict(list)
    for result in (result for result in results if result.row.role == "primary"):
        told[result.row.claim].append(result)
    if len(told) > 1:
        yield " ".join(f"{_claim_in_short(claim, found)}." for claim, found in told.items())


def _claim_in_short(claim: str, results: Sequence[Verdict]) -> str:
    verdicts = dict.fromkeys(f"“{result.words}”" for result in results)
    told = f"The verdict on “{claim}” is {' or '.join(verdicts)}"
    if len(verdicts) > 1 and any(result.row.reading for result in results):
        told += ", depending on a setting that its paper leaves open"
    return told


def _progress(report: Report, results: Sequence[Verdict] = ()) -> Iterator[str]:
    if missing := report.missing["run_key"].nunique():
        runs = counted(report.tables["runs"]["run_key"].nunique(), "run")
        have = "has" if missing == 1 else "have"
        left = f"{missing:,} of the experiment's {runs} {have} yet to be made"
        primary = [result for result in results if result.row.role == "primary"]
        if primary and not any(result.is_interim for result in primary):
            yield (
                f"The main verdict on each primary claim has all its runs. {left}, and a verdict "
                "that waits for any of them says “so far”."
            )
        else:
            yield f"These findings are provisional, as {left}."


def _in_closest_scope(results: Sequence[Verdict]) -> list[Verdict]:
    """A claim's other results often rescore the same runs, and would pass for more evidence."""
    scopes = {result.number: result.row.scope for result in reversed(results)}
    return [result for result in results if result.row.scope == scopes[result.number]]


def _tested(papers: Sequence[PaperVerdicts]) -> str:
    def claims(paper: PaperVerdicts) -> str:
        tested = len({result.number for result in paper.results})
        share = counted(tested + len(paper.not_run), "claim")
        share = f"{tested} of the {share}" if paper.not_run else share
        if paper.is_paper:
            return f"{share} of the paper on {_topic(paper.title)}"
        return f"{share} in “{paper.title}”"

    tested = listed([claims(paper) for paper in papers if paper.results])
    return f"This experiment has tested {tested}."


def _topic(title: str) -> str:
    return title[0].lower() + title[1:]


def _outcomes(results: Sequence[Verdict]) -> Iterator[str]:
    once = ", and counting only its first reading" * any(result.row.reading for result in results)
    results = [result for result in results if not result.row.reading]
    exact = [result for result in results if result.row.scope == "paper"]
    others = [result for result in results if result.row.source and result.row.scope != "paper"]
    if exact:
        yield f"In the paper's own setting{once}, {_tally(exact)}."
    if others and exact:
        yield f"Of the claims that we could test only in other settings, {_tally(others)}."
    elif others:
        yield "No run has the paper's exact setting, so the verdicts apply only to ours."
        yield f"In ours, {_tally(others)}."
    if own := [result for result in results if not result.row.source]:
        yield f"On the claims stated for this experiment, {_tally(own)}."


def _decided(results: Sequence[Verdict]) -> Iterator[str]:
    """A primary claim has paragraphs of its own, and a second reading is no further evidence."""
    results = [r for r in results if r.row.role != "primary" and not r.row.reading]
    decided = [result for result in results if result.row.verdict != "inconclusive"]
    for result in sorted(decided, key=lambda result: result.number)[:_MOST_NAMED]:
        row, where = result.row, f" ({result.setting})" * bool(result.setting)
        way = "for" if row.verdict == "supported" else "against"
        evidence = "The evidence" + " so far" * result.is_interim
        told = f"{evidence} goes {way} claim {result.number}, “{row.claim}”{where}."
        yield joined(told, remarks(row), by=" ")
    if (more := len(decided) - _MOST_NAMED) > 0:
        yield f"The picture shows {counted(more, 'more decided result')}."


def _tally(results: Sequence[Verdict]) -> str:
    counts, exact = Counter(r.row.verdict for r in results), results[0].row.scope == "paper"
    verbs = {
        "supported": "replicate{s} {claim}" if exact else "support{s} {claim}",
        "contradicted": "contradict{s} {claim}",
        "inconclusive": "{be} inconclusive (not statistically significant)",
    }
    told: list[str] = []
    for verdict in filter(counts.get, verbs):
        count = counts[verdict]
        subject, claim = (str(count), "one") if told else (counted(count, "result"), "a claim")
        s, be = ("s", "is") if count == 1 else ("", "are")
        told.append(f"{subject} {verbs[verdict].format(s=s, be=be, claim=claim)}")
        weak = sum(has_caveat(r.row) for r in results if r.row.verdict == verdict)
        if weak and verdict != "inconclusive":
            told[-1] += f" ({weak} with a caveat)"
    return listed(told)
