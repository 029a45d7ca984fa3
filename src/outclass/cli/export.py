"""`outclass export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from outclass.cli.arguments import Threads
from outclass.runtime.errors import InputError


def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder from `outclass fit`.")],
    to: Annotated[Literal["onnx", "transformers"], typer.Option(help="What will run it.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    int8: Annotated[
        bool,
        typer.Option(
            "--int8", help="For ONNX: 8-bit weights, for a smaller and usually faster model."
        ),
    ] = False,
    trust_plugins: Annotated[
        bool, typer.Option("--trust-plugins", help="Run the plug-in code saved with the model.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier export.")
    ] = False,
    cores: Threads = None,
) -> None:
    """Write a model as a folder that runs without outclass."""
    from outclass.runtime.cores import choose_threads, limit_threads

    limit_threads(choose_threads(cores))

    from outclass.model.export.folder import export_folder
    from outclass.runtime.manifest import is_export

    if int8 and to != "onnx":
        raise InputError("--int8 is only for ONNX. Leave it out, or use --to onnx.")
    if is_export(model):
        raise InputError("this is an export. Name the model that it was made from.", model)
    destination = export_folder(out, overwrite)

    from outclass.training.model import Model

    saved = Model.load(model, trust_plugins).cpu()
    with destination.draft() as folder:
        if to == "onnx":
            from outclass.model.export.to_onnx import export_onnx

            export_onnx(saved, folder, int8)
        else:
            from outclass.model.export.to_transformers import export_transformers

            export_transformers(saved, folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    typer.echo(f"Wrote {out} ({size / 1e6:,.1f} MB). Its README.md says how to use it.")
    if to == "transformers" and saved.calibration:
        typer.echo("Its labels are the model's, but transformers does not calibrate their scores.")
