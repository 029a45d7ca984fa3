"""What a file's labels say about its Universum and its metric."""

from collections.abc import Collection

from outclass.data.readers.semeval import undirected
from outclass.data.records import OUTSIDE, Metric, Task
from outclass.errors import InputError, suggest

# In lower case, without spaces or punctuation.
_USUAL_UNIVERSUMS = {
    *("o", "other", "others", "none", "noneoftheabove", "na", "neutral", "unrelated"),
    *("norelation", "nointent", "oos", "outofscope", "ood", "outofdomain", "nlufallback"),
}
_METRICS: dict[Task, tuple[Metric, ...]] = {
    "ner": ("entity-f1",),
    "relation": ("micro-f1", "semeval-f1", "accuracy"),
    "aspect": ("accuracy", "micro-f1"),
    "text": ("micro-f1", "accuracy"),
}


def choose_universum(task: Task, labels: Collection[str], given: str | None) -> str:
    """The given Universum if it is a label, else the one label that has a usual name for it."""
    if task == "ner":
        if given not in (None, OUTSIDE):
            raise InputError(f"the Universum of entity tags is always {OUTSIDE}, not '{given}'.")
        return OUTSIDE
    if given is not None:
        if given not in labels:
            raise InputError(f"the Universum '{given}' is not a label. {suggest(given, labels)}")
        return given
    usual = [
        label
        for label in sorted(labels)
        if "".join(filter(str.isalnum, label.lower())) in _USUAL_UNIVERSUMS
    ]
    if len(usual) != 1:
        raise InputError(
            "which label means 'none of the others'? "
            f"Set universum to one of: {', '.join(usual or sorted(labels))}."
        )
    return usual[0]


def choose_metric(task: Task, labels: Collection[str], given: Metric | None) -> Metric:
    """The given metric if it suits the task, else the one that such labels are scored by."""
    if given is not None:
        if given not in _METRICS[task]:
            raise InputError(
                f"the metric {given} does not suit the task {task}. "
                f"Choose from: {', '.join(_METRICS[task])}."
            )
        return given
    if task == "relation" and any(undirected(label) != label for label in labels):
        return "semeval-f1"
    return _METRICS[task][0]
