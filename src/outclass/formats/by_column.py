"""Records seen by column, and the roles that those columns have so far."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from outclass.formats.base import ReadOptions, Record, Role
from outclass.formats.cells import Column
from outclass.formats.excerpts import excerpt
from outclass.formats.names import USUAL, columns_flag, given_columns, is_key, rank, which_column


class Columns:
    def __init__(self, records: list[Record], options: ReadOptions):
        self.records, self.options, cells = records, options, defaultdict(list)
        for record in records:
            for name, cell in record.items():
                cells[name].append(cell)
        self.by_name = {name: Column(name, found) for name, found in cells.items()}
        self.names = list(self.by_name)
        self.given = given_columns(self.names, options)
        self.chosen: dict[Role, Column] = {r: self.by_name[n] for r, n in self.given.items()}
        self.flags: list[str] = []  # a column for each label, in place of a column of labels

    @property
    def free(self) -> list[Column]:
        taken = {column.name for column in self.chosen.values()} | set(self.flags)
        return [column for name, column in self.by_name.items() if name not in taken]

    @property
    def are_nameless(self) -> bool:
        return all(n.isdecimal() or is_key(n) or not c.filled for n, c in self.by_name.items())

    @property
    def has_a_word_a_row(self) -> bool:
        return "word" in self.chosen and self.chosen["word"].is_flat

    def named(self, role: Role) -> list[Column]:
        return [c for c in self.free if rank(c.name, role) <= USUAL and not c.is_nested]

    def choose(
        self, role: Role, among: Iterable[Column], ranked: Callable[[Column], float] | None = None
    ) -> None:
        """The column that ranks first, unless another ranks as high and differs from it."""
        ranks = {c: ranked(c) if ranked else rank(c.name, role) for c in among}
        if role not in self.chosen and ranks:
            best = min(ranks.values())
            first, *others = (column for column in ranks if ranks[column] == best)
            self.refuse_rivals(role, first, others)
            self.chosen[role] = first

    def refuse_rivals(self, role: Role, first: Column, others: Iterable[Column]) -> None:
        rivals = [
            other.name
            for other in others
            if any(record.get(first.name) != record.get(other.name) for record in self.records)
        ]
        if rivals:
            raise which_column(role, [first.name, *rivals], self.names, self.options)

    def is_in_text(self, column: Column) -> bool:
        """Whether most cells are a part of their row's text, as an aspect term is."""
        pairs = [(r.get(column.name), r.get(self.chosen["text"].name)) for r in self.records[:200]]
        found = [_plain(term) in _plain(text) for term, text in pairs if term]
        return column.is_flat and not column.is_numeric and 4 * sum(found) > 3 * len(found)

    def flag(self, **chosen: str) -> str:
        return columns_flag(self.names, self.options, **chosen)

    def __str__(self) -> str:
        return ", ".join(excerpt(name, 30) for name in self.names[:20])


def _plain(cell: object) -> str:
    return " ".join(str(cell).casefold().split())
