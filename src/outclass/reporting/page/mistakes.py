"""Lists the best method's most confident mistakes, and its most frequent ones."""

from collections.abc import Iterator

from outclass.reporting.report import Section
from outclass.reporting.text import ABSENT, counted, number, remarked, training_size
from outclass.reporting.views import View

MOST_ROWS = 25
LONGEST_TEXT = 400  # This counts characters.


def views(section: Section) -> Iterator[View]:
    if rows := list(section.of_best("mistakes").head(MOST_ROWS).itertuples()):
        yield View(
            f"The most confident mistakes on {section.name}",
            ["File and line", "Text", "Your label", "Predicted", "Log-odds"],
            [
                [
                    f"{row.file}:{row.line}" if row.file else ABSENT,
                    row.text[:LONGEST_TEXT] + "…" * (len(row.text) > LONGEST_TEXT),
                    *(row.gold, row.predicted, number(row.log_odds, ".1f")),
                ]
                for row in rows
            ],
            f"Of {section.naming.method(rows[0])}, on sentences that it was not trained on. "
            "Check these lines: a confident mistake is often a wrong label. Higher log-odds "
            "mean more confidence. mistakes.csv has more, and those of the other methods.",
            text_columns=4,
        )

    def named(label: str) -> str:
        return remarked(label, "Universum") if label == section.corpus.universum else label

    wrong = section.of_best("confusion-matrix").query("kind != 'correct'")
    if rows := list(wrong.nlargest(MOST_ROWS, "examples").itertuples()):
        yield View(
            f"The most frequent mistakes on {section.name}",
            ["Gold", "Predicted", "Mistake", "Count"],
            [
                [named(r.gold), named(r.predicted), r.kind.replace("-", " "), f"{r.examples:,}"]
                for r in rows
            ],
            f"Of {section.naming.method(rows[0])} with {training_size(rows[0].size)}, "
            f"summed over {counted(rows[0].n, 'run')}.",
            text_columns=3,
            folded=True,
        )
