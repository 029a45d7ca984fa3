"""`outclass check`."""

from pathlib import Path
from typing import Annotated

import typer

from outclass.errors import InputError

_PLAIN_BASELINES = ("tagger", "spanner", "entity-marker", "classifier")
_PLAIN_HEADS = ("softmax", "coolu")


def check(
    plugin: Annotated[Path, typer.Argument(metavar="PLUGIN.py", help="A plug-in file.")],
) -> None:
    """Hold a plug-in to the contract: it overfits, ignores batching, and survives saving."""
    from outclass.files import file_sha256
    from outclass.methods import registry
    from outclass.methods.plugins import load_plugin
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
    failed = False
    for baseline, head in pairs:
        try:
            check_contract(baseline, head)
            typer.echo(f"ok: {head} on {baseline}")
        except ContractError as error:
            typer.echo(f"failed: {error}")
            failed = True
    raise typer.Exit(int(failed))
