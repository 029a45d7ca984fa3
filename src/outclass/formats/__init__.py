"""A file to sentences, or to items for a model to answer: one path for every command."""

from dataclasses import replace
from pathlib import Path

from outclass.formats import class_folders, ontonotes, parallel, rasa
from outclass.formats.base import Bundle, Fault, Reading, ReadOptions
from outclass.formats.builder import Builder
from outclass.formats.detection import FORMATS, bundle_of, check_format, detect_format, unfenced
from outclass.formats.foreign import refuse_foreign_folder
from outclass.runtime.errors import InputError

__all__ = ["FORMATS", "ReadOptions", "Reading", "read_file"]


def read_file(path: Path, options: ReadOptions | None = None) -> Reading:
    """Read a labelled file, telling its format from its content unless the options name one."""
    options = options or ReadOptions()
    read_into(builder := Builder(path, options))
    reading = replace(builder.finish(), options=options)
    if not reading.sentences:
        causes = "".join(f" Note that {warning}." for warning in reading.warnings)
        expected = FORMATS[reading.format].description
        raise InputError(f"the file has no sentences. Expected {expected}.{causes}", path)
    return reading


def read_into(builder: Builder) -> None:
    """Everything at the builder's path, which is a file or a folder."""
    path, options = builder.path, builder.options
    check_format(options.format)
    bundle = bundle_of(path, options)
    if not bundle and not (files := _files_at(path)):
        bundle = class_folders.FORMAT if class_folders.holds(path) else refuse_foreign_folder(path)
    if bundle:
        builder.format = bundle.name
        with builder.locating():
            return bundle.read(builder)
    if len(files) > 1:
        builder.details["files"] = ", ".join(f.relative_to(path).as_posix() for f in files[:20])
    for builder.path in files:
        text = unfenced(builder.text_of(builder.path)[0], builder)
        read_text(text, options.format or detect_format(text, builder.path, options).name, builder)
    return None


def read_text(text: str, format: str, builder: Builder) -> None:
    if isinstance(chosen := FORMATS[format], Bundle):
        raise Fault(f"the format {format} cannot come through a pipe. Name the file.")
    builder.format, builder.line = format, 0
    with builder.locating():
        chosen.read(text, builder)


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    texts = parallel.texts_for(path)
    return sorted(path.rglob(ontonotes.FILE_PATTERN)) or ([texts] if texts else rasa.files_in(path))
