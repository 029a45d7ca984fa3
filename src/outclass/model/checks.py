"""Finds the warnings that `fit` gives before it trains."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain

from outclass.advice import option
from outclass.encoders.loading import splitter_of
from outclass.encoders.pretrained import fetch
from outclass.formats.errors import excerpt
from outclass.model.spec import FitSpec
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text, WordSplitter
from outclass.runtime.tasks import Task


def warnings_for(spec: FitSpec) -> list[str]:
    """List what was mended in reading the data, and what the encoder cannot see in it."""
    found = [*(warning.removeprefix("train: ") for warning in spec.info.warnings), *spec.notes]
    splitter = splitter_of(fetch(spec.encoder), spec.setup.training)
    if groups := _collisions(spec.dataset.splits["train"], spec.info.task, splitter):
        total = len({id(sentence) for group in groups for sentence in group})
        first, last = (excerpt(" ".join(groups[0][at].words)) for at in (0, -1))
        found.append(
            f"{total:,} texts, such as {first} and {last}, have different labels but the same "
            "sub-words, so no head can tell them apart. This encoder drops what they differ in, "
            "which may be emoji, accents, capitals or a script. Name one that keeps it with "
            f"{option('encoder')}, such as FacebookAI/roberta-base, which reads any character."
        )
    return found


def _collisions(
    sentences: Sequence[Sentence], task: Task, splitter: WordSplitter
) -> list[list[Sentence]]:
    """Group the texts that look the same to the encoder, but ask for different answers."""
    answers: dict[Hashable, dict[Hashable, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
    texts = splitter.split_all([Text(sentence.words, sentence.second) for sentence in sentences])
    for sentence, pieces in zip(sentences, texts, strict=True):
        seen = pieces.ids.tobytes()
        if task.finds_spans:  # A word's capitals reach the head as flags for its shape.
            capitals = tuple(word[:1].isupper() for word in sentence.words)
            answers[seen, pieces.ends.tobytes(), capitals][sentence.annotations].append(sentence)
        elif task.multi_label:
            answers[seen][sentence.annotations].append(sentence)
        else:
            for asked in sentence.annotations:
                answers[seen, asked.spans, asked.category][asked.label].append(sentence)
    collisions = (list(chain(*found.values())) for found in answers.values() if len(found) > 1)
    # The reader counts a text that is repeated with another label.
    return [group for group in collisions if len({(s.words, s.second) for s in group}) > 1]
