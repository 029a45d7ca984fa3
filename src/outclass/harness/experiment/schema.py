"""Defines the keys of an experiment file, which docs/experiments.md describes."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from outclass.datasets.spec import DatasetOptions
from outclass.encoders.pretrained import DEFAULT_ENCODER
from outclass.harness.experiment.appearance import Appearance, ReportSettings
from outclass.harness.experiment.cell import CLEAN
from outclass.harness.experiment.claims import PAPERS, Side
from outclass.harness.experiment.sweeps import (
    Choice,
    Members,
    Name,
    Repeats,
    Several,
    Size,
    Tuning,
    read_choices,
)
from outclass.harness.robustness.choice import Robustness
from outclass.methods.registry import baseline_spec, head_spec, load_plugin
from outclass.methods.training import RecipeName, Training
from outclass.runtime.errors import suggest
from outclass.runtime.sentences import DecoderName
from outclass.settings import LocalFile, LocalPath, Settings, as_list, located


def _folder_or_name(encoder: str, info: ValidationInfo) -> str:
    path = located(Path(encoder), info)
    if path.is_dir():
        return str(path.resolve())
    if encoder.startswith((".", "/", "~")):
        raise ValueError(f"there is no folder {path}.")
    return encoder


def _paper_or_file(name: Any, info: ValidationInfo) -> str | Path:
    if name in PAPERS:
        return str(name)
    if not isinstance(name, str):
        raise ValueError("name a paper or a file of claims here, as in 'claims: my-claims.yaml'.")
    if not (path := located(Path(name), info)).is_file():
        raise ValueError(
            f"'{name}' is not a paper, and there is no file {path}. Name {' or '.join(PAPERS)}, "
            "or a file of claims by its path from the experiment file."
        )
    return path


def _engine_alone(entry: Any) -> Any:
    """A bare `robustness:` asks for the defaults."""
    return {"engine": entry} if isinstance(entry, str) else entry or {}


def _loaded(plugin: Path) -> Path:
    load_plugin(plugin)
    return plugin


def _not_a_split(name: str) -> str:
    if name in CLEAN:
        raise ValueError(f"'{name}' names a split. Call this test set something else.")
    return name


ClaimSource = Annotated[str | Path, PlainValidator(_paper_or_file)]
Encoder = Annotated[str, Field(min_length=1), AfterValidator(_folder_or_name)]


class DatasetEntry(DatasetOptions):
    encoder: Encoder | None = None
    test_sets: dict[Annotated[Name, AfterValidator(_not_a_split)], LocalFile] = {}
    optional: bool = False  # if its files are absent, leave it out and say so

    @model_validator(mode="after")
    def _allow_subset_only_for_own_files(self) -> Self:
        if self.subset and not self.files:
            raise ValueError(
                "'subset' is for your own files; use a study's 'sizes' and 'test_size'."
            )
        return self


class Comparison(Settings):
    candidate: Side
    reference: Side

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, entry: Any) -> Any:
        is_pair = isinstance(entry, list) and len(entry) == 2
        return {"candidate": entry[0], "reference": entry[1]} if is_pair else entry


class External(Settings):
    """Names another tool's predictions: a folder with a file for each sample, or some files."""

    name: Name
    dataset: str | None = None  # For listed files, the default is the study's first.
    size: Size | None = None  # For listed files, the default is the study's last.
    predictions: Annotated[list[LocalPath], Field(min_length=1), BeforeValidator(as_list)]

    @property
    def folder(self) -> Path | None:
        """Give the folder of predictions, which need not be there when the samples are written."""
        first, *others = self.predictions
        is_folder = first.is_dir() or not (first.exists() or first.suffix)
        return first if is_folder and not others else None


class Study(Settings):
    description: Annotated[str, BeforeValidator(lambda text: text or "")] = ""
    datasets: Several[str]
    baselines: Annotated[list[Choice], PlainValidator(partial(read_choices, baseline_spec))]
    heads: Annotated[list[Choice], PlainValidator(partial(read_choices, head_spec))]
    reference: str | None = None
    compare: list[Comparison] = []
    recipe: Several[RecipeName] = ["tuned"]
    sizes: Several[Size] = ["all"]
    shots: Several[PositiveInt] | None = None  # examples of each label, in place of `sizes`
    partitions: Repeats = [0, 1, 2, 3, 4]
    seeds: Repeats = [0]
    folds: Annotated[int, Field(ge=2, le=100)] = 5  # for a dataset without a test split
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    tuning: Tuning | None = None
    external: list[External] = []
    entity_share: Several[Annotated[float, Field(gt=0, lt=1)] | None] = [None]
    ensemble: Members = 1
    robustness: Annotated[Robustness | None, BeforeValidator(_engine_alone)] = None
    unlabelled: PositiveInt | None = None  # for heads that self-train
    hide: Several[str] | None = None
    training: Training = Training()
    encoder: Several[Encoder] | None = None
    decoder: Several[DecoderName] = ["greedy"]
    evaluate_on: Literal["test", "dev"] = "test"
    test_size: PositiveInt | None = None
    keep_weights: bool = False
    claims: Several[ClaimSource] | None = None  # the papers and files whose claims these runs test

    @property
    def reference_head(self) -> str:
        names = [head.name for head in self.heads]
        return self.reference or ("softmax" if "softmax" in names else names[0])

    def size_name(self, size: int | str) -> str:
        return f"{size}-shot" if self.shots else str(size)

    @model_validator(mode="after")
    def _draw_samples_one_way(self) -> Self:
        for key in {"sizes", "entity_share"} & self.model_fields_set if self.shots else ():
            raise ValueError(
                f"'shots' and '{key}' draw samples in different ways. Keep one of them."
            )
        return self

    @model_validator(mode="after")
    def _name_only_what_runs(self) -> Self:
        offered: dict[str, set[str]] = {
            "head": {head.name for head in self.heads},
            "baseline": {baseline.name for baseline in self.baselines},
            "recipe": {name for head in self.heads for name in head.recipe or self.recipe},
            "decoder": set(self.decoder),
        }
        if self.tuning and self.evaluate_on == "dev":
            raise ValueError("tuning chooses on dev data, so it cannot also be scored there.")
        for tool in self.external:
            if tool.name in offered["head"]:
                raise ValueError(f"'{tool.name}' is a head. Call the other tool something else.")
            if tool.size and tool.size not in (self.shots or self.sizes):
                raise ValueError(f"{tool.name} has size {tool.size}, so the study needs it too.")
            if tool.dataset and tool.dataset not in self.datasets:
                advice = suggest(tool.dataset, self.datasets)
                raise ValueError(f"the study has no dataset '{tool.dataset}'. {advice}")
        for name in self.tuning.spaces if self.tuning else ():
            if name not in (heads := offered["head"]):
                raise ValueError(f"the study has no head '{name}'. {suggest(name, heads)}")
        offered["head"] |= {tool.name for tool in self.external}
        sides = [side for pair in self.compare for side in (pair.candidate, pair.reference)]
        sides += [Side(baseline=name) for head in self.heads for name in head.baselines or ()]
        for side in (Side(head=self.reference), *sides):
            for axis, names in offered.items():
                if (name := getattr(side, axis)) and name not in names:
                    raise ValueError(f"the study has no {axis} '{name}'. {suggest(name, names)}")
        return self


class Experiment(Settings):
    name: Name
    # The plug-ins load before the studies, which may name what they add.
    plugins: Annotated[
        list[Annotated[LocalFile, AfterValidator(_loaded)]], BeforeValidator(as_list)
    ] = []
    encoder: Several[Encoder] = [DEFAULT_ENCODER]
    datasets: dict[Name, Annotated[DatasetEntry, BeforeValidator(lambda entry: entry or {})]]
    studies: Annotated[dict[Name, Study], Field(min_length=1)]
    training: Training = Training()
    test_size: PositiveInt | None = None
    test: Literal["t", "sign-flip", "bootstrap"] = "t"
    threads: Annotated[int, Field(ge=1, le=256)] = 1
    quotes: bool | None = None  # whether the report may show sentences; by default, the samples'
    report: ReportSettings = Appearance()

    @model_validator(mode="after")
    def _settle_only_on_earlier_dev_scores(self) -> Self:
        on_dev: list[str] = []
        for name, study in self.studies.items():
            for source in (source for head in study.heads for source in head.sources):
                if source not in on_dev:
                    raise ValueError(
                        f"{name} takes settings from '{source}', which must be an earlier study "
                        f"with 'evaluate_on: dev'. {suggest(source, on_dev)}"
                    )
            on_dev += [name] * (study.evaluate_on == "dev")
        return self
