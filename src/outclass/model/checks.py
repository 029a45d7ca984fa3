"""What `fit` warns of before it trains."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from outclass.encoders.loading import frozen_encoder
from outclass.encoders.pretrained import fetch
from outclass.encoders.scripts import unknown_share
from outclass.formats.errors import excerpt
from outclass.model.spec import FitSpec
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Splitter, Text
from outclass.runtime.tasks import Task

_MOST_UNKNOWN = 0.3  # of the letters
_MULTILINGUAL_FOR_WORDS = "google-bert/bert-base-multilingual-cased"
_MULTILINGUAL_FOR_TEXTS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_READS_BYTES = "FacebookAI/roberta-base"


def warnings_for(spec: FitSpec) -> list[str]:
    """What was mended in reading the data, and what the encoder cannot see in it."""
    splitter = frozen_encoder(fetch(spec.encoder), spec.setup.training.max_length).splitter
    read = (warning.removeprefix("train: ") for warning in spec.info.warnings)
    return [*read, *spec.notes, *_unseen(spec.dataset.splits["train"], spec.info.task, splitter)]


def _unseen(sentences: Sequence[Sentence], task: Task, splitter: Splitter) -> Iterator[str]:
    words = [word for sentence in sentences for word in sentence.words]
    if is_foreign := (unknown := unknown_share(splitter.tokenizer, words)) > _MOST_UNKNOWN:
        yield (
            f"{unknown:.0%} of the text's letters are in a script that this encoder does not "
            f"know. Name one for your language with --encoder, such as "
            f"{_MULTILINGUAL_FOR_WORDS if task.finds_spans else _MULTILINGUAL_FOR_TEXTS}."
        )
    if groups := _collisions(sentences, task, splitter):
        example = "" if is_foreign else f", such as {_READS_BYTES}, which reads any character"
        yield (
            f"{_counted(groups)} have different labels but the same sub-words, so no head can tell "
            "them apart. This encoder drops what they differ in, which may be emoji, accents or "
            f"capitals. Name one that keeps it with --encoder{example}."
        )


def _collisions(
    sentences: Sequence[Sentence], task: Task, splitter: Splitter
) -> list[list[Sentence]]:
    """Groups of texts that look the same to the encoder, but ask for different answers."""
    answers: dict[Hashable, dict[Hashable, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
    texts = splitter.split_all([Text(sentence.words, sentence.second) for sentence in sentences])
    for sentence, pieces in zip(sentences, texts, strict=True):
        seen = pieces.ids.tobytes()
        if task.finds_spans:  # A word's capitals reach the head as flags for its shape.
            capitals = tuple(word[:1].isupper() for word in sentence.words)
            answers[seen, pieces.ends.tobytes(), capitals][sentence.annotations].append(sentence)
        else:
            for asked in sentence.annotations:
                answers[seen, asked.spans, asked.category][asked.label].append(sentence)
    collisions = (list(chain(*found.values())) for found in answers.values() if len(found) > 1)
    # The reader counts a text that is repeated with another label.
    return [group for group in collisions if len({(s.words, s.second) for s in group}) > 1]


def _counted(collisions: Sequence[Sequence[Sentence]]) -> str:
    total = len({id(sentence) for group in collisions for sentence in group})
    first, last = (excerpt(" ".join(collisions[0][at].words)) for at in (0, -1))
    return f"{total:,} texts, such as {first} and {last},"
