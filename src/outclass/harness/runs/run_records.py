"""A run record has all that the analysis needs of one run on one test set, under one decoder."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from outclass.harness.runs.kinds import EvaluationSet, Run
from outclass.harness.runs.records import Record, Records, now
from outclass.metrics.jackknife import PartCounts
from outclass.metrics.official import main_metric
from outclass.runtime.sentences import DecoderName

_IN_STORE = ("points", "picture")  # They show single candidates, and are large.
_LEFT_OUT = ("overall", "per_label", "decoders", *_IN_STORE)  # Scores follow from the counts.
_COPIED = (
    *("versions", "device", "encoder", "train_sentences", "dev_sentences", "train_seconds"),
    *("entity_share_reached", "tuning"),
)


class Failure(NamedTuple):
    """Says why a run has no results."""

    status: Literal["failed", "diverged", "missing"]
    note: str


@dataclass(frozen=True)
class RunRecord:
    """Reads the counts, measures and provenance of one record."""

    content: Record

    @property
    def provenance(self) -> dict[str, Any]:
        """Give the versions, times and sentences used. Another tool's predictions have none."""
        return self.content["provenance"]

    @cached_property
    def counts(self) -> PartCounts:
        return PartCounts.from_json(self.content["measures"]["counts"])

    @property
    def score(self) -> float:
        """Give the task's official score, by which methods are compared."""
        return self.counts.overall()[main_metric(self.counts.metric)]

    @cached_property
    def measures(self) -> dict[str, Any]:
        scores = {"overall": self.counts.overall(), "per_label": self.counts.per_label()}
        return self.content["measures"] | scores


class RunRecords:
    """Holds one run's records. Where two answer the same question, the earlier outcome counts."""

    def __init__(self, records: Records, run: Run):
        self.records, self.run = records, run
        made, failures = records.find("runs", run.key), records.find("failures", run.key)
        recorded = (Failure(record["status"], record["note"]) for record in failures)
        self.failure = min(recorded, default=Failure("missing", "not made yet"))  # "diverged" wins.
        # Training again until a run happens to converge would flatter its method.
        times = [record["made"] for record in failures if record["status"] == "diverged"]
        self.diverged = bool(times) and all(min(times) <= record["made"] for record in made)
        self._answers: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for record in () if self.diverged else made:
            self._answers[record["test_set"], record["decoder"]].append(record)

    def get(self, evaluation: EvaluationSet, decoder: DecoderName = "greedy") -> RunRecord | None:
        found = min(
            self._answers[evaluation.key, decoder],
            key=lambda record: (record["made"], -record["measures"]["version"]),
            default=None,
        )
        return RunRecord(found) if found else None

    def version(self, evaluation: EvaluationSet, decoders: Iterable[DecoderName]) -> int:
        """Give the version of the measures that all these decoders have reached, or 0 for none."""
        answers = (self._answers[evaluation.key, decoder] for decoder in decoders)
        return min(max((r["measures"]["version"] for r in found), default=0) for found in answers)

    def add(
        self,
        evaluation: EvaluationSet,
        decoder: DecoderName,
        measured: dict[str, Any],
        provenance: dict[str, Any],
    ) -> None:
        """Record what the store keeps of the run, unless these measures are recorded already."""
        if self.version(evaluation, [decoder]) >= measured["version"]:
            return
        copied = {name: provenance[name] for name in _COPIED if name in provenance}
        if copied:
            copied["predict_seconds"] = provenance["predict_seconds"][evaluation.key]
        content = {
            "run": self.run.key,
            "test_set": evaluation.key,
            "decoder": decoder,
            "made": provenance.get("finished", ""),
            "precision": precision_used(self.run, provenance),
            "settings": self.run.spec.content,
            "provenance": copied,
            # A derived run's provenance is its first member's, but it has no epochs of its own.
            "epochs": [] if self.run.members else _rounded(provenance.get("history", ())),
            "in_store": [name for name in _IN_STORE if name in measured],
            "measures": {name: value for name, value in measured.items() if name not in _LEFT_OUT},
        }
        title = f"{self.run.name}-{evaluation.name}-{decoder}"
        self.records.add("runs", title, self.run.key, content)

    def add_failure(self, failure: Failure) -> None:
        # Other failures may recur, and without a time they need no second record.
        made = {"made": now()} if failure.status == "diverged" else {}
        content = {"run": self.run.key} | failure._asdict() | made
        content["settings"] = self.run.spec.content
        self.records.add("failures", self.run.name, self.run.key, content)


def precision_used(run: Run, provenance: dict[str, Any]) -> str:
    """Name the precision that was really used, as hardware without bfloat16 takes float32."""
    if "precision" in provenance or not provenance.get("device"):
        return provenance.get("precision", "")
    # A frozen encoder's vectors are computed in float32 everywhere.
    is_half = provenance["device"].endswith("(bfloat16)") and not run.spec.setup.training.freeze
    return "bfloat16" if is_half else "float32"


def _rounded(history: Iterable[list[Any]]) -> list[list[Any]]:
    return [
        [float(f"{value:.4g}") if isinstance(value, float) else value for value in epoch]
        for epoch in history
    ]
