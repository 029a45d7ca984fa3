"""The first screen: one picture and at most five sentences, which the README repeats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from outclass.reporting.analysis.phrases import counted, listed, short_name
from outclass.reporting.page import wording
from outclass.reporting.page.advice import advise, leading_facet, other_corpora
from outclass.reporting.page.facets import Facet, Report, Study
from outclass.reporting.page.figures.bars import imbalance_bars
from outclass.reporting.page.figures.curves import learning_curves
from outclass.reporting.page.figures.dots import dot_plots
from outclass.reporting.page.figures.forest import MOST_RESULTS, forest_plot
from outclass.reporting.page.verdicts import SCOPES, PaperVerdicts, Result, doubt, in_brief

MOST_SENTENCES = 5
_SETTING = ("scope", "recipe", "decoder")
_TERMS = {
    SCOPES["near"]: "A similar setting has the paper's corpus and training settings, but a "
    "substitute for some part, such as a smaller encoder.",
    SCOPES["elsewhere"]: "A different setting has other data, training settings or decoding.",
    "our variant": "A row marked “our variant” tests our own version of a method, so it does not "
    "judge the published one.",
    "recipe": "The published recipe is the paper's training settings, and the tuned one is ours.",
    "schedule": "The paper names no schedule for its learning rate. It is constant unless a row "
    "says otherwise.",
    "decoder": "The valid decoder allows only well-formed sequences of tags, and the greedy one "
    "takes each word's best tag.",
}


class Picture(NamedTuple):
    figure: Figure
    title: str
    caption: str
    for_phones: Figure | None = None


class Summary(NamedTuple):
    sentences: list[str]
    picture: Picture | None = None
    command: str = ""
    """The last sentence introduces it."""
    facet: Facet | None = None
    """What it is about, unless it is about claims."""
    others: Sequence[str] = ()
    """A sentence for each corpus but that one."""


def summarise(report: Report, papers: Sequence[PaperVerdicts]) -> Summary:
    if results := [result for paper in papers for result in paper.results]:
        sentences = [_tested(papers) + _interim(report), *_primary(papers), *_outcomes(results)][
            :MOST_SENTENCES
        ]
        return Summary(sentences, _forest(report, results))
    if not (facet := leading_facet(report)):
        return Summary(["No run finished, so there are no scores to compare."])
    plots = (
        plot
        for draw in (learning_curves, dot_plots, imbalance_bars)
        for plot in draw(facet.study, brief=facet)
    )
    picture = next((Picture(plot.figure, plot.title, plot.caption) for plot in plots), None)
    sentences, command = advise(facet)
    return Summary(sentences, picture, command, facet, other_corpora(facet))


def _tested(papers: Sequence[PaperVerdicts]) -> str:
    def claims(paper: PaperVerdicts) -> str:
        tested = len({result.number for result in paper.results})
        share = counted(tested + len(paper.not_run), "claim")
        share = f"{tested} of the {share}" if paper.not_run else share
        if paper.is_paper:
            return f"{share} of the paper on {paper.title[0].lower()}{paper.title[1:]}"
        return f"{share} in “{paper.title}”"

    numbers = [result.number for paper in papers for result in paper.results]
    text = f"This experiment tests {listed([claims(paper) for paper in papers if paper.results])}"
    if len(set(numbers)) < len(numbers):
        text += f", with {len(numbers)} results over several settings"
    return f"{text}."


def _interim(report: Report) -> str:
    is_complete = not (report.tables["runs"]["status"] == "missing").any()
    return "" if is_complete else " Some of its runs have not been made, so no verdict is final."


def _primary(papers: Sequence[PaperVerdicts]) -> Iterator[str]:
    """The verdict on each paper's primary claim in the closest setting, under each reading."""
    for paper in papers:
        results = _closest_first([each for each in paper.results if each.row.role == "primary"])
        alike = [
            each
            for each in results
            if all(getattr(each.row, axis) == getattr(results[0].row, axis) for axis in _SETTING)
        ]
        if alike:
            first, *others = alike
            opening = f"On the primary claim, “{first.row.claim}”, the verdict is"
            readings = "".join(f" With {o.row.reading} it is {in_brief(o)}." for o in others)
            yield f"{opening} {in_brief(first)}.{readings}"


def _outcomes(results: Sequence[Result]) -> Iterator[str]:
    exact = [result for result in results if result.row.scope == "paper"]
    others = [result for result in results if result.row.source and result.row.scope != "paper"]
    own = [result for result in results if not result.row.source]
    if exact:
        yield f"In the paper's own setting, {_tally(exact)}."
    if others and exact:
        yield f"In other settings, {_tally(others)}."
    elif others:
        yield "No run has the paper's exact setting, so the verdicts apply only to ours."
        yield f"In ours, {_tally(others)}."
    if own:
        yield f"On the claims stated for this experiment, {_tally(own)}."
    yield from _contradicted(results)
    yield from _sizes(results)


def _tally(results: Sequence[Result]) -> str:
    counts, exact = Counter(r.row.verdict for r in results), results[0].row.scope == "paper"
    verbs = {
        "supported": ("replicate{s} a claim" if exact else "support{s} a claim"),
        "contradicted": "contradict{s} a claim",
        "inconclusive": "{be} inconclusive (not statistically significant)",
    }
    told: list[str] = []
    for verdict, verb in verbs.items():
        if count := counts[verdict]:
            subject = str(count) if told else counted(count, "result")
            verb = verb.replace("a claim", "one") if told else verb
            told.append(f"{subject} {verb.format(s='s' * (count == 1), be=_be(count))}")
    return listed(told)


def _be(count: int) -> str:
    return "is" if count == 1 else "are"


def _contradicted(results: Sequence[Result]) -> Iterator[str]:
    against = [result for result in _closest_first(results) if result.row.verdict == "contradicted"]
    if against:
        first, rest = against[0], sorted({one.number for one in against} - {against[0].number})
        where = f" ({first.setting})" if first.setting else ""
        text = f"The evidence goes against claim {first.number}, “{first.row.claim}”{where}"
        if rest:
            text += f", and against claim{'s' * (len(rest) > 1)} {listed(list(map(str, rest)))}"
        yield f"{text}."


def _sizes(results: Sequence[Result]) -> Iterator[str]:
    counts = Counter(result.row.effect_size for result in results if result.row.effect_size)
    words = {"as published": "consistent with it"} | {
        size: size for size in ("smaller", "larger", "opposite")
    }
    if counts:
        told = listed([f"{word} in {counts[size]}" for size, word in words.items() if counts[size]])
        cases = counted(counts.total(), "case")
        yield f"The paper gives the size of the effect in {cases}, and ours is {told}."


def _closest_first(results: Sequence[Result]) -> list[Result]:
    closeness = {scope: place for place, scope in enumerate(SCOPES)}
    return sorted(results, key=lambda result: closeness.get(result.row.scope, len(SCOPES)))


def _forest(report: Report, results: Sequence[Result]) -> Picture:
    # Every claim gets a row before any gets a second.
    rows: Counter[int] = Counter()
    turns = []
    for result in _closest_first(results):
        rows[result.number] += 1
        turns.append((rows[result.number], result))
    chosen = [result for _, result in sorted(turns, key=lambda turn: turn[0])[:MOST_RESULTS]]
    shown = sorted(chosen, key=lambda result: result.number)
    caption = (
        "Each dot is the difference that we measured between the two sides of a claim, in "
        "percentage points, and its line is the 95% interval. A claim holds if the difference is "
        "significant and lies in the shaded range. It reverses if the difference is significant "
        "and lies outside, and is otherwise inconclusive."
    )
    if report.about.format > 1:
        caption += (
            " The test is corrected for multiple comparisons and the interval is not, so a result "
            "can be inconclusive although its line is clear of zero."
        )
    if any(result.row.role == "primary" for result in shown):
        caption += " A paper's primary claim is tested alone."
    if any(result.row.published_cells for result in shown):
        caption += " A diamond is the same difference in the paper."
        caption += "".join(dict.fromkeys(f" {doubt(one.row)}".rstrip() for one in shown))
    if any(result.row.expects == "same" for result in shown):
        caption += " A narrow shaded band holds the differences that are small enough to ignore."
    settings = " ".join(result.setting for result in shown)
    caption += "".join(f" {meaning}" for word, meaning in _TERMS.items() if word in settings)
    if any("Universum" in result.row.claim for result in shown):
        caption += f" The Universum is {wording.UNIVERSUM}."
    caption += wording.left_out(len(shown), len(results), "results", "claims.csv")
    wide, narrow = (forest_plot(shown, _material(report), narrow) for narrow in (False, True))
    return Picture(wide, "Our results beside the claims", caption, narrow)


def _material(report: Report) -> str:
    """A figure is often shown without its page, so it names what its numbers come from."""
    testing = [name for name, one in report.about.studies.items() if one.claims or one.own_claims]
    cells = wording.trained(report.tables["summary"])
    cells = cells[cells["study"].isin(testing) & (cells["n"] > 0)]
    if cells.empty:
        return ""
    corpora = [
        name + " (demonstration corpus)" * report.about.datasets[name].demonstration
        for name in cells["dataset"].unique()
    ]
    encoders = list(cells["encoder"].map(short_name).unique())
    facets = (facet for name in testing for facet in Study(report, name).facets())
    setting = "; ".join(dict.fromkeys(part for facet in facets for part in facet.naming.setting))
    return f"Our runs use {listed(encoders)} on {listed(corpora)}{f' ({setting})' * bool(setting)}."
