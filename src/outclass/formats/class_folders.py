"""A folder for each label, with a file for each text, as scikit-learn and Keras read them."""

from pathlib import Path

from outclass.formats.base import Bundle, Document, Fault, first_bytes
from outclass.formats.builder import Builder
from outclass.formats.text import too_large
from outclass.formats.xlsx import SPLIT_NAMES
from outclass.runtime.sentences import FILE_BYTES


def _texts(folder: Path) -> list[Path]:
    files = (file for file in folder.glob("[!._]*/[!.]*") if file.is_file())
    return sorted(file for file in files if file.suffix.lower() in ("", ".txt", ".eml"))


def holds(path: Path) -> bool:
    return path.is_dir() and bool(_texts(path))


def _read(builder: Builder) -> None:
    folder, files = builder.path, _texts(builder.path)
    if {file.parent.name.lower() for file in files} <= set().union(*SPLIT_NAMES.values()):
        raise Fault("these folders are splits, and not labels. Name one of them.")
    if (size := sum(file.stat().st_size for file in files)) > FILE_BYTES:
        raise too_large(size, folder)
    builder.line = 1
    for builder.path in sorted({*folder.glob("[!._]*/[!.]*")} - {*files}):
        builder.leave_out("folders, and files that are not plain text")
    for builder.path in files:
        text = builder.text_of(builder.path)[0] if first_bytes(builder.path).strip() else ""
        if builder.options.predicting:
            builder.offer(Document(text), builder.path.relative_to(folder).as_posix())
        else:
            builder.add_text(text, builder.path.parent.name)
    builder.path = folder


FORMAT = Bundle("folders", "a folder for each label, with a file for each text", holds, _read)
