"""Sentences that training may read without their labels."""

from collections.abc import Iterable, Sequence

from outclass.datasets.sampling import fixed_sample
from outclass.runtime.sentences import Sentence, fingerprint
from outclass.runtime.tasks import Task


def draw_unlabelled(
    pool: Sequence[Sentence], barred: Iterable[Sentence], size: int, task: Task
) -> list[Sentence]:
    """Draw a fixed sample with no copy of a barred sentence, in whatever case or spacing."""
    texts = set(map(fingerprint, barred))
    chosen = fixed_sample([s for s in pool if fingerprint(s) not in texts], size)
    return list(map(task.without_labels, chosen))
