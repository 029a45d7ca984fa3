"""Lays out for a terminal what `inspect` and `score` found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from outclass.runtime.sentences import NO_UNIVERSUM

_RATIOS = ("precision", "recall", "f1")
_WIDEST_MATRIX = 10  # With more labels than this, the most frequent mistakes are listed.
_MOST_MISTAKES = 15


def show_files(result: dict[str, Any]) -> None:
    splits = [{"split": split, **summary} for split, summary in result.get("splits", {}).items()]
    for summary in splits or [result]:
        table = _table(["label"], ["count", "share"])
        # Where a text may have several labels, a label's share is of the texts.
        total = summary["sentences"] if "several" in summary else sum(summary["labels"].values())
        for label, number in summary["labels"].items():
            table.add_row(label, str(number), f"{number / total:.1%}")
        _show(summary, 10, table if table.rows else "The file has no labels.")
        _console().print(end="\n" if splits else "")
    _warn(result["warnings"])


def show_scores(result: dict[str, Any], is_guessed: bool) -> None:
    """`is_guessed` says that the user did not name the Universum."""
    universum = result["universum"] or NO_UNIVERSUM
    if is_guessed and result["universum"]:
        universum += ", by its name. If that is wrong, add --universum LABEL or --universum none."
    figures = result | {"universum": universum} | result.get("entity_errors", {})
    # With several labels for a text, no label is mistaken for one other.
    laid_out = [_label_table(result), *([] if "exact_match" in result else [_matrix(result)])]
    tables = (table for table in laid_out if table.rows)
    _show({name.replace("_", " "): value for name, value in figures.items()}, 14, *tables)
    _warn(result["warnings"])


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def _show(figures: dict[str, Any], width: int, *tables: Table | str) -> None:
    console = _console()
    for name, value in figures.items():
        if isinstance(value, str | int | float):
            shown = f"{value:.4f}" if isinstance(value, float) else value
            console.print(f"{name:<{width}} {shown}", soft_wrap=True)
    for table in tables:
        console.print()
        console.print(table)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _console().print(f"warning: {warning}", style="yellow", soft_wrap=True)


def _table(words: Sequence[str], numbers: Sequence[str]) -> Table:
    return Table(
        *(Column(name, overflow="fold") for name in words),
        *(Column(name, justify="right", no_wrap=True) for name in numbers),
        box=None,
        pad_edge=False,
    )


def _label_table(result: dict[str, Any]) -> Table:
    universum = result["universum"]
    rows = [row for row in result["per_label"].items() if row[0] != universum]
    if universum:
        unit = ", in words" if "entity_errors" in result else ""
        rows.append((f"{universum} (Universum{unit})", result["universum_scores"]))
    table = _table(["label"], [*_RATIOS, "support"])
    for label, scores in rows:
        table.add_row(label, *(f"{scores[name]:.4f}" for name in _RATIOS), str(scores["support"]))
    return table


def _matrix(result: dict[str, Any]) -> Table:
    """Columns go by number, so that long labels fit in a terminal."""
    cells = result["confusion_matrix"]
    found = {label for cell in cells for label in (cell["gold"], cell["predicted"])}
    labels = sorted(found, key=lambda label: (label == result["universum"], label))
    if len(labels) > _WIDEST_MATRIX:
        table = _table(["most frequent: gold", "predicted", "mistake"], ["count"])
        for cell in [cell for cell in cells if cell["kind"] != "correct"][:_MOST_MISTAKES]:
            mistake = cell["kind"].replace("-", " ")
            table.add_row(cell["gold"], cell["predicted"], mistake, str(cell["examples"]))
        return table
    numbers = {label: str(number) for number, label in enumerate(labels, start=1)}
    counts: Counter[tuple[str, str]] = Counter()
    for cell in cells:
        column = (
            "wrong boundary" if cell["kind"] == "wrong-boundary" else numbers[cell["predicted"]]
        )
        counts[cell["gold"], column] += cell["examples"]
    columns = [*numbers.values(), *(["wrong boundary"] if "entity_errors" in result else [])]
    table = _table(["gold \\ predicted"], columns)
    for label, number in numbers.items():
        table.add_row(f"{number} {label}", *(str(counts[label, at] or ".") for at in columns))
    return table
