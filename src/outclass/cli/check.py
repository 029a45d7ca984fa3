"""`outclass check`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from outclass.runtime.errors import InputError

_PLAIN_BASELINES = ("tagger", "spanner", "entity-marker", "classifier")
_PLAIN_HEADS = ("softmax", "coolu")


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
    failures = (_check_plugin(plugin) if plugin else 0) + (_check_device() if device else 0)
    raise typer.Exit(int(failures > 0))


def _check_device() -> int:
    from outclass.encoders.toy import write_toy_encoder
    from outclass.training import device, device_check

    if problem := device.driver_problem():
        raise InputError(problem)
    device.usable_cards()
    device.tune_process(1)  # as a job does by default
    typer.echo(f"device: {device.describe(device.choose_device(), 'auto')}")
    pairs, failures = device_check.covering_pairs(), 0
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        encoder = write_toy_encoder(scratch / "encoder")
        for baseline, head in pairs:
            try:
                difference = device_check.compare_with_cpu(baseline, head, encoder, scratch)
                typer.echo(f"ok: {head} on {baseline}, within {difference:.0e} of the CPU")
            except Exception as error:  # a device can fail in any way, and the rest should be tried
                typer.echo(f"failed: {head} on {baseline}: {type(error).__name__}: {error}")
                failures += 1
        typer.echo(f"{len(pairs) - failures} of {len(pairs)} passed.")
        if not failures:
            speed = device_check.measure_throughput(scratch)
            typer.echo(
                "throughput: with one CPU thread, a tagger of the default encoder's size trains on "
                f"{speed.training:,.0f} sentences a second and predicts {speed.prediction:,.0f}."
            )
    return failures


def _check_plugin(plugin: Path) -> int:
    from outclass.files import file_sha256
    from outclass.methods import registry
    from outclass.methods.registry import load_plugin
    from outclass.training.contract import ContractError, check_contract, suitable_datasets

    load_plugin(plugin)
    checksum = file_sha256(plugin)
    heads, baselines = (
        [name for name, spec in known.items() if spec.source and spec.source.sha256 == checksum]
        for known in (registry.heads, registry.baselines)
    )
    pairs = [(baseline, head) for head in heads for baseline in _PLAIN_BASELINES]
    pairs += [(baseline, head) for baseline in baselines for head in _PLAIN_HEADS]
    if not (pairs := [pair for pair in pairs if suitable_datasets(*pair)]):
        raise InputError("it adds nothing to check. Call outclass.methods.register in it.", plugin)
    failures = 0
    for baseline, head in pairs:
        try:
            check_contract(baseline, head)
            typer.echo(f"ok: {head} on {baseline}")
        except ContractError as error:
            typer.echo(f"failed: {error}")
            failures += 1
    return failures
