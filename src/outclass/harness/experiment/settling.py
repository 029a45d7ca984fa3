"""Takes settings from an earlier study's dev scores, so that no result changes the file."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean

from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.sweeps import Choice, typed
from outclass.harness.runs.store import Store
from outclass.methods.registry import head_spec
from outclass.runtime.errors import InputError


def settle(given: Choice, plan: Plan, store: Store) -> Choice:
    """Give the head the settings that it asks of other studies, or mark it as waiting for them."""
    head = given
    if study := head.settings_from:
        studied = {choice.name for choice in plan.experiment.studies[study].heads}
        name = head.name if head.name in studied else plan.experiment.studies[study].reference_head
        if not (found := _best(plan, store, study, name)):
            return replace(head, waits_for=study)
        options = found[0].options if name == head.name else {}
        head = replace(
            head, options=options | head.options, training=found[0].training | head.training
        )
    for option, study in head.scores_in.items():
        if not (found := _best(plan, store, study, plan.experiment.studies[study].reference_head)):
            return replace(head, waits_for=study)
        try:
            # It is rounded, so that machines whose runs differ a little still agree on the key.
            value = typed(head_spec(head.name).options, {option: round(found[1], 2)})
        except ValueError as error:
            raise InputError(f"{study} scored {found[1]:.2f}, and {error}") from None
        head = replace(head, options=head.options | value)
    return replace(head, settled={k: v for k, v in head.stated.items() if k not in given.stated})


def _best(plan: Plan, store: Store, study: str, head: str) -> tuple[Choice, float] | None:
    """Find a head's first entry with the best mean, once all have run. Diverging scores 0."""
    scores: dict[str, list[float]] = defaultdict(list)
    choices: dict[str, Choice] = {}
    for cell in (cell for cell in plan.choices if (cell.study, cell.head) == (study, head)):
        choices[settings := plan.choices[cell].settings()] = plan.choices[cell]
        for entry in plan.cells[cell]:
            records = store.records_of(entry.run)
            if (
                not (record := records.get(entry.evaluations[0], cell.decoder))
                and not records.diverged
            ):
                return None
            scores[settings].append(record.score if record else 0)
    if not scores:
        raise InputError(f"the study {study} has no run of {head} to take settings from.")
    best = max(scores, key=lambda settings: fmean(scores[settings]))
    return choices[best], fmean(scores[best])
