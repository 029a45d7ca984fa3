import os
import sys
from contextlib import chdir
from functools import wraps
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

import benchmarks
from outclass import InputError

NAMES = sorted({path.stem for path in Path(__file__).parent.glob("[!_]*.py")} - {"shared"})


def describe(value: Any, indent: str = "") -> str:
    if isinstance(value, dict):
        lines = (f"\n{indent}  {name}:{describe(value[name], indent + '  ')}" for name in value)
        return "".join(lines)
    if isinstance(value, list):
        return ",".join(map(describe, value))
    return f" {value:.4g}" if isinstance(value, float) else f" {value}"


def run(name: str = "", *arguments: str) -> None:
    if (stem := name.replace("-", "_")) not in NAMES:
        print(f"{benchmarks.__doc__}\nThe names: {', '.join(NAMES).replace('_', '-')}")
        sys.exit(0 if name in ("", "--help") else 2)
    module = import_module(f"benchmarks.{stem}")

    @wraps(module.main)
    def command(**options: Any) -> None:
        if not options.get("gpu"):
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        if data := os.environ.get("OUTCLASS_DATA"):
            os.environ["OUTCLASS_DATA"] = str(Path(data).resolve())
        with TemporaryDirectory() as folder, chdir(folder):
            for title, figures in module.main(**options):
                print(f"{title}:{describe(figures)}", flush=True)

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command(help=module.__doc__)(command)
    try:
        app(list(arguments), prog_name=f"python -m benchmarks {name}")
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    run(*sys.argv[1:])
