"""Our scores beside those that the papers print for the same methods."""

import math
from collections.abc import Iterator

from outclass.reporting import wording
from outclass.reporting.stored import Study
from outclass.reporting.views.grid import Entry, Grid, changes
from outclass.reporting.wording import Row

HEADER = ["Head", "Published setting", "Our sentences", "Ours", "95% interval", "Published"]
CAPTION = (
    "Published figures are copied from the paper, with its own error as a subscript. They come "
    "from its setting and the whole test set, so a gap to ours need not be the method's."
)


def published_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        cells = part.published().sort_values(
            "size", key=lambda sizes: sizes.map(wording.size_order), kind="stable"
        )
        notes = [note for note in cells["published_note"].unique() if note]
        yield Grid(
            title=f"Beside the published figures on {part.dataset}",
            header=HEADER,
            rows=[
                [Entry(part.naming.method(cell), head=cell.head), *_figures(cell)]
                for cell in cells.itertuples()
            ],
            caption=" ".join([CAPTION, *notes]),
            text_columns=2,
            breaks=changes(cells["size"]),
            part=part,
            export=part.file_name("published"),
        )


def _figures(cell: Row) -> list[Entry]:
    error = "" if math.isnan(cell.published_error) else wording.points(cell.published_error)
    return [
        Entry(f"{cell.published_source}: {wording.published_setting(cell)}"),
        Entry(cell.size),
        Entry(wording.points(cell.mean)),
        Entry(wording.interval(cell) or wording.ABSENT),
        Entry(wording.points(cell.published_value), subscript=error),
    ]
