"""Decides which cells are compared with which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from outclass.harness.experiment.cell import EXTERNAL, METHOD_AXES, Cell, axes_without
from outclass.runtime.errors import InputError, suggest


@dataclass(frozen=True)
class Contrast:
    """Compare a study's cells that match `candidate` with those that match `reference`.

    Both select on the method's axes. An axis that neither names is equal in a pair. The variant is
    the exception, as it belongs to the head: a candidate meets the reference's same variant if
    there is one, and else each of the reference's variants. Where the baseline is named, the same
    goes for the encoder and the decoder, which another tool's predictions lack.
    """

    study: str
    candidate: Mapping[str, str]
    reference: Mapping[str, str]

    def __post_init__(self) -> None:
        for axis in {*self.candidate, *self.reference} - set(METHOD_AXES):
            raise InputError(
                f"a comparison cannot select on '{axis}'. {suggest(axis, METHOD_AXES)}"
            )


def pair_cells(cells: Iterable[Cell], contrasts: Iterable[Contrast]) -> list[tuple[Cell, Cell]]:
    """Pair candidates with references. Two cells meet once, the way round that is asked first."""
    studies = defaultdict(list)
    for cell in cells:
        studies[cell.study].append(cell)
    pairs: dict[frozenset[Cell], tuple[Cell, Cell]] = {}
    for contrast in contrasts:
        for candidate, reference in _matches(studies[contrast.study], contrast):
            if candidate != reference:
                pairs.setdefault(frozenset((candidate, reference)), (candidate, reference))
    return list(pairs.values())


def _matches(cells: Sequence[Cell], contrast: Contrast) -> Iterator[tuple[Cell, Cell]]:
    # A side that names another tool has no baseline or recipe to share with the other side.
    tools = {
        cell.head: {"baseline": EXTERNAL, "recipe": ""}
        for cell in cells
        if cell.baseline == EXTERNAL
    }
    candidate, reference = (
        {**side, **tools.get(side.get("head", ""), {})}
        for side in (contrast.candidate, contrast.reference)
    )
    named = {*candidate, *reference}
    loose = [axis for axis in ("encoder", "decoder") if "baseline" in named and axis not in named]
    shared = axes_without(*named, *loose, "variant")
    references = defaultdict(list)
    for cell in _select(cells, reference):
        references[_values(cell, shared)].append(cell)
    for cell in _select(cells, candidate):
        others, methods = references[_values(cell, shared)], defaultdict(list)
        for axis in loose:
            others = _nearest(others, cell, axis)
        for other in others:
            methods[other._replace(variant="")].append(other)
        for variants in methods.values():
            met = variants if "variant" in named else _nearest(variants, cell, "variant")
            yield from ((cell, other) for other in met)


def _nearest(others: list[Cell], cell: Cell, axis: str) -> list[Cell]:
    """Keep those that agree with the cell on this axis or, if none does, all."""
    return [other for other in others if getattr(other, axis) == getattr(cell, axis)] or others


def _select(cells: Sequence[Cell], wanted: Mapping[str, str]) -> list[Cell]:
    return [cell for cell in cells if _values(cell, wanted) == tuple(wanted.values())]


def _values(cell: Cell, axes: Iterable[str]) -> tuple[str, ...]:
    return tuple(getattr(cell, axis) for axis in axes)
