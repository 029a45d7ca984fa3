"""Writes numbers, lists and names, in the same way in sentences, tables and figures."""

import math
from collections.abc import Collection, Sequence
from typing import Any

Row = Any  # `itertuples()` gives these, with an attribute for each of the table's columns.

SHOTS = "-shot"  # A size that ends in this counts the examples of each label.
ABSENT = "–"
UNIVERSUM = "the class of everything that has none of the labels of interest"
DEMONSTRATION = "demonstration corpus, not evidence"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def between(counts: Collection[int], noun: str) -> str:
    """This gives "5 runs" or, where the counts differ, "3 to 5 runs"."""
    fewest, most = min(counts), max(counts)
    return ("" if fewest == most else f"{fewest:,} to ") + counted(most, noun)


def completed(row: Row, noun: str) -> str:
    """This gives "5 runs" or, when some did not finish, "8 of 10 runs"."""
    planned = counted(row.planned, noun)
    return planned if row.n == row.planned else f"{row.n} of {planned}"


def listed(names: Sequence[str], most: int = 8) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def joined(*parts: str | None, by: str = ", ") -> str:
    return by.join(filter(None, parts))


def factored(lists: Sequence[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Give the facts that all of the lists have, and what is left of each."""
    common = [fact for fact in lists[0] if all(fact in facts for facts in lists)]
    return common, [[fact for fact in facts if fact not in common] for facts in lists]


def remarked(label: str, remark: str) -> str:
    """A label such as "(no label)" gives its brackets up to the remark."""
    return f"{label[1:-1] if label[:1] + label[-1:] == '()' else label} ({remark})"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def number(value: float, form: str) -> str:
    return ABSENT if math.isnan(value) else format(value, form)


def points(score: float, signed: bool = False) -> str:
    rounded = round(100 * score, 1) or 0.0  # This avoids "−0.0".
    return number(rounded, "+.1f" if signed and rounded else ".1f").replace("-", "−")


def interval(row: Row, signed: bool = False) -> str:
    if math.isnan(row.ci_low):
        return ""
    return f"{points(row.ci_low, signed)} to {points(row.ci_high, signed)}"


def named_interval(row: Row, signed: bool = False) -> str:
    return f"95% interval {interval(row, signed)}" if interval(row) else ""


def paired_difference(value: float, row: Row, pairs: int) -> str:
    facts = joined(named_interval(row, signed=True), f"{counted(pairs, 'pair')} of runs")
    return f"{points(value, signed=True)} points ({facts})"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, ".3f")


def corrected_p(p: float) -> str:
    return f"corrected p {'' if p < 0.001 else '= '}{p_value(p)}"


def left_out(shown: int, total: int, things: str, table: str) -> str:
    """A figure that has no room for everything says so in its caption."""
    if shown >= total:
        return ""
    return f" Only {shown} of the {total:,} {things} are drawn; {table} has them all."


def size_unit(size: str) -> str:
    return "training examples of each label" if size.endswith(SHOTS) else "training sentences"


def training_size(size: str) -> str:
    count, unit = size.removesuffix(SHOTS), size_unit(size)
    return f"{count} {unit.replace('es', 'e', 1) if count == '1' else unit}"


def metric_name(metric: str) -> str:
    return {"f1": "F1", "auc": "AUC"}.get(metric, metric)


def metric_title(metric: str) -> str:
    return capitalised(metric_name(metric))


def short_name(encoder: str) -> str:
    return encoder.rpartition("/")[2]
