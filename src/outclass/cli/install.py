"""`outclass install-parser`."""

import typer


def install_parser() -> None:
    """Install spaCy and its small English model, which a-gcn and tamm need."""
    from outclass.data import parser

    typer.echo(f"The parser is in {parser.install_parser()}")
