"""Makes examples of relations from a document's entities and the links between them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import NamedTuple

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault
from outclass.formats.spans import sentence_breaks
from outclass.runtime.raw_text import ARGUMENTS, with_markers

UNRELATED = "no_relation"
MOST_ENTITIES = 100  # The pairs of a sentence grow with the square of this.

Range = tuple[int, int]


class Link(NamedTuple):
    """A link relates two entities, which it gives by their names."""

    line: int
    label: str
    first: str
    second: str


def add_pairs(
    builder: Builder, text: str, entities: Mapping[str, Mark], links: Iterable[Link], source: object
) -> None:
    """Add every ordered pair of a sentence's entities, so that the links decide only labels."""
    ranges = {name: (mark.start, mark.end) for name, mark in entities.items()}
    labelled: dict[tuple[Range, Range], Link] = {}
    for link in links:
        if labelled.setdefault((ranges[link.first], ranges[link.second]), link).label != link.label:
            builder.leave_out("further relations between the same two entities", link.line)
    edges = [0, *sentence_breaks(text, list(entities.values())), len(text)]
    sentences: defaultdict[int, dict[Range, str]] = defaultdict(dict)
    for name in sorted(ranges, key=ranges.__getitem__):
        sentences[bisect_right(edges, ranges[name][0])].setdefault(ranges[name], name)
    for number, names in sentences.items():
        if len(names) > MOST_ENTITIES:
            raise Fault(
                f"this entity's sentence has {len(names):,} of them, and the limit for relations "
                f"is {MOST_ENTITIES}. Split it, by putting a line end in place of a space.",
                entities[next(iter(names.values()))].line,
            )
        start, end = edges[number - 1 : number + 1]
        for first, second in permutations(names, 2):
            unlinked = Link(entities[names[first]].line, UNRELATED, names[first], names[second])
            link = labelled.pop((first, second), unlinked)
            shifted = [(a - start, b - start) for a, b in (first, second)]
            marked = " ".join(with_markers(text[start:end], shifted, ARGUMENTS).split())
            builder.line = link.line
            builder.add_text(marked, link.label, name=f"{source}:{link.first}:{link.second}")
    for link in labelled.values():
        builder.leave_out("relations that are not between two spans of one sentence", link.line)
