"""Estimates how far the best of several methods is flattered by the sentences that chose it.

This is the bootstrap bias correction of Tsamardinos et al. (2018). It trains nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.harness.experiment.plan import Entry
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.kinds import Run, TunedRun
from outclass.harness.runs.store import Store
from outclass.metrics.official import count, main_metric
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence

Score = Callable[[np.ndarray], float]
"""A method's metric when each group of near copies counts as often as its weight says."""

_DRAWS = 200


def optimism(chosen: Score, rivals: Sequence[Score], groups: int) -> float:
    """Average the chosen method's lead over a resample's winner, on what the resample left out."""
    leads = []
    for drawn in np.random.default_rng(0).multinomial(groups, [1 / groups] * groups, _DRAWS):
        winner = rivals[int(np.argmax([score(drawn) for score in rivals]))]
        left_out = (drawn == 0).astype(float)
        leads.append(chosen(left_out) - winner(left_out))
    return max(float(np.mean(leads)), 0)


def optimism_of_choice(
    chosen: list[Entry], run: Run, rivals: list[list[Entry]], dataset: Dataset, store: Store
) -> float:
    """Estimate the optimism over all training and dev sentences, even those with no say."""
    final = _with_trial(chosen, run, store) if rivals else chosen
    if len(rivals) < 2 and final == chosen:
        return 0
    answers = [_answers(entries, dataset, store) for entries in (final, *rivals)]
    tested = list(dict.fromkeys(sentence for gold, _ in answers for sentence in gold))
    groups = copy_groups(tested)
    group_of = {tested[n]: at for at, group in enumerate(groups) for n in group}
    sizes = np.array([len(group) for group in groups])

    def score(gold: list[Sentence], predicted: list[Sentence]) -> Score:
        counts = count(dataset.metric, dataset.universum, gold, predicted)
        places, metric = np.array([group_of[s] for s in gold]), main_metric(dataset.metric)
        return lambda weights: counts.overall((weights / sizes)[places])[metric]

    own, *others = (score(*pair) for pair in answers)
    share = len(tested) / (len(dataset.splits["train"]) + len(dataset.splits["dev"]))
    return min(share, 1) * optimism(own, others, len(groups))


def _with_trial(entries: list[Entry], run: Run, store: Store) -> list[Entry]:
    """Give every fold of a tuned cell the final model's trial, in place of the one it chose."""
    if not isinstance(first := entries[0].run, TunedRun):
        return entries
    trial = first.members.index(run)
    trials = [e._replace(run=e.run.members[trial]) for e in entries if isinstance(e.run, TunedRun)]
    return trials if all(store.open(entry.run) for entry in trials) else entries


def _answers(
    entries: Sequence[Entry], dataset: Dataset, store: Store
) -> tuple[list[Sentence], list[Sentence]]:
    """Give the gold and the predicted sentences of all of a cell's runs."""
    gold, predicted = list[Sentence](), list[Sentence]()
    for entry in entries:
        clean, stored = entry.evaluations[0], store.open(entry.run)
        assert stored is not None
        gold += (sentences := RunData(dataset, entry.run.spec).gold(clean))
        scores = redecide(Scores.load(stored.scores(clean)), entry.cell.decoder)
        predicted += decode(sentences, scores)
    return gold, predicted
