"""How much of the classes that training never saw each head rejects."""

from collections.abc import Iterator

from outclass.reporting import wording
from outclass.reporting.estimates import Estimate, rejections
from outclass.reporting.stored import Study
from outclass.reporting.views.grid import Entry, Grid, changes

HEADER = [
    *("Head", "Sentences", "Runs"),
    *("Unseen", "Unseen rejected (%)", "95% interval"),
    *("Known", "Known rejected (%)", "95% interval"),
]


def unseen_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        if not (methods := rejections(part, part.clean("unseen"))):
            continue
        yield Grid(
            title=f"Rejection of unseen classes on {part.dataset}",
            header=HEADER,
            rows=[
                [
                    Entry(part.naming.method(run), head=run.head),
                    Entry(run.size),
                    Entry(str(max(unseen.n, known.n))),
                    *_share(run.unseen, unseen),
                    *_share(run.known, known),
                ]
                for run, unseen, known in methods
            ],
            caption=(
                f"Hidden from training: {', '.join(study.about.hidden)}. Their test examples are "
                "unseen, and those of the other target classes known. To reject an example is to "
                "call it Universum, which is right for the unseen and wrong for the known."
            ),
            breaks=changes(method.run.size for method in methods),
            part=part,
            export=part.file_name("unseen"),
        )


def _share(examples: int, rejected: Estimate) -> list[Entry]:
    spread = wording.interval(rejected) or wording.ABSENT
    return [Entry(f"{examples:,}"), Entry(wording.points(rejected.mean)), Entry(spread)]
