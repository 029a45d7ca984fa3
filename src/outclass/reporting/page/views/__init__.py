"""The tables on the page. To add one, write a function that yields grids and list it here."""

from collections.abc import Callable, Iterable

from outclass.reporting.page.facets import Report, Study
from outclass.reporting.page.markup import Grid
from outclass.reporting.page.views.breakdowns import (
    class_grids,
    confusion_grids,
    label_grids,
    unseen_grids,
)
from outclass.reporting.page.views.corpora import corpus_grids, distribution_grids
from outclass.reporting.page.views.effort import timing_grids, tuning_grids
from outclass.reporting.page.views.mistakes import (
    confident_mistake_grids,
    entity_error_grids,
    frequent_mistake_grids,
    universum_grids,
)
from outclass.reporting.page.views.performance import comparison_grids, published_grids, score_grids
from outclass.reporting.page.views.perturbations import example_grids, robustness_grids
from outclass.reporting.page.views.problems import (
    failure_grids,
    remark_grids,
    skipped_grids,
    waiting_grids,
)

STUDY_VIEWS: list[Callable[[Study], Iterable[Grid]]] = [
    score_grids,
    universum_grids,
    comparison_grids,
    published_grids,
    robustness_grids,
    example_grids,
    unseen_grids,
    entity_error_grids,
    confident_mistake_grids,
    frequent_mistake_grids,
    confusion_grids,
    class_grids,
    label_grids,
    tuning_grids,
    timing_grids,
]
CORPUS_VIEWS: list[Callable[[Report], Iterable[Grid]]] = [corpus_grids, distribution_grids]
PROBLEM_VIEWS: list[Callable[[Report], Iterable[Grid]]] = [
    failure_grids,
    waiting_grids,
    skipped_grids,
    remark_grids,
]
