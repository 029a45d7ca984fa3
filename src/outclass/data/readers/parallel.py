"""Two files that agree line by line: seq.in with label, or NAME.words with NAME.ner."""

from pathlib import Path

from outclass.data.readers.base import Format, Reading, ReadOptions
from outclass.data.readers.builder import Builder
from outclass.data.text import read_encoded
from outclass.errors import InputError


def labels_beside(path: Path) -> Path | None:
    """Where the labels of a file of texts belong, if it is named as one."""
    if path.name == "seq.in":
        return path.with_name("label")
    return path.with_suffix(".ner") if path.suffix == ".words" else None


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    if (beside := labels_beside(path)) is None:
        raise InputError("name the file of texts, which is seq.in or ends in .words.", path)
    texts, tagged = text.rstrip().split("\n"), beside.suffix == ".ner"
    labels = [""] * len(texts) if options.predicting else _labels(beside, path, len(texts), options)
    builder = Builder(beside if tagged else path, options)
    for line, (example, label) in enumerate(zip(texts, labels, strict=True), start=1):
        words, tags = example.split(), label.split()
        if not options.predicting and (len(words) != len(tags) if tagged else tags and not words):
            found = f"{len(tags)} tags" if tagged else "a label"
            raise InputError(
                f"this line has {len(words)} words, but the same line of {beside.name} has "
                f"{found}. Make the two files agree.",
                path,
                line,
            )
        if words and tagged:
            builder.add_tagged(words, tags, [line] * len(words))
        elif words:
            builder.add_text(example, "", label.strip(), line)
    return builder.finish(FORMAT.name)


def _labels(path: Path, texts: Path, expected: int, options: ReadOptions) -> list[str]:
    if not path.is_file():
        raise InputError(f"its labels are missing. Put them beside it, in {path.name}.", texts)
    labels = read_encoded(path, options.encoding)[0].rstrip().split("\n")
    if len(labels) != expected:
        raise InputError(
            f"this file has {expected:,} lines, but {path.name} has {len(labels):,}. "
            "Give each text one line, and its labels the same line of the other file.",
            texts,
        )
    return labels


FORMAT = Format(
    "parallel",
    "a text a line, in seq.in beside a file named label, or in NAME.words beside NAME.ner",
    lambda text: False,  # plain text has no marks, so the file's name tells
    _read,
)
