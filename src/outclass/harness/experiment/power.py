"""Works out what a design can detect, before anything is trained."""

import math
from collections import Counter, defaultdict
from itertools import count

from outclass.harness.experiment.contrasts import pair_cells
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.samples import drawn_partitions
from outclass.metrics.intervals import ALPHA, critical_t, fold_overlap

_MOST_REPEATS = 20
_HARD_EFFECT = 2.5  # A mean difference of so many standard deviations is rare between methods.


def power_warnings(plan: Plan) -> list[str]:
    largest, concerned = _largest_families(plan), defaultdict(list)
    for name, comparisons in largest.items():
        study, folds = plan.experiment.studies[name], 0
        datasets = [plan.datasets[cell.dataset] for cell in plan.firsts(name)]
        if plan.is_cross_validated(name):
            folds = min(info.filled(study.folds) for info in datasets)
        drawn = min(len(drawn_partitions(info, study.partitions)) for info in datasets)
        pairs = folds * study.repeats or (drawn if drawn > 1 else len(study.seeds))
        for warning in design_warnings(pairs, comparisons, plan.experiment.test, folds):
            concerned[warning].append(name)
    return [
        f"{'Studies' if len(names) > 1 else 'Study'} {', '.join(names)}: {warning}"
        for warning, names in concerned.items()
    ]


def _largest_families(plan: Plan) -> Counter[str]:
    """For each study, count the most comparisons that Holm's correction covers with one of its own.

    As in the report, a family spans the studies, and what several of them list counts once.
    """
    runs = {
        cell: frozenset((e.run.key, e.evaluations[0].key, cell.decoder) for e in entries)
        for cell, entries in plan.cells.items()
    }
    families, used = defaultdict(set), []
    for candidate, reference in pair_cells(runs, plan.contrasts):
        family = candidate.dataset, plan.cells[candidate][0].evaluations[0].split
        families[family].add(frozenset((runs[candidate], runs[reference])))
        used.append((candidate.study, family))
    largest: Counter[str] = Counter()
    for study, family in used:
        largest[study] = max(largest[study], len(families[family]))
    return largest


def design_warnings(pairs: int, comparisons: int, test: str, folds: int = 0) -> list[str]:
    """Say so when a design can hardly reach significance, and how many pairs would mend that.

    `pairs` counts independent pairs: partitions, or seeds where there is one partition.
    `comparisons` is the size of the family that Holm's correction covers.
    With `folds`, the design is cross-validation and `pairs` counts the folds of all repeats.
    """
    if pairs < 2:
        return ["One independent run gives no interval and no p-value. Use more partitions."]
    level, design = ALPHA / comparisons, f"With {pairs} {'folds in all' if folds else 'pairs'}"
    if comparisons > 1:
        design += f" and Holm's correction over {comparisons} comparisons"
    if test == "sign-flip" and not folds:
        if pairs >= (needed := math.floor(1 - math.log2(level)) + 1):
            return []
        return [
            f"{design}, the sign-flip test cannot reach p < {ALPHA}: the smallest p that it can "
            f"give is {min(1, comparisons * 0.5 ** (pairs - 1)):.3g}. "
            f"Use at least {needed} pairs, or the t-test."
        ]

    def least_effect(pairs: int) -> float:
        return critical_t(pairs, level) * math.sqrt(1 / pairs + fold_overlap(folds))

    if least_effect(pairs) <= _HARD_EFFECT:
        return []
    if folds:
        bar = f"{least_effect(pairs):.1f} standard deviations"
        enough = [r for r in range(1, _MOST_REPEATS + 1) if least_effect(r * folds) <= _HARD_EFFECT]
        remedy = "Raise `folds`, as no number of `repeats` would be enough"
        remedy = f"Set `repeats` to at least {enough[0]}" if enough else remedy
    else:
        bar = f"t > {critical_t(pairs, level):.1f}"
        remedy = (
            f"Use at least {next(n for n in count(pairs) if least_effect(n) <= _HARD_EFFECT)} pairs"
        )
    return [
        f"{design}, a difference needs {bar} to be significant, so even a real and large one may "
        f"be missed. {remedy}."
    ]
