"""Is `suggest` better than random choice? Five rounds of labelling, answered by the gold labels.

On the dev split it also compares other strategies. It writes its tables to --out.
The seeds' pools overlap, so the intervals do not cover what other pools or test data would show.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import typer

from benchmarks.shared import Figures, corpus, encoder_folder
from outclass.datasets.sampling import fixed_sample, partition, shuffled
from outclass.heads.base import Candidates
from outclass.methods.setup import resolve
from outclass.metrics.intervals import student_interval
from outclass.model.selection import Uncertainty, greedy_order, similarities
from outclass.model.suggest import choose, vectors_at
from outclass.runtime.cores import choose_threads
from outclass.runtime.predictor import length
from outclass.runtime.sentences import Sentence, fingerprint
from outclass.training.device import tune_process
from outclass.training.model import Model
from outclass.training.steps import fit, quality

ROUNDS, FIRST_SENTENCES = 5, 20
SEEDS = {"dev": range(100, 103), "test": range(10)}
RANKED = 300  # more sentences than any round's words pay for


class Design(NamedTuple):
    encoder: str
    baseline: str
    head: str
    drawn_from: int  # training sentences; each seed draws its first sample and its pool from them
    pool: int
    words: int  # labelled in a round
    dev: int  # sentences on which strategies are compared
    test: int | None = None  # sentences that are scored, if not all


_BERT, _MPNET = "google-bert/bert-base-uncased", "sentence-transformers/all-mpnet-base-v2"
DESIGNS = {
    "conll2003": Design(_BERT, "word-vectors", "two-stage", 2000, 1500, 300, 500),
    "clinc150": Design(_MPNET, "text-vectors", "prototypes", 4000, 3000, 800, 2000, 2750),
}


@dataclass
class Round:
    """What a strategy may know. The pool is in random order, and has no labels."""

    train: Callable[[], Model]
    pool: Sequence[Sentence]
    rows: Candidates
    left: list[int]

    @cached_property
    def model(self) -> Model:
        return self.train()

    def doubts(self) -> Uncertainty:
        doubts = Uncertainty.of(self.model.score_rows(self.rows))
        return doubts.only(np.isin(doubts.where[:, 0], self.left))


def shortest(now: Round) -> Iterable[int]:
    return sorted(now.left, key=lambda number: length(now.pool[number]))


def without_likeness(now: Round) -> Iterable[int]:
    listed = now.doubts().shortlist(RANKED)
    return greedy_order(listed, np.eye(len(listed.values)), list(map(length, now.pool)))


def without_length(now: Round) -> Iterable[int]:
    listed = now.doubts().shortlist(RANKED)
    alike = similarities(vectors_at(now.model, now.pool, listed.where))
    return greedy_order(listed, alike, [1] * len(now.pool))


STRATEGIES: dict[str, Callable[[Round], Iterable[int]]] = {
    "random": lambda now: now.left,
    "suggest": lambda now: choose(now.model, now.pool, now.doubts(), RANKED),
    "shortest": shortest,
    "without-likeness": without_likeness,
    "without-length": without_length,
}


class Simulation:
    """The encoder is frozen, so each sentence is read once and a round only solves the head."""

    def __init__(self, name: str, design: Design, split: str):
        self.design, self.dataset = design, corpus(name)
        self.weights, self.vectors = encoder_folder(design.encoder), Path("vectors/encoder")
        splits = self.dataset.splits
        self.scored = fixed_sample(splits["test"], design.test) if split == "test" else self._dev()
        barred = set(map(fingerprint, (*splits["dev"], *splits["test"])))
        drawn = partition(splits["train"], self.design.drawn_from, 0)
        distinct = {fingerprint(one): one for one in drawn}
        self.sentences = [one for text, one in distinct.items() if text not in barred]
        self.scored_rows = self.train(self.first_sample(self.sentences)).represent(self.scored)

    def _dev(self) -> list[Sentence]:
        """CLINC150's out-of-scope dev texts count four times, for about their share in test."""
        dev = self.dataset.splits["dev"]
        targets = fixed_sample([one for one in dev if not self._is_other(one)], self.design.dev)
        return targets + 4 * list(filter(self._is_other, dev))

    def _is_other(self, sentence: Sentence) -> bool:
        return any(one.label == self.dataset.universum for one in sentence.annotations)

    def first_sample(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Some random sentences, or one text of each intent."""
        if self.dataset.task.finds_spans:
            return list(sentences[:FIRST_SENTENCES])
        return list({s.annotations: s for s in sentences if not self._is_other(s)}.values())

    def train(self, sample: Sequence[Sentence]) -> Model:
        """With only the labels that the sample has."""
        setup = resolve(self.design.baseline, self.design.head, len(sample))
        known = replace(self.dataset, splits={"train": tuple(sample), "dev": ()})
        return fit(setup, self.weights, known, sample, 0, vectors=self.vectors).model

    def measure(self, sample: Sequence[Sentence]) -> dict[str, float]:
        scores = self.train(sample).score_rows(self.scored_rows)
        return {
            "sentences": len(sample),
            "words": sum(map(length, sample)),
            "annotations": sum(len(one.annotations) for one in sample),
            "f1": 100 * quality(self.dataset, self.scored, scores),
        }

    def run(self, seed: int, strategies: Sequence[str]) -> Iterator[dict[str, Any]]:
        order = shuffled(self.sentences, f"suggest {seed}")
        first = self.first_sample(order)
        taken = set(first)
        gold = [one for one in order if one not in taken][: self.design.pool]
        pool = [self.dataset.task.without_labels(one) for one in gold]
        rows = self.train(first).represent(pool)
        yield {"strategy": "first-sample", "seed": seed} | (before := self.measure(first))
        for name in strategies:
            sample, left = list(first), list(range(len(pool)))
            for number in range(1, ROUNDS + 1):
                now = Round(partial(self.train, sample), pool, rows, left)
                ranked = list(islice(STRATEGIES[name](now), RANKED))
                # No strategy goes over the budget, and what a round leaves goes to the next.
                budget = before["words"] + number * self.design.words - sum(map(length, sample))
                spent = accumulate(length(pool[each]) for each in ranked)
                chosen = [n for n, total in zip(ranked, spent, strict=True) if total <= budget]
                sample += [gold[each] for each in chosen]
                left = [each for each in left if each not in chosen]
            yield {"strategy": name, "seed": seed} | self.measure(sample)


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over the seeds, and the gain in F1 over random choice with its paired 95% interval."""
    random = runs[runs.strategy == "random"].set_index("seed").f1
    groups = runs.assign(gain=runs.f1 - runs.seed.map(random)).groupby("strategy", sort=False)
    summary = groups[["sentences", "words", "annotations", "f1", "gain"]].mean()
    summary[["ci_low", "ci_high"]] = [student_interval(gains) for _, gains in groups.gain]
    return summary.assign(seeds=groups.size()).reset_index()


def main(
    name: Annotated[Literal["conll2003", "clinc150"], typer.Argument()],
    split: Annotated[Literal["dev", "test"], typer.Argument()],
    encoder: str | None = None,
    out: Annotated[Path, typer.Option(resolve_path=True)] = Path("reports/suggest"),
) -> Figures:
    tune_process(choose_threads(None))
    strategies = list(STRATEGIES) if split == "dev" else ["random", "shortest", "suggest"]
    design = DESIGNS[name]._replace(encoder=encoder or DESIGNS[name].encoder)
    simulation = Simulation(name, design, split)
    runs = pd.DataFrame([row for seed in SEEDS[split] for row in simulation.run(seed, strategies)])
    summary, stem = summarise(runs), f"{name}-{Path(design.encoder).name}-{split}"
    out.mkdir(parents=True, exist_ok=True)
    for kind, table in {"runs": runs, "summary": summary}.items():
        table.round(3).to_csv(out / f"{stem}-{kind}.csv", index=False)
    yield from summary.set_index("strategy").to_dict("index").items()
