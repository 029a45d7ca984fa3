"""What an encoder cannot see in a user's training sentences."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from outclass.encoders.scripts import unknown_share
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Splitter, Text
from outclass.runtime.tasks import Task

_MOST_UNKNOWN = 0.3  # of the letters
_MULTILINGUAL_FOR_WORDS = "google-bert/bert-base-multilingual-cased"
_MULTILINGUAL_FOR_TEXTS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_READS_BYTES = "FacebookAI/roberta-base"


def blind_spots(sentences: Sequence[Sentence], task: Task, splitter: Splitter) -> Iterator[str]:
    """Warnings, each with a remedy."""
    words = [word for sentence in sentences for word in sentence.words]
    if is_foreign := (unknown := unknown_share(splitter.tokenizer, words)) > _MOST_UNKNOWN:
        yield (
            f"{unknown:.0%} of the text's letters are in a script that this encoder does not "
            f"know. Name one for your language with --encoder, such as "
            f"{_MULTILINGUAL_FOR_WORDS if task.finds_spans else _MULTILINGUAL_FOR_TEXTS}."
        )
    if unseen := _clashes(sentences, task, splitter):
        example = "" if is_foreign else f", such as {_READS_BYTES}, which reads any character"
        yield (
            f"{_counted(unseen)} have different labels but the same sub-words, so no head can tell "
            "them apart. This encoder drops what they differ in, which may be emoji, accents or "
            f"capitals. Name one that keeps it with --encoder{example}."
        )


def _clashes(sentences: Sequence[Sentence], task: Task, splitter: Splitter) -> list[list[Sentence]]:
    """Groups of texts that look the same to the encoder, but ask for different answers."""
    answers: dict[Hashable, dict[Hashable, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
    texts = splitter.split_all([Text(sentence.words, sentence.second) for sentence in sentences])
    for sentence, pieces in zip(sentences, texts, strict=True):
        seen = pieces.ids.tobytes()
        if task.finds_spans:  # a word's capitals reach the head as flags for its shape
            capitals = tuple(word[:1].isupper() for word in sentence.words)
            answers[seen, pieces.ends.tobytes(), capitals][sentence.annotations].append(sentence)
        else:
            for asked in sentence.annotations:
                answers[seen, asked.spans, asked.category][asked.label].append(sentence)
    clashes = (list(chain(*found.values())) for found in answers.values() if len(found) > 1)
    # The reader counts a text that is repeated with another label.
    return [clash for clash in clashes if len({(s.words, s.second) for s in clash}) > 1]


def _counted(clashes: Sequence[Sequence[Sentence]]) -> str:
    total = len({id(sentence) for clash in clashes for sentence in clash})
    first, last = (s.origin.line if s.origin else s.id for s in (clashes[0][0], clashes[0][-1]))
    return f"{total:,} texts, such as those of line {first} and line {last},"
