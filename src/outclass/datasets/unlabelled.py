"""Sentences that training may read without their labels."""

from collections.abc import Iterable, Sequence

from outclass.datasets.sampling import fixed_sample
from outclass.runtime.sentences import Sentence
from outclass.runtime.tasks import Task


def draw_unlabelled(
    pool: Sequence[Sentence], barred: Iterable[Sentence], size: int, task: Task
) -> list[Sentence]:
    """A fixed sample of the pool, with no copy of a barred sentence."""
    texts = set(map(_text, barred))
    chosen = fixed_sample([sentence for sentence in pool if _text(sentence) not in texts], size)
    return list(map(task.without_labels, chosen))


def _text(sentence: Sentence) -> tuple[str, str]:
    # A published sample may differ from its parent in case and in where words are cut.
    return "".join(sentence.words).casefold(), "".join(sentence.second).casefold()
