"""The tasks. Other code asks a task what it is like, and never compares its name.

To add one, describe it with a `Task` and list it in `TASKS`.
"""

from dataclasses import dataclass, replace
from typing import Any

from .errors import InputError, suggest
from .labels import Unit
from .sentences import NO_LABEL, OUTSIDE, PLACEHOLDER, Annotation, DecoderName, Metric, Sentence

_TEXT_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_WORD_ENCODER = "google-bert/bert-base-uncased"
_OTHER = frozenset({"other", "others", "noneoftheabove", "oos", "outofscope", "ood", "outofdomain"})


@dataclass(frozen=True, kw_only=True)
class Task:
    """Defines a task's annotations, how they are scored, and which method learns them by default.

    A model either `finds` the annotations, so that a sentence has any number and the Universum is
    their absence, or is given examples and chooses one label for each.
    """

    name: str
    purpose: str  # This and the example of an input are for a model card.
    example: str
    finds: bool = False
    spans: int = 0  # An annotation is about this many spans of words, or else the whole text.
    key: str  # A result has its answers under this key.
    metrics: tuple[Metric, ...]  # The first is the default.
    decoder: DecoderName = "greedy"
    absence: str = OUTSIDE  # This names the Universum of a task that finds its annotations.
    # These labels can only mean the Universum. They are in lower case, without punctuation.
    universum_names: frozenset[str] = frozenset()
    # This is the method for few examples. reports/few-examples-dev has the evidence for each.
    encoder: str = _WORD_ENCODER
    baseline: str = "text-vectors"
    head: str = "softmax"
    fine_tuned_baseline: str = "classifier"
    # `init` compares that head with these. The first is the default where the encoder learns.
    rivals: tuple[str, ...] = ("softmax", "ova-auc", "coolu")

    def __str__(self) -> str:
        return self.name

    @property
    def finds_spans(self) -> bool:
        return self.finds and self.spans > 0

    @property
    def marks_spans(self) -> bool:
        """Tell whether the input marks what each label is about."""
        return not self.finds and self.spans > 0

    @property
    def labels_texts(self) -> bool:
        return self.spans == 0

    @property
    def has_one_answer(self) -> bool:
        return self.labels_texts and not self.finds

    @property
    def multi_label(self) -> bool:
        return self.labels_texts and self.finds

    def unit(self, of_baseline: Unit) -> Unit:
        """Whatever rows a baseline makes of a text, its labels are scored as one set."""
        return "text" if self.multi_label else of_baseline

    def reads_like(self, other: "Task") -> bool:
        """Tasks with the same input share their file formats, baselines and perturbations."""
        return (self.finds_spans, self.spans) == (other.finds_spans, other.spans)

    def without_labels(self, sentence: Sentence) -> Sentence:
        """Return the sentence as a model is asked about it, with a placeholder for each example."""
        given = [Annotation(PLACEHOLDER)] if self.labels_texts else sentence.annotations
        examples = () if self.finds_spans else tuple(replace(a, label=PLACEHOLDER) for a in given)
        return replace(sentence, annotations=examples)

    def as_input(self, sentence: Sentence) -> Sentence:
        """Return the sentence as a baseline reads it.

        A baseline reads a text once for each example, and a set of labels is one example.
        """
        return self.without_labels(sentence) if self.multi_label else sentence

    def result(self, text: str, answers: list[dict[str, Any]], top: bool = False) -> dict[str, Any]:
        """Shape a text's answers as `predict` returns them. A blank text has none."""
        if not self.has_one_answer:
            return {"text": text, self.key: answers}
        blank: dict[str, Any] = {"label": None, "score": None} | ({"top": []} if top else {})
        return {"text": text} | (answers[0] if answers else blank)


NER = Task(
    name="ner",
    purpose="Finds entities in text",
    example="Mia Berg left Oslo on Monday.",
    finds=True,
    spans=1,
    key="entities",
    metrics=("entity-f1",),
    decoder="valid",
    baseline="word-vectors",
    head="two-stage",
    fine_tuned_baseline="tagger",
)
RELATION = Task(
    name="relation",
    purpose="Labels the relation between two marked arguments",
    example="The <e1>fire</e1> came from a <e2>candle</e2>.",
    spans=2,
    key="relations",
    metrics=("micro-f1", "semeval-f1", "accuracy"),
    universum_names=_OTHER | {"norelation", "unrelated", "none", "na", "o"},
    fine_tuned_baseline="entity-marker",
)
ASPECT = Task(
    name="aspect",
    purpose="Labels each marked aspect term",
    example="The <aspect>soup</aspect> was cold.",
    spans=1,  # A named category can take the place of the span.
    key="aspects",
    metrics=("accuracy", "micro-f1"),
    universum_names=_OTHER | {"neutral", "none"},
)
TEXT = Task(
    name="text",
    purpose="Gives a text one label",
    example="Where is my parcel?",
    key="label",
    metrics=("micro-f1", "accuracy"),
    # For a text, NA may be a region, O a blood group, and none or neutral a point on a scale.
    universum_names=_OTHER | {"nointent", "nlufallback", "norelation"},
    encoder=_TEXT_ENCODER,
    head="prototypes",
)
MULTI_LABEL = Task(
    name="multi-label",
    purpose="Gives a text several labels, or none",
    example="Cancel my card, and tell me my balance.",
    finds=True,
    key="labels",
    metrics=("micro-f1", "macro-f1"),
    absence=NO_LABEL,
    encoder=_TEXT_ENCODER,
    baseline="text-words",
    head="keywords",
    rivals=("ova-bce", "ova-auc"),
)

TASKS = {task.name: task for task in (NER, RELATION, ASPECT, TEXT, MULTI_LABEL)}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"there is no task '{name}'. {suggest(name, TASKS)}")
    return TASKS[name]
