"""The types of the rows that the tables' `itertuples()` give: the columns that the page reads."""

from typing import Protocol

from outclass.harness.experiment.cell import Cell


class Interval(Protocol):
    ci_low: float
    ci_high: float


class EstimateRow(Cell):
    test_set: str
    n: int
    ci_low: float
    ci_high: float


class ScoreRow(EstimateRow):
    metric: str
    planned: int


class SummaryRow(ScoreRow):
    Index: int
    mean: float
    se: float
    train_sentences: int
    dev_sentences: int


class RankedRow(SummaryRow):
    place: float
    remarks: float


class PublishedRow(SummaryRow):
    published_source: str
    published_encoder: str
    published_size: str
    published_value: float
    published_error: float


class ComparisonRow(ScoreRow):
    reference: str
    reference_variant: str
    difference: float
    p: float
    p_holm: float


class RobustnessRow(ScoreRow):
    clean: float
    perturbed: float
    drop: float
    sentences: int
    engine: str
    stand_ins: str
    reference: str
    difference: float
    p_holm: float


class RejectionRow(EstimateRow):
    mean: float
    examples: int


class DisagreementRow(Cell):
    sentence: int
    text: str


class TestSetRow(Protocol):
    test_set: str
    engine: str
    stand_ins: str
    sentences: int
    total: int
    broken: int
    changed_share: float


class ClaimRow(Interval, Protocol):
    id: str
    claim: str
    expects: str
    source: str
    recipe: str
    verdict: str
    scope: str
    setting: str
    role: str
    reading: str
    effect_size: str
    published_gain: str
    interval_covers: str
    margin: float
    p_holm: float
    ours: float
    pairs: int
    cells: int
    published: float
    published_cells: int
