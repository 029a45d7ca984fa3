"""Looks up the papers' own figures for the corpora and baselines of an experiment."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.claims import PAPERS
from outclass.reporting import text
from outclass.reporting.about import About
from outclass.reporting.papers import as_published, read_paper
from outclass.reporting.report import Section
from outclass.reporting.schemas import typed
from outclass.reporting.selection import by_size
from outclass.reporting.views import Styled, View

COLUMNS = typed(str, "paper", "source", "dataset", "baseline", "head", "size", "variant", "encoder")
COLUMNS |= typed(str, "test_set", "measure", "label") | {
    "value": float,
    "error": float,
    "note": str,
}
SOURCES = ["about", "runs"]


def compute(about: About, runs: pd.DataFrame) -> pd.DataFrame:
    corpora = [name for name, dataset in about.datasets.items() if not dataset.alias]
    ours = runs.loc[runs["dataset"].isin(corpora), ["dataset", "baseline"]].drop_duplicates()
    ours = ours.assign(ours=ours["dataset"], dataset=as_published(ours["dataset"]))
    figures = pd.concat(read_paper(name).figures for name in PAPERS).merge(ours)
    return figures.assign(dataset=figures["ours"])


def with_published(section: Section) -> pd.DataFrame:
    """Give our headline cells that a paper also has, with its columns as `published_*`.

    The paper's figure is for the same size, or else for the whole training set. It stands beside
    each reading of its method, and beside another recipe or decoder only if ours lack its own.
    """
    cells, figures = section.headline("summary"), section.report.tables["published"]
    cells = cells[(cells["entity_share"] == "") & (not section.design.hidden)]
    for axis, theirs in (("recipe", "published"), ("decoder", "greedy")):
        as_theirs = cells[axis] == theirs
        cells = cells[as_theirs | ~as_theirs.groupby(cells["head"]).transform("any")]
    readings = [reading for name in PAPERS for reading in read_paper(name).readings]
    cells = cells.assign(as_published=cells["variant"].replace(readings, ""))
    keys = ["dataset", "baseline", "head", "test_set"]
    figures = figures[figures["measure"] == "score"].set_index([*keys, "variant"])
    # An inner join without rows would lose our index.
    both = cells.join(figures.add_prefix("published_"), on=[*keys, "as_published"])
    return both[(both["published_size"] == both["size"]) | (both["published_size"] == "all")]


def views(section: Section) -> Iterator[View]:
    cells = by_size(with_published(section))
    caption = (
        "Published figures are copied from the paper, with its own error as a subscript. They come "
        "from its setting and the whole test set, so a gap to ours need not be the method's."
    )
    yield View(
        f"Beside the published figures on {section.name}",
        [
            "Head",
            "Published setting",
            f"Our {section.size_heading.lower()}",
            "Ours",
            "95% interval",
            "Published",
        ],
        [[section.method(cell), *_figures(cell)] for cell in cells.itertuples()],
        text.joined(caption, *cells["published_note"].unique(), by=" "),
        text_columns=2,
        blocks=cells["size"],
        export="published",
    )


def _figures(cell: text.Row) -> list[str | Styled]:
    error = "" if math.isnan(cell.published_error) else text.points(cell.published_error)
    encoder = text.short_name(cell.published_encoder)
    return [
        f"{cell.published_source}: {encoder}, {cell.published_size} sentences",
        *(cell.size, text.points(cell.mean), text.interval(cell) or text.ABSENT),
        Styled(text.points(cell.published_value), subscript=error),
    ]
