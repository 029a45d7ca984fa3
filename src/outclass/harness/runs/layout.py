"""Where things lie, relative to the working directory."""

from pathlib import Path

from outclass.datasets.spec import DatasetInfo
from outclass.encoders.pretrained import Pretrained
from outclass.files import digest
from outclass.harness.runs.kinds import EvaluationSet

RESULTS = Path("results")
REPORTS = Path("reports")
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
    *(path.name for path in (DOWNLOADS, DATASETS, TEST_SETS, ENCODERS, VECTORS, CHECKPOINTS)),
    *(LOCKS.name, LOGS.name, METRICS.name, QUOTES.name, "runs", "failures", "experiments"),
)


def dataset_file(dataset: DatasetInfo, parser: str | None = None) -> Path:
    return DATASETS / ".".join(filter(None, (dataset.digest, parser, "json")))


def further_set_file(data: str, evaluation: EvaluationSet, parser: str | None = None) -> Path:
    """For a set that is no split of the dataset with the digest `data`."""
    return TEST_SETS / ".".join(filter(None, (digest([data, evaluation.key]), parser, "json")))


def encoder_file(encoder: Pretrained) -> Path:
    return ENCODERS / f"{digest(encoder.identity)}.json"


def work_folder(experiment: str) -> Path:
    return RESULTS / "experiments" / experiment
