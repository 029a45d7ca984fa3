"""The `outclass` command. It imports only the subcommand that is called."""

import gc
import io
import signal
import sys
from functools import partial
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from outclass import InputError, __version__

# Each command has its line in the list, and the arguments of the example that its help ends on.
_COMMANDS = {
    "init": ("Write a commented experiment for your own data.", "notes.conll"),
    "inspect": ("Show how labelled files are read.", "train.conll dev.conll test.conll"),
    "plan": ("Show what an experiment would run, skip and cost.", "experiments/quick.yaml"),
    "run": ("Train an experiment, and write its report.", "experiments/quick.yaml --cores 4"),
    "samples": ("Write an experiment's samples for another tool.", "config.yaml --out samples"),
    "report": ("Redraw a report from its stored tables.", "reports/quick"),
    "fit": ("Train one model to keep.", "intents.csv --universum other --out model"),
    "predict": ("Label new text.", "model new.txt --out labelled.jsonl"),
    "suggest": ("Choose what to label next.", "model pool.txt --count 50 --out next.jsonl"),
    "export": ("Write a model that runs without outclass.", "model --to onnx --out exported"),
    "score": ("Score predictions, and count the mistakes.", "test.conll predicted.conll --strict"),
    "check": ("Check a plug-in, or the device that runs will train on.", "examples/focal.py"),
    "install-parser": ("Install the dependency parser that a-gcn and tamm need.", ""),
    "list": ("Show the datasets, baselines and heads.", "--json"),
}
# Any other command is the function of its name in the module of its name.
_HOMES = {"install-parser": "resources:install_parser", "list": "resources:list_all"}
_plain_typer = partial(
    typer.Typer, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


class _LazyGroup(TyperGroup):
    """It lists stand-ins, and builds the real command once that is chosen."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        if name not in _COMMANDS:
            return name, typer.main.get_command(resolve_name("outclass.cli.steps:app")), rest
        function = resolve_name(f"outclass.cli.{_HOMES.get(name, f'{name}:{name}')}")
        command = _plain_typer()
        command.command(name, epilog=f"Example: outclass {name} {_COMMANDS[name][1]}")(function)
        return name, typer.main.get_command(command), rest


app = _plain_typer(cls=_LazyGroup, no_args_is_help=True)
app.command("step", hidden=True)(lambda: None)
for listed, (summary, _) in _COMMANDS.items():
    app.command(listed, short_help=summary)(lambda: None)


@app.callback(invoke_without_command=True)
def _top(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Compare decision layers where most labels are "other" and examples are few."""
    if version:
        typer.echo(f"outclass {__version__}")
        raise typer.Exit


def _stop(number: int, _frame: object) -> None:
    """As an exception, a request to stop lets a command clean up, and a second one waits for it."""
    if not isinstance(sys.exception(), SystemExit):
        sys.exit(128 + number)


def main() -> None:
    gc.set_threshold(100_000)  # Corpora and plans are millions of small objects without cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for stop in (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")):
        # Under `nohup`, or in a shell's background, some of these are meant to be ignored.
        if stop and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _stop)
    try:
        app(prog_name="outclass")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # A last collection would spend half a second on torch's objects.
