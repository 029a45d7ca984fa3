"""Arguments that several commands share, such as those that override what is detected in a file."""

from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from outclass.data.records import Task
from outclass.data.tags import SCHEMES
from outclass.errors import InputError
from outclass.formats import FORMATS, Reading, ReadOptions
from outclass.formats.overrides import Overrides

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
    str | None, typer.Option(help="A Hugging Face name or a folder. By default, one for English.")
]
UniversumFlag = Annotated[
    str | None, typer.Option(metavar="LABEL", help='The "other" label. It needs no examples.')
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _flag(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="In place of what is detected")


FormatFlag = Annotated[str | None, _flag(f"One of {', '.join(FORMATS)}.")]
TaskFlag = Annotated[Task | None, _flag("Which task to read, if the file has the labels of two.")]
SchemeFlag = Annotated[str | None, _flag(f"The tag scheme: {', '.join(SCHEMES)}.")]
ColumnsFlag = Annotated[
    str | None,
    _flag("Which column holds what, by name or number: word=1,tag=3 or text=body,label=topic."),
]
DelimiterFlag = Annotated[str | None, _flag("A character, or tab, comma, semicolon or pipe.")]
EncodingFlag = Annotated[str | None, _flag("Such as utf-8, cp1251 or shift-jis.")]
LabelFileFlag = Annotated[Path | None, _flag("The names of labels that are given as numbers.")]


def require_task(reading: Reading, path: Path) -> None:
    if (asked := reading.options.task) not in (None, reading.task):
        raise InputError(f"this file's task is {reading.task}, not {asked}. Remove --task.", path)


def read_options(**flags: Any) -> ReadOptions:
    try:
        return Overrides(**{k: v for k, v in flags.items() if v is not None}).reading
    except ValidationError as error:
        first = error.errors()[0]
        flag = str(first["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag}: {first['msg'].removeprefix('Value error, ')}") from None
