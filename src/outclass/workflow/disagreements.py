"""The sentences on which a study's methods disagree, for the report's error browser."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from outclass.data.records import Sentence
from outclass.experiment.plan import Axes, Entry, Plan
from outclass.workflow.collect import Rows

Outcome = Callable[[Entry], tuple[Sequence[Sentence], Sequence[Sentence]] | None]
_MOST = 200


def disagreement_rows(plan: Plan, outcome: Outcome) -> Rows:
    """Only of the user's own text and the samples, so that a report on a corpus can be shared."""
    groups = defaultdict(list)
    for entry in plan.entries:
        info, spec = plan.datasets[entry.axes.dataset], entry.run.spec
        # Each sentence once: the first partition, or the first round of folds.
        first = entry.seed == 0 and entry.partition < (spec.folds or 1)
        if first and (info.own or info.demonstration) and not entry.axes.entity_share:
            groups[entry.axes.study, entry.axes.dataset].append(entry)
    for entries in groups.values():
        largest = max(entry.run.spec.sentences for entry in entries)
        answers: dict[tuple[int, int, Sentence], dict[Axes, Sentence]] = defaultdict(dict)
        for entry in entries:
            if entry.run.spec.sentences == largest and (found := outcome(entry)):
                for number, (gold, predicted) in enumerate(zip(*found, strict=True)):
                    answers[entry.partition, number, gold][entry.axes] = predicted
        contested = (
            (key[2], theirs)
            for key, theirs in answers.items()
            if len({frozenset(one.annotations) for one in theirs.values()}) > 1
        )
        for number, (gold, theirs) in enumerate(islice(contested, _MOST)):
            shown = {
                "sentence": number,
                "text": " ".join(gold.words + gold.second),
                "gold": _json(gold),
            }
            for axes, predicted in theirs.items():
                correct = set(predicted.annotations) == set(gold.annotations)
                answer = {"predicted": _json(predicted), "correct": int(correct)}
                yield "disagreements", axes._asdict() | shown | answer


def _json(sentence: Sentence) -> str:
    return json.dumps(
        [
            {"label": a.label, "spans": [[s.start, s.end] for s in a.spans], "category": a.category}
            for a in sentence.annotations
        ],
        ensure_ascii=False,
    )
