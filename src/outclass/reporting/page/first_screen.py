"""The first screen has one picture and a few short paragraphs, which the README repeats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from outclass.harness.experiment.claims import PAPERS
from outclass.reporting.page.advice import advise, by_corpus, leading_section, winner
from outclass.reporting.page.figures.forest import forest_plot
from outclass.reporting.page.figures.layout import Plot
from outclass.reporting.page.figures.overview import overview
from outclass.reporting.page.verdicts import (
    SCOPES,
    PaperVerdicts,
    Verdict,
    in_plain_words,
    our_variant,
)
from outclass.reporting.papers import read_paper
from outclass.reporting.report import Report
from outclass.reporting.text import counted, joined, listed

MOST_SENTENCES = 4  # So many follow the primary verdicts.
_WHERE = {
    "paper": "the paper's own setting",
    "near": "a setting that is only similar to the paper's",
    "elsewhere": "a setting that differs from the paper's",
}


class FirstScreen(NamedTuple):
    sentences: list[str]
    picture: Plot | None = None
    command: str = ""  # The last sentence introduces it.
    others: Sequence[str] = ()  # These tell of further corpora, or of the other claims.
    is_advice: bool = False


def first_screen(report: Report, papers: Sequence[PaperVerdicts]) -> FirstScreen:
    primary = list(_primary(report, papers))
    if results := _closest_first([result for paper in papers for result in paper.results]):
        tally = [_tested(report, papers), *_outcomes(results)][:MOST_SENTENCES]
        tested = {s.dataset for s in report.sections if s.design.claims or s.design.own_claims}
        others = [winner(s) for s in by_corpus(report, None) if s.dataset not in tested]
        sentences, rest = ([*primary, *others], tally) if primary else ([*tally, *others], [])
        return FirstScreen(sentences, forest_plot(report, results), "", rest)
    if not (section := leading_section(report)):
        return FirstScreen([*primary, "No run finished, so there are no scores to compare."])
    (sentences, command), sections = advise(section), by_corpus(report, section)
    others = list(map(winner, sections[1:]))
    return FirstScreen([*primary, *sentences], overview(sections), command, others, is_advice=True)


def _closest_first(results: Sequence[Verdict]) -> list[Verdict]:
    return sorted(results, key=lambda result: [*SCOPES, ""].index(result.row.scope))


def _tested(report: Report, papers: Sequence[PaperVerdicts]) -> str:
    def claims(paper: PaperVerdicts) -> str:
        tested = len({result.number for result in paper.results})
        share = counted(tested + len(paper.not_run), "claim")
        share = f"{tested} of the {share}" if paper.not_run else share
        if paper.is_paper:
            return f"{share} of the paper on {_topic(paper.title)}"
        return f"{share} in “{paper.title}”"

    numbers = [result.number for paper in papers for result in paper.results]
    text = f"This experiment tests {listed([claims(paper) for paper in papers if paper.results])}"
    if len(set(numbers)) < len(numbers):
        text += f", with {len(numbers)} results over several settings"
    if (report.tables["runs"]["status"] == "missing").any():
        text += ". Some of its runs have not been made, so no verdict is final"
    return f"{text}."


def _primary(report: Report, papers: Sequence[PaperVerdicts]) -> Iterator[str]:
    """Tell the verdict on each paper's primary claim in the closest setting, under each reading."""

    def setting(result: Verdict) -> tuple[str, ...]:
        return result.row.scope, result.row.recipe, result.row.decoder

    waiting = set(report.tables["runs"].query("status == 'missing'")["study"])
    for paper, verdicts in product(map(read_paper, PAPERS), papers):
        if verdicts.title != paper.title or not verdicts.is_paper:
            continue
        claim = f"“{paper.claims[paper.primary].statement}”"
        opening = f"The primary claim of the paper on {_topic(paper.title)} is {claim}."
        is_interim = any(paper.name in report.about.studies[study].claims for study in waiting)
        if results := _closest_first([r for r in verdicts.results if r.row.role == "primary"]):
            plain, *others = (r.row for r in results if setting(r) == setting(results[0]))
            where = joined(_WHERE[plain.scope], our_variant(plain), by=", with ")
            where = f"{'So far, in' if is_interim else 'In'} {where}"
            yield f"{opening} {where}, {in_plain_words(plain)}."
            yield from (f"{paper.readings[r.reading]}, {in_plain_words(r)}." for r in others)
            if plain.setting:
                yield f"These runs differ from the paper's as follows: {plain.setting}."
        elif is_interim:
            yield f"{opening} None of its pairs of runs is in yet, so there is no verdict."


def _topic(title: str) -> str:
    return title[0].lower() + title[1:]


def _outcomes(results: Sequence[Verdict]) -> Iterator[str]:
    exact = [result for result in results if result.row.scope == "paper"]
    others = [result for result in results if result.row.source and result.row.scope != "paper"]
    if exact:
        yield f"In the paper's own setting, {_tally(exact)}."
    if others and exact:
        yield f"In other settings, {_tally(others)}."
    elif others:
        yield "No run has the paper's exact setting, so the verdicts apply only to ours."
        yield f"In ours, {_tally(others)}."
    if own := [result for result in results if not result.row.source]:
        yield f"On the claims stated for this experiment, {_tally(own)}."
    if against := [result for result in results if result.row.verdict == "contradicted"]:
        first, rest = against[0], sorted({r.number for r in against} - {against[0].number})
        where = f" ({first.setting})" if first.setting else ""
        text = f"The evidence goes against claim {first.number}, “{first.row.claim}”{where}"
        if rest:
            text += f", and against claim{'s' * (len(rest) > 1)} {listed(list(map(str, rest)))}"
        yield f"{text}."
    if sizes := Counter(result.row.effect_size for result in results if result.row.effect_size):
        kinds = ("as published", "smaller", "larger", "opposite")
        told = listed([f"{kind} in {sizes[kind]}" for kind in kinds if sizes[kind]])
        told, cases = told.replace(kinds[0], "consistent with it"), counted(sizes.total(), "case")
        yield f"The paper gives the size of the effect in {cases}, and ours is {told}."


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
    return listed(told)
