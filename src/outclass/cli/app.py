"""The `outclass` command."""

import gc
import io
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from outclass import __version__
from outclass.cli import steps
from outclass.cli.check import check
from outclass.cli.export import export
from outclass.cli.fit import fit
from outclass.cli.init import init
from outclass.cli.inspect import inspect
from outclass.cli.plan import plan
from outclass.cli.predict import predict
from outclass.cli.report import report
from outclass.cli.resources import install_parser, list_all
from outclass.cli.run import run
from outclass.cli.score import score
from outclass.cli.suggest import suggest
from outclass.runtime.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: dict[Callable[..., None], str] = {  # each with the example that its help ends on
    init: "init notes.conll",
    inspect: "inspect train.conll dev.conll test.conll",
    plan: "plan experiments/quick.yaml",
    run: "run experiments/quick.yaml --cores 4",
    report: "report reports/quick",
    fit: "fit intents.csv --universum other --out model",
    predict: "predict model new.txt --out labelled.jsonl",
    suggest: "suggest model pool.txt --count 50 --out next.jsonl",
    export: "export model --to onnx --int8 --out exported",
    score: "score test.conll predicted.conll --strict",
    check: "check examples/focal.py",
    install_parser: "install-parser",
    list_all: "list --json",
}
for command, example in _COMMANDS.items():
    name, epilog = example.split()[0], f"Example: outclass {example}"
    app.command(name, short_help=command.__doc__, epilog=epilog)(command)
app.add_typer(steps.app, name="step", hidden=True)


@app.callback(invoke_without_command=True)
def _top(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Compare decision layers where most labels are "other" and examples are few."""
    if version:
        typer.echo(f"outclass {__version__}")
        raise typer.Exit


def main() -> None:
    gc.set_threshold(100_000)  # corpora and plans are millions of small objects without cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for stop in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
        # As an exception, a request to stop lets a command remove its drafts.
        if stop and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
    try:
        app(prog_name="outclass")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
