"""Averages the shares of unseen examples and of known targets that each cell calls Universum."""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.estimation.means import estimates
from outclass.reporting.report import Section
from outclass.reporting.schemas import INTERVAL, TESTED
from outclass.reporting.selection import by_size, grouped
from outclass.reporting.text import ABSENT, Row, interval, points
from outclass.reporting.views import View

COLUMNS = TESTED | {"measure": str, "n": int, "mean": float} | INTERVAL | {"examples": int}
SOURCES = ["unseen", "runs"]
_KINDS = ("unseen", "known")


def compute(counts: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    shares = pd.concat(
        counts.assign(measure=k, examples=counts[k], value=counts[f"{k}_rejected"] / counts[k])
        for k in _KINDS
    ).sort_index(kind="stable")
    examples = grouped(shares, *TESTED, "measure")["examples"].first()
    return estimates(shares, [*TESTED, "measure"], runs).merge(examples)


def rejections(table: pd.DataFrame) -> list[tuple[Row, Row]]:
    """Pair each cell's row for its unseen examples with that for its known targets."""
    unseen, known = (by_size(table[table["measure"] == kind]) for kind in _KINDS)
    return list(zip(unseen.itertuples(), known.itertuples(), strict=True))


def views(section: Section) -> Iterator[View]:
    def share(row: Row) -> list[str]:
        return [f"{row.examples:,}", points(row.mean), interval(row) or ABSENT]

    methods = rejections(section.clean("rejection-summary"))
    which = (
        f"Hidden from training: {', '.join(section.design.hidden)}. Their test examples are "
        "unseen, and those of the other target classes known."
        if section.design.hidden
        else f"Training has no example of {section.corpus.universum}. Its test examples are "
        "unseen, and those of the target classes known."
    )
    yield View(
        f"Rejection of unseen classes on {section.name}",
        [
            *(
                "Head",
                section.size_heading,
                "Runs",
                "Unseen",
                "Unseen rejected (%)",
                "95% interval",
            ),
            *("Known", "Known rejected (%)", "95% interval"),
        ],
        [
            [section.method(new), new.size, str(max(new.n, known.n)), *share(new), *share(known)]
            for new, known in methods
        ],
        f"{which} To reject an example is to call it Universum, which is right for the unseen and "
        "wrong for the known.",
        blocks=[new.size for new, _ in methods],
        export="unseen",
    )
