"""Reads a folder of data files, or one with a folder for each label, as scikit-learn does."""

from pathlib import Path

from outclass.formats.builder import Builder, Document
from outclass.formats.detection import recognises
from outclass.formats.errors import Fault
from outclass.formats.readers import parallel
from outclass.formats.records.names import SPLIT_OF
from outclass.formats.text import TextFile, check_size
from outclass.formats.unsupported import AS_ROWS

EXPECTED = "a folder for each label, with a file for each text"


def data_files(builder: Builder) -> list[Path]:
    """Find OntoNotes files, a file of parallel texts, or Rasa's examples among its other files."""
    folder = builder.path
    if not (files := sorted(folder.rglob("*gold_conll"))) and (texts := parallel.texts_for(folder)):
        files = [texts]
    yaml = (file for file in sorted(folder.rglob("[!.]*.y*ml")) if file.is_file())
    files = files or [file for file in yaml if recognises("rasa", TextFile(file).read().text)]
    if len(files) > 1:
        builder.details["files"] = ", ".join(f.relative_to(folder).as_posix() for f in files[:20])
    return files


def read(builder: Builder) -> None:
    folder = builder.path
    entries = sorted(folder.glob("[!._]*/[!.]*"))
    files = [f for f in entries if f.is_file() and f.suffix.lower() in ("", ".txt", ".eml")]
    if not files:
        raise Fault(
            "this is a folder, and holds no brat, Rasa or parallel files, nor a folder for each "
            f"label. Name a file in it. Is there a file for each label? {AS_ROWS}"
        )
    if {file.parent.name.lower() for file in files} <= SPLIT_OF.keys():
        raise Fault("these folders are splits, and not labels. Name one of them.")
    check_size(sum(file.stat().st_size for file in files), folder)
    builder.line = 1
    for builder.path in sorted({*entries} - {*files}):
        builder.leave_out("folders, and files that are not plain text")
    for builder.path in files:
        text = builder.read(builder.path).text
        if builder.options.predicting:
            builder.offer(Document(text), builder.path.relative_to(folder).as_posix())
        else:
            builder.add_text(text, builder.path.parent.name)
    builder.path = folder
