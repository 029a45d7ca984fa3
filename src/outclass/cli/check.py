"""`outclass check`."""

from itertools import product
from pathlib import Path
from timeit import timeit
from traceback import format_exc
from typing import Annotated

import typer

from outclass.files import file_sha256, scratch_folder
from outclass.runtime.errors import InputError

_PLAIN_BASELINES = ("tagger", "spanner", "entity-marker", "classifier")
_PLAIN_HEADS = ("softmax", "coolu")
_TIMED_EPOCHS, _TIMED_WIDTH = 2, 384


def check(
    plugin: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PLUGIN.py]",
            help="A plug-in file, whose methods must learn a few sentences and give the same "
            "answers in any batch and after saving.",
        ),
    ] = None,
    device: Annotated[
        bool,
        typer.Option("--device", help="Try every head and baseline on the GPU, or else the CPU."),
    ] = False,
) -> None:
    """Check a plug-in, or the device that runs will train on."""
    if not (plugin or device):
        raise InputError("name a plug-in file, or pass --device.")
    from outclass.training import contract

    pairs = dict.fromkeys(_plugin_pairs(plugin), "float32") if plugin else {}
    if device:
        precision = _prepare_device()
        pairs |= dict.fromkeys(contract.covering_pairs(), precision)
    passed = 0
    for (baseline, head), precision in pairs.items():
        try:
            difference = contract.check_contract(baseline, head, precision)
            within = f", within {difference:.0e} of the CPU" if device else ""
            typer.echo(f"ok: {head} on {baseline}{within}")
            passed += 1
        except AssertionError as error:
            typer.echo(f"failed: {head} on {baseline}: {error}")
        except Exception:  # A device or a plug-in can fail in any way, and the rest is still tried.
            typer.echo(f"failed: {head} on {baseline}:\n{format_exc()}")
    typer.echo(f"{passed} of {len(pairs)} passed.")
    if passed < len(pairs):
        raise typer.Exit(1)
    if device:
        typer.echo(f"throughput: {_throughput()}")


def _plugin_pairs(plugin: Path) -> list[tuple[str, str]]:
    from outclass.methods import registry
    from outclass.training.contract import suitable_datasets

    registry.load_plugin(plugin)
    checksum = file_sha256(plugin)
    heads, baselines = (
        [name for name, spec in known.items() if spec.source and spec.source.sha256 == checksum]
        for known in (registry.heads, registry.baselines)
    )
    pairs = [*product(_PLAIN_BASELINES, heads), *product(baselines, _PLAIN_HEADS)]
    if not (pairs := [pair for pair in pairs if suitable_datasets(*pair)]):
        raise InputError("it adds nothing to check. Call outclass.methods.register in it.", plugin)
    return pairs


def _prepare_device() -> str:
    """Return the precision that `auto` stands for with the default encoder."""
    from outclass.encoders.precision import choose_backend
    from outclass.training import device

    if problem := device.driver_problem():
        raise InputError(problem)
    device.usable_cards()
    device.tune_process(1)  # A job has one thread by default.
    backend = choose_backend(chosen := device.choose_device(), "auto", _TIMED_WIDTH)
    precision = "bfloat16" if backend == "bfloat16" else "float32"
    typer.echo(f"device: {device.describe(chosen, precision)}")
    return precision


def _throughput() -> str:
    from outclass.datasets.spec import DatasetOptions, load_dataset
    from outclass.encoders.toy import write_toy_encoder
    from outclass.methods.setup import resolve
    from outclass.training.steps import fit

    with scratch_folder() as folder:
        encoder = write_toy_encoder(folder, width=_TIMED_WIDTH, layers=6, heads=12, inner=1536)
        dataset = load_dataset("sample-ner", DatasetOptions(), folder)
        sentences = dataset.splits["train"]
        setup = resolve("tagger", "softmax", len(sentences), training={"epochs": _TIMED_EPOCHS})
        fitted = fit(setup, encoder, dataset, sentences, seed=0)
    seconds = timeit(lambda: fitted.model.score(sentences), number=1)
    return (
        "with one CPU thread, a tagger of the default encoder's size trains on "
        f"{_TIMED_EPOCHS * len(sentences) / fitted.seconds:,.0f} sentences a second and predicts "
        f"{len(sentences) / seconds:,.0f}."
    )
