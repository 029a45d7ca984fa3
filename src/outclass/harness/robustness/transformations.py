"""Each engine's transformations: the tasks they suit, what they may alter, the lists they read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from outclass.harness.robustness.checking import Effect
from outclass.runtime.tasks import NER, RELATION, Task

Engine = Literal["builtin", "textflint"]


@dataclass(frozen=True)
class Transformation:
    effect: Effect
    lists: tuple[str, ...] = ()
    task: Task | None = None  # None for every task
    respells_entities: bool = False

    def suits(self, task: Task) -> bool:
        return self.task is None or self.task.reads_like(task)

    def effect_on(self, task: Task) -> Effect:
        return Effect.RESPELL_ANY if self.respells_entities and task.finds_spans else self.effect


TRANSFORMATIONS: Mapping[Engine, Mapping[str, Transformation]] = {
    "builtin": {
        "typos": Transformation(Effect.RESPELL_CONTEXT),
        "distractor": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "swap-entity": Transformation(Effect.SWAP, ("entities",), NER),
        "insert-clause": Transformation(Effect.INSERT, ("clauses",), RELATION),
        "swap-argument": Transformation(Effect.SWAP, (), RELATION),
    },
    "textflint": {
        "SpellingError": Transformation(
            Effect.RESPELL_CONTEXT, ("misspellings",), respells_entities=True
        ),
        "AppendIrr": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "CrossCategory": Transformation(Effect.SWAP, ("cross-category",), NER),
        "OOV": Transformation(Effect.SWAP, ("oov",), NER),
        "InsertClause": Transformation(Effect.INSERT, ("clauses",), RELATION),
        "SwapEnt": Transformation(Effect.SWAP, ("arguments",), RELATION),
    },
}
