"""The tables on the page. To add one, write a function that yields grids and list it here."""

from collections.abc import Callable, Iterable

from outclass.reporting.stored import Report, Study
from outclass.reporting.views.comparisons import comparison_grids
from outclass.reporting.views.confusion import confusion_grids
from outclass.reporting.views.corpora import corpus_grids, distribution_grids
from outclass.reporting.views.grid import Grid
from outclass.reporting.views.labels import class_grids, label_grids
from outclass.reporting.views.problems import failure_grids, remark_grids, skipped_grids
from outclass.reporting.views.published import published_grids
from outclass.reporting.views.robustness import example_grids, robustness_grids
from outclass.reporting.views.scores import score_grids
from outclass.reporting.views.timings import timing_grids
from outclass.reporting.views.tuning import tuning_grids
from outclass.reporting.views.unseen import unseen_grids

STUDY_VIEWS: list[Callable[[Study], Iterable[Grid]]] = [
    score_grids,
    comparison_grids,
    published_grids,
    robustness_grids,
    example_grids,
    unseen_grids,
    confusion_grids,
    class_grids,
    label_grids,
    tuning_grids,
    timing_grids,
]
CORPUS_VIEWS: list[Callable[[Report], Iterable[Grid]]] = [corpus_grids, distribution_grids]
PROBLEM_VIEWS: list[Callable[[Report], Iterable[Grid]]] = [
    failure_grids,
    skipped_grids,
    remark_grids,
]
