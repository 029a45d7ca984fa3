"""What Label Studio's exports have in common, whether they are JSON, CSV or CoNLL."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outclass.data.excerpts import excerpt
from outclass.errors import InputError

NO_ANNOTATION = "tasks with no annotation were left out"
SEVERAL_ANNOTATIONS = "tasks with several annotations gave their ground truth or first one"
_UPLOAD = r"/data/(?:upload/\S+|local-files/\?d=.+)"
_OWN_FILE = re.compile(_UPLOAD)
_ANY_FILE = re.compile(rf"{_UPLOAD}|(?:s3|gs|azure-blob)://.+|https?://\S+\.txt(?:\?\S*)?")


def refuse_address(text: object, path: Path, line: int, remote: bool = False) -> None:
    """`remote` counts URLs too, which in other files may well be the texts to classify."""
    if isinstance(text, str) and (_ANY_FILE if remote else _OWN_FILE).fullmatch(text):
        raise InputError(
            f"{excerpt(text)} is the path of a text, not the text. Label Studio exports only the "
            'path if a project has valueType="url". Replace each path with its file\'s content.',
            path,
            line,
        )


def one_row_a_task(
    rows: Iterable[tuple[int, Any, Any]], note: Callable[[str, int], None]
) -> list[int]:
    """The flat exports have a row for each annotation, and one for each task that has none.

    From each row's line, task id and annotation id, the indices of the rows to keep.
    """
    tasks: defaultdict[object, list[tuple[str, int, int]]] = defaultdict(list)
    for index, (line, task, annotation) in enumerate(rows):
        if annotation in (None, ""):
            note(NO_ANNOTATION, line)
        else:
            key = index if task in (None, "") else str(task)
            tasks[key].append((str(annotation).zfill(20), index, line))
    for annotations in tasks.values():
        if len(annotations) > 1:
            note(SEVERAL_ANNOTATIONS, annotations[0][2])
    return [min(annotations)[1] for annotations in tasks.values()]
