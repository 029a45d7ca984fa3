"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
