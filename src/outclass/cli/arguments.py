"""Arguments that several commands share, such as those that override what is detected in a file."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.formats import FORMATS, Reading, ReadOptions
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import AspectLayer
from outclass.runtime.tags import SCHEMES
from outclass.runtime.tasks import TASKS

ExperimentFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FILE]",
        help="An experiment file. By default config.yaml here, or else the built-in sample.",
    ),
]
Cores = Annotated[int | None, typer.Option(min=1, help="CPU cores to use. By default, all.")]
Threads = Annotated[
    int | None,
    typer.Option("--cores", min=1, help="CPU cores to use. By default OMP_NUM_THREADS, or all."),
]
EncoderFlag = Annotated[
    str | None, typer.Option(help="A Hugging Face name or a folder. By default, one for the text.")
]
UniversumFlag = Annotated[
    str | None, typer.Option(metavar="LABEL", help='The "other" label. It needs no examples.')
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _flag(kind: Any, help: str, metavar: str | None = None, *names: str) -> Any:
    panel = "In place of what is detected"
    option = typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)
    return Annotated[kind | None, option]


EncodingFlag = Annotated[str | None, typer.Option(help="Such as utf-8, cp1251 or shift-jis.")]
_READING_FLAGS = {
    "format": _flag(str, f"One of {', '.join(FORMATS)}."),
    "task": _flag(str, f"Which to read, if the file has several tasks: {', '.join(TASKS)}."),
    "multi_label": _flag(bool, "A text may have several labels, or none.", None, "--multi-label"),
    "aspects": _flag(AspectLayer, "Which aspects to read, if the file has both."),
    "columns": _flag(str, "Which column holds what, by name or number: text=body,label=topic."),
    "keep": _flag(list[str], "A label such as -1 that is a class. May be repeated.", "LABEL"),
    "leave_out": _flag(list[str], "A label that means no label. May be repeated.", "LABEL"),
    "label_file": _flag(Path, "The names of labels that are given as numbers."),
    "first_label": _flag(int, "The number of the first name in that file.", "N"),
    "unannotated": _flag(str, "'negative' if brat's documents without entities were annotated."),
    "scheme": _flag(str, f"The tag scheme: {', '.join(SCHEMES)}."),
    "delimiter": _flag(str, "A character, or tab, comma, semicolon or pipe."),
    "encoding": _flag(str, "Such as utf-8, cp1251 or shift-jis."),
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that say how to read a labelled file, as its `**flags`."""
    *own, _ = signature(command).parameters.values()
    flags = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _READING_FLAGS.items()
    ]
    command.__signature__ = Signature([*own, *flags])  # type: ignore[attr-defined]
    return command


def require_task(reading: Reading, path: Path) -> None:
    if (asked := reading.options.task) not in (None, reading.task):
        flag = "--multi-label" if reading.options.multi_label else "--task"
        raise InputError(f"this file's task is {reading.task}, not {asked}. Remove {flag}.", path)


def read_options(**flags: Any) -> ReadOptions:
    if all(value is None for value in flags.values()):
        return ReadOptions()
    from outclass.formats.overrides import Overrides  # It loads the readers of tables.

    return Overrides.checked(flags).reading
