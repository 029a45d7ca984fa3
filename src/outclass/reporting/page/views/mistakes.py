"""What the official score hides: how the Universum fares, and which mistakes were made."""

import math
from collections.abc import Iterator

from outclass.harness.experiment.cell import AXES
from outclass.metrics.breakdown import POOR_RECALL
from outclass.reporting.analysis.phrases import counted
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Study, by_size
from outclass.reporting.page.markup import Entry, Grid, changes
from outclass.reporting.tables import ENTITY_COUNTS

MOST_ROWS = 25
LONGEST_TEXT = 400  # characters


def universum_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        official = facet.headline("summary").set_index(AXES)["mean"].rename("official")
        table = by_size(facet.clean("universum-summary").join(official, on=AXES))
        metric, by_word = wording.metric_name(facet.about.metric), facet.about.finds_spans
        unit = "words outside entities" if by_word else "test examples"
        yield Grid(
            title=f"The Universum ({facet.about.universum}) on {facet.dataset}",
            header=[
                *("Head", "Sentences", f"Overall {metric}", "Words" if by_word else "Examples"),
                *("Universum recall", "95% interval", "Universum precision", "Universum F1"),
            ],
            rows=[
                [
                    Entry(facet.naming.method(row), head=row.head),
                    Entry(row.size),
                    Entry(wording.points(row.official)),
                    Entry(f"{row.support:,}"),
                    Entry(
                        wording.points(row.recall),
                        warning="under half" if row.recall < POOR_RECALL else "",
                    ),
                    Entry(wording.interval(row) or wording.ABSENT),
                    Entry(wording.points(row.precision)),
                    Entry(wording.points(row.f1)),
                ]
                for row in table.itertuples()
            ],
            caption=(
                f"Recall is the share of the Universum's {unit} that a method rejects, that is, "
                "gives no target label. Precision is the share of its rejections that are right. "
                "Means over finished runs, in percent."
            ),
            breaks=changes(table["size"]),
            folded=by_word,
            facet=facet,
            export=facet.file_name("universum"),
        )


def entity_error_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        table = by_size(facet.clean("entity-error-summary"))
        yield Grid(
            title=f"Kinds of mistake on {facet.dataset}",
            header=[
                *("Head", "Sentences"),
                *(wording.capitalised(name.replace("_", " ")) for name in ENTITY_COUNTS),
            ],
            rows=[
                [
                    Entry(facet.naming.method(row), head=row.head),
                    Entry(row.size),
                    *(Entry(f"{getattr(row, name):,.1f}") for name in ENTITY_COUNTS),
                ]
                for row in table.itertuples()
            ],
            caption=(
                "Entities in a run, as means over finished runs. A prediction on a gold entity's "
                "words with another type has the wrong type; one that only overlaps it has the "
                "wrong boundary. Gold entities left without a prediction are missed, and "
                "predictions left without a gold entity are spurious."
            ),
            breaks=changes(table["size"]),
            facet=facet,
            export=facet.file_name("entity errors"),
        )


def frequent_mistake_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        cells = facet.of_best("confusion-matrix").query("kind != 'correct'")
        if not (rows := list(cells.nlargest(MOST_ROWS, "examples").itertuples())):
            continue
        first, universum = rows[0], facet.about.universum
        yield Grid(
            title=f"The most frequent mistakes on {facet.dataset}",
            header=["Gold", "Predicted", "Mistake", "Count"],
            rows=[
                [
                    Entry(row.gold + " (Universum)" * (row.gold == universum)),
                    Entry(row.predicted + " (Universum)" * (row.predicted == universum)),
                    Entry(row.kind.replace("-", " ")),
                    Entry(f"{row.examples:,}"),
                ]
                for row in rows
            ],
            caption=(
                f"Of {facet.naming.method(first)} with {wording.training_sentences(first.size)}, "
                f"summed over {counted(first.n, 'run')}."
            ),
            text_columns=3,
            folded=True,
            facet=facet,
        )


def confident_mistake_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        if not (rows := list(facet.of_best("mistakes").head(MOST_ROWS).itertuples())):
            continue
        yield Grid(
            title=f"The most confident mistakes on {facet.dataset}",
            header=["File and line", "Text", "Your label", "Predicted", "Log-odds"],
            rows=[
                [
                    Entry(f"{row.file}:{row.line}" if row.file else wording.ABSENT),
                    Entry(row.text[:LONGEST_TEXT] + "…" * (len(row.text) > LONGEST_TEXT)),
                    Entry(row.gold),
                    Entry(row.predicted),
                    Entry(wording.ABSENT if math.isnan(row.log_odds) else f"{row.log_odds:.1f}"),
                ]
                for row in rows
            ],
            caption=(
                f"Of {facet.naming.method(rows[0])}, on sentences that it was not trained on. "
                "Check these lines: a confident mistake is often a wrong label. Higher log-odds "
                "mean more confidence. mistakes.csv has more, and those of the other methods."
            ),
            text_columns=4,
            facet=facet,
        )
