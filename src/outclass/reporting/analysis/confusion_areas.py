"""Counts how often none or several of a run's one-vs-all classifiers are confident."""

import pandas as pd

from outclass.reporting.schemas import COLLECTED, typed

PROBABILITIES = typed(float, "p_confusion", "p_correct_in_confusion", "p_correct_outside")
COLUMNS = COLLECTED["confusion-counts"] | PROBABILITIES
SOURCES = ["confusion-counts"]


def compute(counts: pd.DataFrame) -> pd.DataFrame:
    right = counts["none_correct"] + counts["several_correct"]
    confused = right + counts["none_incorrect"] + counts["several_incorrect"]
    clear = counts["one_correct"] + counts["one_incorrect"]
    return counts.assign(
        p_confusion=confused / (confused + clear),
        p_correct_in_confusion=right / confused,
        p_correct_outside=counts["one_correct"] / clear,
    )
