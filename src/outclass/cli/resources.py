"""`outclass list` and `outclass install-parser`: what there is to run with."""

import json
import textwrap
from typing import Any

import typer

from outclass.cli.arguments import AsJson
from outclass.datasets.catalogue import catalogue
from outclass.methods import registry
from outclass.methods.spec import HeadSpec, Spec


def list_all(as_json: AsJson = False) -> None:
    """Show the datasets with their terms and credit, and the baselines and heads with options."""
    registry.load_entry_points()
    listing: dict[str, dict[str, dict[str, Any]]] = {
        "datasets": {
            name: {
                "summary": corpus.description,
                "task": corpus.task.name,
                "sentences": dict(corpus.sentences),
                "terms": corpus.terms + " Needs 'accept_terms: true'." * corpus.restricted,
                "credit": corpus.credit,
            }
            for name, corpus in catalogue().items()
        },
        "baselines": {
            name: _method(spec, tasks=spec.tasks) for name, spec in registry.baselines.items()
        },
        "heads": {
            name: _method(spec, labels=spec.units, **_variants(spec))
            for name, spec in registry.heads.items()
        },
    }
    if as_json:
        typer.echo(json.dumps(listing, indent=1))
        return
    for kind, entries in listing.items():
        typer.secho(kind.capitalize(), bold=True)
        for name, facts in entries.items():
            typer.echo(f"  {typer.style(name, bold=True)}: {facts.pop('summary')}")
            for fact, value in facts.items():
                if value:
                    line = f"{fact}: {_plain(value)}"
                    typer.echo(textwrap.indent(textwrap.fill(line, 90), " " * 6))
        typer.echo()


def _method(spec: Spec, **facts: Any) -> dict[str, Any]:
    return {"summary": spec.summary, **facts, "options": spec.options().model_dump(mode="json")}


def _variants(spec: HeadSpec) -> dict[str, str]:
    ours = "our variant, not the paper's method"
    return {recipe: f"{ours}: {how}" for recipe, how in spec.variants.items()}


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{key}={json.dumps(item)}".replace('"', "") for key, item in value.items()
        )
    return value if isinstance(value, str) else ", ".join(value)


def install_parser() -> None:
    """Install spaCy and its small English model, which a-gcn and tamm need."""
    from outclass.datasets import parser

    typer.echo(f"The parser is in {parser.install_parser()}")
