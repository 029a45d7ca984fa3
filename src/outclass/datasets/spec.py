"""A dataset as an experiment names it: a corpus of the catalogue, or the user's own files."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, PositiveInt, model_validator

from outclass.datasets import download
from outclass.datasets.catalogue import PACKAGE_DATA, Corpus, find_corpus
from outclass.datasets.conllu import Treebank
from outclass.datasets.conventions import choose_metric, choose_universum
from outclass.datasets.copies import copy_groups
from outclass.datasets.corenlp import with_released_parses
from outclass.datasets.dataset import Dataset
from outclass.datasets.published import read_published
from outclass.datasets.sampling import fixed_sample
from outclass.datasets.splits import SPLITS, Splits, read_splits
from outclass.datasets.storage import encode_sentences
from outclass.files import digest
from outclass.formats import Reading, ReadOptions, read_file
from outclass.formats.overrides import Overrides
from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.segments import segment
from outclass.runtime.sentences import NO_UNIVERSUM, AspectLayer, Metric, Sentence, labels_in
from outclass.runtime.tasks import Task
from outclass.runtime.words import Cut
from outclass.settings import LocalPath, listed

# A public corpus is known by its checksums, so raise this when the same bytes are read differently.
READER_VERSION = 1
GUESSED = "guessed from its name"


class DatasetOptions(Overrides):
    """What an experiment file says under `datasets.NAME`."""

    corpus: str | None = None
    accept_terms: bool = False
    train: LocalPath | list[LocalPath] | None = None
    dev: LocalPath | None = None
    test: LocalPath | None = None
    universum: str | None = None
    metric: Metric | None = None
    parses: Annotated[list[LocalPath], BeforeValidator(listed)] = []
    subset: dict[Literal["train", "dev", "test"], PositiveInt] = {}

    @property
    def files(self) -> dict[str, Path]:
        """The user's own files by split; empty for a corpus of the catalogue."""
        return {
            f"{split} {number}" if number > 1 else split: path
            for split in SPLITS
            for number, path in enumerate(listed(getattr(self, split) or []), start=1)
        }

    @property
    def reading(self) -> ReadOptions:
        """A label that is named as the Universum is a class, whatever else it could mean."""
        return replace(super().reading, keep=(*self.keep, *filter(None, [self.universum])))

    @model_validator(mode="after")
    def _require_one_source(self) -> Self:
        if self.files and self.corpus is not None:
            raise ValueError("set either 'corpus' or your own files, not both.")
        if self.subset and not self.files:
            raise ValueError(
                "'subset' is for your own files; use a study's 'sizes' and 'test_size'."
            )
        for key in Overrides.model_fields:
            if key not in ("format", "task", "aspects") and getattr(self, key) and not self.files:
                raise ValueError(f"'{key}' is for your own files. Set 'train', or remove it.")
        if self.files and not self.train:
            raise ValueError("your own data needs a 'train' file.")
        return self


@dataclass(frozen=True)
class DatasetInfo:
    """What planning and reporting need to know of a dataset."""

    name: str
    task: Task
    metric: Metric
    universum: str
    digest: str  # of the content and how it is scored; never of a path or the name
    sentences: dict[str, int]  # by split, after any hold-out
    aspects: AspectLayer | None
    terms: str
    credit: str
    quotable: bool  # whether a report may show its text
    demonstration: bool
    targets: int  # how many labels are not the Universum
    parsed: bool  # whether it comes with dependency parses
    own: bool  # whether it is the user's files, and not a corpus of the catalogue
    distinct: int  # how many training sentences remain without copies
    warnings: tuple[str, ...]  # about the user's files
    lacks_universum: bool = False  # whether it has one, but not a single example of it
    samples: int = 1  # how many training samples were published
    summary: str = ""  # what was read of the user's files, in one line that has none of their text
    copies: str | None = None  # a digest of the groups of copies in the user's training sentences
    only_exact_copies: bool = True  # whether all of those are the same word for word

    def partitions(self, asked: list[int]) -> list[int]:
        """Several published samples are the partitions; a single one serves any number."""
        return [number for number in asked if number < self.samples] if self.samples > 1 else asked

    def filled(self, folds: int) -> int:
        """How many of the folds have a sentence to test on. Copies share a fold."""
        return min(folds, self.distinct)

    def copies_behind(self, folds: int | None, holds_out: bool = False) -> str | None:
        """What a run's key says of the copies: nothing, unless they decide how it parts the data.

        The keys of runs with folds already stand for exact copies in one fold.
        """
        return self.copies if holds_out or (folds and not self.only_exact_copies) else None


def describe_dataset(name: str, options: DatasetOptions) -> DatasetInfo:
    """Never downloads: a public corpus is described from its pins."""
    corpus = _corpus(name, options)
    if corpus and not corpus.demonstration:
        task, aspects, sentences = corpus.task, corpus.aspects, dict(corpus.sentences)
        with _about(name):
            metric = choose_metric(task, (), options.metric or corpus.metric)
        universum = options.universum or corpus.universum
        checksums = {split: file.sha256 for split, file in corpus.files.items()}
        content: object = [checksums, sentences, aspects, READER_VERSION]
        if corpus.parent:
            inherited = [file.sha256 for file in find_corpus(corpus.parent).files.values()]
            content = [content, inherited, corpus.escapes]
        if options.parses:
            content = [content, [digest(read_text(path)) for path in options.parses]]
        targets, parsed = corpus.targets, corpus.parsed or bool(options.parses)
        lacks_universum = False
        distinct, warnings = sentences["train"], tuple[str, ...]()
        summary, copies, only_exact = "", None, True
    else:
        splits = _read(corpus, options, _local_files(corpus, options))
        task, aspects = splits.task, splits.aspects
        sentences = {split: len(each) for split, each in splits.sentences.items()}
        metric, universum = _scoring(name, corpus, options, splits)
        lacks_universum = not task.finds and universum not in {NO_UNIVERSUM, *splits.labels}
        distinct = len(groups := copy_groups(train := splits.sentences["train"]))
        copies = digest(groups) if not corpus and distinct < len(train) else None
        only_exact = distinct == len({(sentence.words, sentence.second) for sentence in train})
        warnings = () if corpus else splits.warnings
        summary = "" if corpus else splits.summary + _universum_clause(task, universum, options)
        targets = len(splits.labels - {universum})
        parsed = all(one.parse for each in splits.sentences.values() for one in each)
        content = [
            hashlib.sha256(encode_sentences(each)).hexdigest() for each in splits.sentences.values()
        ]
    return DatasetInfo(
        name=name,
        task=task,
        metric=metric,
        universum=universum,
        digest=digest([content, task.name, metric, universum]),
        sentences=sentences,
        aspects=aspects,
        terms=corpus.terms if corpus else "Your own files.",
        credit=corpus.credit if corpus else "",
        quotable=not (corpus and corpus.restricted),
        demonstration=bool(corpus and corpus.demonstration),
        targets=targets,
        parsed=parsed,
        own=corpus is None,
        distinct=distinct,
        warnings=warnings,
        lacks_universum=lacks_universum,
        samples=corpus.samples if corpus else 1,
        summary=summary,
        copies=copies,
        only_exact_copies=only_exact,
    )


def _universum_clause(task: Task, universum: str, options: DatasetOptions) -> str:
    if task.finds:
        return ""
    if universum == NO_UNIVERSUM:
        return "; Universum: none, so no text is rejected"
    return f"; Universum: {universum}" + ("" if options.universum else f", {GUESSED}")


def is_local(name: str, options: DatasetOptions, downloads: Path) -> bool:
    """Whether the dataset can be loaded without the network."""
    corpus = _corpus(name, options)
    return corpus is None or corpus.demonstration or download.is_present(corpus, downloads)


def load_dataset(
    name: str, options: DatasetOptions, downloads: Path, train_only: bool = False
) -> Dataset:
    """Read the dataset, first fetching into `downloads` any public file that is missing.

    `train_only` allows a public corpus's other splits to be left empty, to save reading them.
    """
    corpus = _corpus(name, options)
    if corpus and corpus.parsed:
        parent = find_corpus(corpus.parent)
        plain = _read(parent, DatasetOptions(), download.fetch(parent, downloads))
        splits = _adjusted(with_released_parses(plain, download.fetch(corpus, downloads)), options)
    elif corpus and corpus.parent:
        splits = _adjusted(read_published(corpus, downloads), options)
    elif corpus and not corpus.demonstration:
        paths = download.fetch(corpus, downloads)
        if train_only and "dev" in paths:  # or else the dev split comes out of the training file
            paths = {"train": paths["train"]}
        splits = _read(corpus, options, paths)
    else:
        splits = _read(corpus, options, _local_files(corpus, options))
    metric, universum = _scoring(name, corpus, options, splits)
    return Dataset(
        name,
        splits.task,
        metric,
        universum,
        splits.sentences,
        splits.warnings,
        splits.samples,
        splits.parent_train,
    )


def read_test_set(
    dataset: DatasetInfo, path: Path, options: Overrides | None = None, cut: Cut = segment
) -> tuple[Sentence, ...]:
    return read_test_file(dataset, path, options, cut).sentences


def read_test_file(
    dataset: DatasetInfo, path: Path, options: Overrides | None = None, cut: Cut = segment
) -> Reading:
    """A further file to score a dataset's models on, read with the overrides of its own files."""
    alike = options.reading if options and dataset.own else ReadOptions()
    reading = read_file(path, replace(alike, task=dataset.task, aspects=dataset.aspects, cut=cut))
    if reading.task != dataset.task:
        raise InputError(f"this file's task is {reading.task}, not {dataset.task}.", path)
    if not reading.task.finds and not dataset.aspects:
        for sentence, line in zip(reading.sentences, reading.lines, strict=True):
            if not sentence.annotations:
                raise InputError("this example has no label to score. Add one.", path, line)
    return reading


def _corpus(name: str, options: DatasetOptions) -> Corpus | None:
    if options.files:
        return None
    corpus = find_corpus(options.corpus or name)
    if corpus.restricted and not options.accept_terms:
        raise InputError(
            f"the corpus {corpus.name} has restricted terms.\n"
            f"  Terms: {corpus.terms}\n  Credit: {corpus.credit}\n"
            f"If you may use it, add 'accept_terms: true' under datasets.{name}."
        )
    has_both_layers = corpus.demonstration and corpus.aspects
    for key in ("task", "format") if has_both_layers else ("task", "format", "aspects"):
        if (given := getattr(options, key)) not in (None, str(getattr(corpus, key))):
            raise InputError(
                f"dataset {name}: '{key}: {given}' does not fit the corpus {corpus.name}. "
                "Remove it."
            )
    return corpus


def _local_files(corpus: Corpus | None, options: DatasetOptions) -> Mapping[str, Path]:
    if corpus is None:
        return options.files
    return {split: PACKAGE_DATA / file.path for split, file in corpus.files.items()}


def _read(corpus: Corpus | None, options: DatasetOptions, paths: Mapping[str, Path]) -> Splits:
    if corpus is None:
        splits = read_splits(paths, options.reading, universum=options.universum)
    else:
        reading = ReadOptions(corpus.format, options.aspects or corpus.aspects)
        splits = read_splits(paths, reading, corpus.sentences["dev"], corpus.universum)
    return _adjusted(splits, options)


def _adjusted(splits: Splits, options: DatasetOptions) -> Splits:
    """With the subsets and the parses that the options ask for."""
    sizes = {str(split): size for split, size in options.subset.items()}
    kept = {name: tuple(fixed_sample(s, sizes.get(name))) for name, s in splits.sentences.items()}
    if options.parses:
        if not splits.task.marks_spans:
            raise InputError(f"the task {splits.task} uses no parses. Remove 'parses'.")
        attach = Treebank(options.parses).attach
        kept = {name: tuple(map(attach, sentences)) for name, sentences in kept.items()}
    return replace(splits, sentences=kept)


def _scoring(
    name: str, corpus: Corpus | None, options: DatasetOptions, splits: Splits
) -> tuple[Metric, str]:
    metric = options.metric or (corpus.metric if corpus else None)
    universum = options.universum or (corpus.universum if corpus else None)
    labels = splits.labels
    with _about(name):
        if options.task not in (None, splits.task.name):
            raise InputError(f"the files hold the task {splits.task}, not {options.task}.")
        universum = choose_universum(splits.task, labels, universum)
        trained = labels_in(splits.sentences["train"])
        if not splits.task.finds and len(trained | {universum} - {NO_UNIVERSUM}) < 2:
            raise InputError(
                f"every training example has the label {min(trained)}, so there is nothing to "
                "tell apart. Add examples of another label"
                + "." * (universum in trained)
                + " or, to detect this one, add --universum other." * (universum not in trained)
            )
        return choose_metric(splits.task, labels, metric, universum), universum


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"dataset {name}: {error}") from None
