"""Reads Prodigy's tasks as plain records. A text has a task for each question about it."""

from collections import defaultdict

from outclass.formats.builder import Builder
from outclass.formats.readers.json_records import records_in
from outclass.formats.records.annotators import TaskId
from outclass.formats.records.cells import Record, Records, as_label
from outclass.formats.records.reader import RecordReader

EXPECTED = "Prodigy's JSON Lines, with spans or choices"
_REJECTED = "other"
_ONE_SPAN = (
    "answers about one span (ner.teach says nothing of the other words; complete the texts with "
    "ner.silver-to-gold)"
)
_OWN_KEYS = ("tokens", "answer", "accept", "options", "config", "id")


def read(text: str, builder: Builder) -> None:
    tasks = records_in(text, builder)
    RecordReader(builder).read(tasks if builder.options.predicting else _flattened(builder, tasks))


def _flattened(builder: Builder, tasks: Records) -> Records:
    asked = {as_label(task["label"]) for _, task in tasks if _is_binary(task)}
    about_spans = _are_about_spans(tasks)
    groups: defaultdict[object, list[tuple[int, Record]]] = defaultdict(list)
    for number, (line, task) in enumerate(tasks):
        answer, text = task.get("answer", "accept"), str(task.get("text"))
        if _is_binary(task) and answer in ("accept", "reject"):
            groups["binary", text].append((line, task))
        elif about_spans or _is_about_a_span(task):
            builder.leave_out(_ONE_SPAN, line)
        elif answer == "accept":
            key = (str(task["_input_hash"]), text) if "_input_hash" in task else number
            groups[key].append((line, task))
        else:
            builder.leave_out("examples that were rejected or ignored", line)
    answered = (group for group in groups.values() if _is_binary(group[0][1]))
    accepted = ({str(t["label"]) for _, t in g if t.get("answer") != "reject"} for g in answered)
    is_multi_label = builder.is_multi_label(any(len(labels) > 1 for labels in accepted))
    records = []
    for number, group in enumerate(groups.values()):
        line, first = group[0]
        record = {key: first[key] for key in first if key not in _OWN_KEYS and key[:1] != "_"}
        if _is_binary(first):  # Its spans only highlight what a pattern matched.
            labels = _decided(builder, group, asked, is_multi_label)
            answers: list[Record] = [] if labels is None else [{"spans": [], "label": labels}]
        else:
            spans = {"spans": _merged(builder, group)}
            answers = [spans | {"label": t["accept"]} for _, t in group if "accept" in t] or [spans]
        # Each answer gets a row, as in Label Studio, so that choices are put to the vote.
        ids = {"id": TaskId(number, first.get("id")), "annotation_id": 1}
        records += [(line, record | row | ids) for row in answers]
    return records


def _is_binary(task: Record) -> bool:
    """Tell whether it asks if the text has this one label."""
    if "accept" in task or not isinstance(task.get("label"), str | int):
        return False
    return task.get("_view_id") == "classification" or not (
        task.get("spans") or str(task.get("_view_id")).startswith(("ner", "spans"))
    )


def _is_about_a_span(task: Record) -> bool:
    """Older versions do not name the view, but a model's suggestion comes with its score."""
    match task:
        case {"_view_id": view}:
            return bool(view == "ner")
        case {"spans": [{"score": _} | {"rank": _}]} | {"spans": [_], "meta": {"score": _}}:
            return True
    return False


def _are_about_spans(tasks: Records) -> bool:
    """Lacking other signs, they are if each has one span and a text recurs with another."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for _, task in tasks:
        match task:
            case {"text": str(text), "spans": [dict(span)]} if "_view_id" not in task:
                seen[text].add(str((span.get("start"), span.get("end"))))
            case _:
                return False
    return any(len(places) > 1 for places in seen.values())


def _decided(builder: Builder, group: Records, asked: set[str], is_multi: bool) -> list[str] | None:
    """List the accepted labels. A text with none of those asked about is a negative one."""
    answers: dict[str, str] = {}
    for line, task in group:
        answer = task.get("answer", "accept")
        if answers.setdefault(as_label(task["label"]), answer) != answer:
            builder.leave_out("answers that contradict an earlier one", line)
    if accepted := [label for label, answer in answers.items() if answer == "accept"]:
        return accepted
    if is_multi and len(answers) < len(asked):
        builder.leave_out("texts that were rejected for only some labels", group[0][0])
        return None
    if is_multi:
        return []
    if len(answers) < len(asked):
        builder.note("texts that were rejected for only some labels have no label", group[0][0])
        return []
    negative = f"not {_REJECTED}" if _REJECTED in map(str.lower, answers) else _REJECTED
    builder.note(f"rejected texts were given the label '{negative}'", group[0][0])
    return [negative]


def _merged(builder: Builder, group: Records) -> object:
    """Prodigy joins the spans of all passes over a text."""
    every = [task.get("spans", []) for _, task in group]
    if len(group) == 1 or not all(isinstance(spans, list) for spans in every):
        return every[0]
    for line, _ in group[1:] if any(every) else ():
        builder.note("further answers about a text added their spans to its first one", line)
    return list({_identity(span): span for spans in every for span in spans}.values())


def _identity(span: object) -> str:
    keys = ("start", "end", "label")
    return str([span.get(key) for key in keys] if isinstance(span, dict) else span)
