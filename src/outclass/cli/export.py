"""`outclass export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from outclass.cli.arguments import Threads
from outclass.cli.predict import TrustPlugins
from outclass.model.export.folder import export_folder
from outclass.runtime.cores import choose_threads, limit_threads
from outclass.runtime.errors import InputError
from outclass.runtime.manifest import is_export


def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder from `outclass fit`.")],
    to: Annotated[Literal["onnx", "transformers"], typer.Option(help="What will run it.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    int8: Annotated[
        bool,
        typer.Option("--int8", help="For ONNX: round an encoder in float32 to 8-bit integers."),
    ] = False,
    trust_plugins: TrustPlugins = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier export.")
    ] = False,
    cores: Threads = None,
) -> None:
    """Write a model as a folder that runs without outclass."""
    if int8 and to != "onnx":
        raise InputError("--int8 is only for ONNX. Leave it out, or use --to onnx.")
    if is_export(model):
        raise InputError("this is an export. Name the model that it was made from.", model)
    destination = export_folder(out, overwrite)
    limit_threads(choose_threads(cores))

    from outclass.model.export.to_onnx import export_onnx
    from outclass.model.export.to_transformers import export_transformers
    from outclass.training.model import Model

    saved = Model.load(model, trust_plugins).cpu()
    with destination.draft() as folder:
        if to == "onnx":
            export_onnx(saved, folder, int8)
        else:
            export_transformers(saved, folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    typer.echo(f"Wrote {out} ({size / 1e6:,.1f} MB). Its README.md says how to use it.")
    if to == "transformers" and saved.calibration:
        typer.echo("Its labels are the model's, but transformers does not calibrate their scores.")
