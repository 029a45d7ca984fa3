"""Prodigy's tasks as plain records. A text has a task for each time that it was asked about."""

from collections import defaultdict

from outclass.formats.builder import Builder
from outclass.formats.json_layouts import Record, Records
from outclass.formats.json_records import label_in

_REJECTED = "other"
_ONE_SPAN = (
    "answers about one span (ner.teach) were left out, since the text may have more entities; "
    "complete them with ner.silver-to-gold"
)


def plain_records(builder: Builder, tasks: Records) -> Records:
    asked = {
        label_in(task["label"], builder.path, line) for line, task in tasks if _is_binary(task)
    }
    about_spans = _are_about_spans(tasks)
    groups: defaultdict[object, list[tuple[int, Record]]] = defaultdict(list)
    for number, (line, task) in enumerate(tasks):
        answer, text = task.get("answer", "accept"), str(task.get("text"))
        if _is_binary(task) and answer in ("accept", "reject"):
            groups["binary", text].append((line, task))
        elif about_spans or _is_about_a_span(task):
            builder.note(_ONE_SPAN, line)
        elif answer == "accept":
            groups[(str(task["_input_hash"]), text) if "_input_hash" in task else number].append(
                (line, task)
            )
        else:
            builder.leave_out("examples that were rejected or ignored", line)
    records = []
    for group in groups.values():
        line, first = group[0]
        record = {key: value for key, value in first.items() if key != "tokens"}
        if _is_binary(first):  # its spans only highlight what a pattern matched
            record |= {"spans": [], "label": _decided(builder, group, asked)}
        else:
            record |= _merged(builder, group)
        records.append((line, record))
    return records


def _is_binary(task: Record) -> bool:
    """Whether it asks if the text has this one label."""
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
    """Without any such sign: every task has one span, and a text comes again with another."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for _, task in tasks:
        match task:
            case {"text": str(text), "spans": [dict(span)]} if "_view_id" not in task:
                seen[text].add(str((span.get("start"), span.get("end"))))
            case _:
                return False
    return any(len(places) > 1 for places in seen.values())


def _decided(builder: Builder, group: Records, asked: set[str]) -> list[str]:
    """The accepted labels. A text that has none of those asked about is of the negative class."""
    answers: dict[str, str] = {}
    for line, task in group:
        answer = task.get("answer", "accept")
        if answers.setdefault(label_in(task["label"], builder.path, line), answer) != answer:
            builder.leave_out("answers that contradict an earlier one", line)
    if accepted := [label for label, answer in answers.items() if answer == "accept"]:
        return accepted
    if len(answers) < len(asked):
        builder.note("texts that were rejected for only some labels have no label", group[0][0])
        return []
    negative = f"not {_REJECTED}" if _REJECTED in map(str.lower, answers) else _REJECTED
    builder.note(f"rejected texts were given the label '{negative}'", group[0][0])
    return [negative]


def _merged(builder: Builder, group: Records) -> Record:
    """Prodigy joins the spans of all passes over a text. Of choices, the first task's count."""
    (_, first), *others = group
    merged = {"label": first["accept"]} if "accept" in first else {}
    for line, _ in others:
        builder.note("further answers about a text added their spans to its first one", line)
    every = [task.get("spans", []) for _, task in group]
    if not others or not all(isinstance(spans, list) for spans in every):
        return merged | {"spans": every[0]}
    distinct = {_identity(span): span for spans in every for span in spans}
    return merged | {"spans": list(distinct.values())}


def _identity(span: object) -> str:
    return str(
        [span.get(key) for key in ("start", "end", "label")] if isinstance(span, dict) else span
    )
