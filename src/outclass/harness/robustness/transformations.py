"""Each engine's transformations: the tasks they suit, what they may alter, the lists they read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from outclass.harness.robustness.checking import Effect
from outclass.runtime.sentences import Task

Engine = Literal["builtin", "textflint"]


@dataclass(frozen=True)
class Transformation:
    effect: Effect
    lists: tuple[str, ...] = ()
    task: Task | None = None  # None for every task
    respells_entities: bool = False

    def suits(self, task: Task) -> bool:
        return self.task in (None, task)

    def effect_on(self, task: Task) -> Effect:
        return Effect.RESPELL_ANY if self.respells_entities and task == "ner" else self.effect


TRANSFORMATIONS: Mapping[Engine, Mapping[str, Transformation]] = {
    "builtin": {
        "typos": Transformation(Effect.RESPELL_CONTEXT),
        "distractor": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "swap-entity": Transformation(Effect.SWAP, ("entities",), "ner"),
        "insert-clause": Transformation(Effect.INSERT, ("clauses",), "relation"),
        "swap-argument": Transformation(Effect.SWAP, (), "relation"),
    },
    "textflint": {
        "SpellingError": Transformation(
            Effect.RESPELL_CONTEXT, ("misspellings",), respells_entities=True
        ),
        "AppendIrr": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "CrossCategory": Transformation(Effect.SWAP, ("cross-category",), "ner"),
        "OOV": Transformation(Effect.SWAP, ("oov",), "ner"),
        "InsertClause": Transformation(Effect.INSERT, ("clauses",), "relation"),
        "SwapEnt": Transformation(Effect.SWAP, ("arguments",), "relation"),
    },
}
