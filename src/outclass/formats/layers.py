"""Which labels to read of a file that has those of several tasks."""

from collections.abc import Sequence

from outclass.data.records import Task
from outclass.formats.builder import Builder

_LABELS: dict[Task, str] = {"ner": "entities", "relation": "relations", "text": "labels of texts"}


def choose_task(builder: Builder, held: Sequence[Task], possible: Sequence[Task] = ()) -> Task:
    """The one that was asked for, if the format has it, or else the first that the file holds."""
    asked = builder.options.predicting or builder.options.task
    if asked is not None and asked in (*held, *possible):
        return asked
    for other in held[1:]:
        builder.warnings.append(
            f"there are {_LABELS[other]} too, which were not read (for them, set task to {other})"
        )
    return held[0]
