"""Says where things lie, relative to the working directory."""

from pathlib import Path

from outclass.datasets.spec import DatasetInfo
from outclass.encoders.pretrained import Pretrained
from outclass.files import digest
from outclass.harness.runs.kinds import EvaluationSet, Run

RESULTS = Path("results")
REPORTS = Path("reports")
RECORDS = RESULTS / "records"
RUNS = RESULTS / "runs"
FAILURES = RESULTS / "failures"
EXPERIMENTS = RESULTS / "experiments"
DOWNLOADS = RESULTS / "downloads"
DATASETS = RESULTS / "datasets"
TEST_SETS = RESULTS / "test-sets"
ENCODERS = RESULTS / "encoders"
VECTORS = RESULTS / "vectors"
CHECKPOINTS = RESULTS / "checkpoints"
LOCKS = RESULTS / "locks"
LOGS = RESULTS / "logs"
METRICS = RESULTS / "metrics"
QUOTES = RESULTS / "quotes"
# These hold text or are large. They are named, as a user may keep other things in `results`.
NOT_FOR_GIT = (
    *(DOWNLOADS, DATASETS, TEST_SETS, ENCODERS, VECTORS, CHECKPOINTS),
    *(LOCKS, LOGS, METRICS, QUOTES, RUNS, FAILURES, EXPERIMENTS),
)


def dataset_file(dataset: DatasetInfo, parser: str | None = None) -> Path:
    return DATASETS / ".".join(filter(None, (dataset.digest, parser, "json")))


def further_set_file(data: str, evaluation: EvaluationSet, parser: str | None = None) -> Path:
    """Name the file of a test set that is no split of the dataset, whose digest is `data`."""
    return TEST_SETS / ".".join(filter(None, (evaluation.key_on(data), parser, "json")))


def encoder_file(encoder: Pretrained) -> Path:
    return ENCODERS / f"{digest(encoder.identity)}.json"


def checkpoint_file(run: Run) -> Path:
    return CHECKPOINTS / f"{run.key}.pt"


def failure_file(run: Run) -> Path:
    return FAILURES / f"{run.key}.json"
