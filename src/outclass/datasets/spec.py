"""Loads and describes a dataset: a corpus of the catalogue, or the user's own files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from outclass.advice import option
from outclass.datasets import download
from outclass.datasets.catalogue import PACKAGE_DATA, Corpus, find_corpus
from outclass.datasets.conllu import Treebank
from outclass.datasets.conventions import choose_metric, without_universum
from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.options import DatasetOptions, FileOptions
from outclass.datasets.published import with_released_parses, with_samples
from outclass.datasets.splits import read_splits
from outclass.datasets.storage import encode_sentences
from outclass.files import digest
from outclass.formats import Reading, ReadOptions, Source, read_file
from outclass.formats.overrides import Overrides
from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.segments import segment
from outclass.runtime.sentences import NO_UNIVERSUM, AspectLayer, Metric, labels_in
from outclass.runtime.tasks import Task
from outclass.runtime.words import Tokenize

# A public corpus is known by its checksums, so raise this when the same bytes are read differently.
READER_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class DatasetInfo:
    """Describes a dataset without holding its sentences."""

    name: str
    task: Task
    metric: Metric
    universum: str
    digest: str  # It covers the content and how it is scored, and never a path or the name.
    sentences: dict[str, int]  # These are counted by split, after any hold-out.
    aspects: AspectLayer | None
    targets: int  # So many labels are not the Universum.
    parsed: bool  # It comes with dependency parses.
    distinct: int  # So many training sentences remain without copies.
    lacks_universum: bool = False  # It has a Universum, but not a single example of it.
    # Only a corpus of the catalogue sets these.
    own: bool = True
    terms: str = "Your own files."
    credit: str = ""
    quotable: bool = True  # A report may show its text.
    demonstration: bool = False
    samples: int = 1  # So many training samples were published.
    # Only the user's own files set these.
    warnings: tuple[str, ...] = ()
    summary: str = ""  # It says what was read, in one line that has none of the text.
    copies: str | None = None  # This is a digest of the groups of copies among training sentences.
    only_exact_copies: bool = True  # All of those are the same word for word.

    def filled(self, folds: int) -> int:
        """Count the folds that have a sentence to test on. Copies share a fold."""
        return min(folds, self.distinct)


def describe_dataset(name: str, options: DatasetOptions) -> DatasetInfo:
    """Describe a dataset. This never downloads, as a public corpus is described from its pins."""
    if options.files:
        return read_own(name, options.files, options)[1]
    corpus = _corpus(name, options)
    if corpus.demonstration:
        dataset = load_dataset(name, options, PACKAGE_DATA)
        info = _describe(dataset, len(copy_groups(dataset.splits["train"])))
    else:
        info = _describe_pins(name, corpus, options)
    return replace(
        info,
        own=False,
        terms=corpus.terms,
        credit=corpus.credit,
        quotable=not corpus.restricted,
        demonstration=corpus.demonstration,
        samples=corpus.samples,
    )


def read_own(
    name: str, sources: Mapping[str, Source], options: FileOptions, dev_size: int | None = None
) -> tuple[Dataset, DatasetInfo]:
    """Read and describe the user's own data, which `sources` gives by split."""
    dataset = _with_parses(read_splits(name, sources, options, dev_size), options)
    groups = copy_groups(train := dataset.splits["train"])
    return dataset, replace(
        _describe(dataset, len(groups)),
        warnings=dataset.warnings,
        summary=dataset.summary,
        copies=digest(groups) if len(groups) < len(train) else None,
        only_exact_copies=len(groups) == len({(s.words, s.second) for s in train}),
    )


def _describe(dataset: Dataset, distinct: int) -> DatasetInfo:
    splits, universum = dataset.splits.values(), dataset.universum
    content = [hashlib.sha256(encode_sentences(split)).hexdigest() for split in splits]
    labels = labels_in(chain(*splits))
    return DatasetInfo(
        name=dataset.name,
        task=dataset.task,
        metric=dataset.metric,
        universum=universum,
        digest=digest([content, dataset.task.name, dataset.metric, universum]),
        sentences={name: len(split) for name, split in dataset.splits.items()},
        aspects=dataset.aspects,
        targets=len(dataset.labels),
        parsed=all(sentence.parse for sentence in chain(*splits)),
        distinct=distinct,
        lacks_universum=not dataset.task.finds and universum not in {NO_UNIVERSUM, *labels},
    )


def _describe_pins(name: str, corpus: Corpus, options: DatasetOptions) -> DatasetInfo:
    metric = choose_metric(corpus.task, (), options.metric or corpus.metric)
    universum = options.universum or corpus.universum
    checksums = {split: file.sha256 for split, file in corpus.files.items()}
    content: object = [checksums, corpus.sentences, corpus.aspects, READER_VERSION]
    if corpus.parent:
        inherited = [file.sha256 for file in find_corpus(corpus.parent).files.values()]
        content = [content, inherited, corpus.escapes]
    if options.parses:
        content = [content, [digest(read_text(path)) for path in options.parses]]
    return DatasetInfo(
        name=name,
        task=corpus.task,
        metric=metric,
        universum=universum,
        digest=digest([content, corpus.task.name, metric, universum]),
        sentences=dict(corpus.sentences),
        aspects=corpus.aspects,
        targets=corpus.targets,
        parsed=corpus.parsed or bool(options.parses),
        distinct=corpus.sentences["train"],
    )


def is_local(name: str, options: DatasetOptions, downloads: Path) -> bool:
    """Tell whether the dataset can be loaded without the network."""
    return bool(options.files) or download.is_present(_corpus(name, options), downloads)


def load_dataset(name: str, options: DatasetOptions, downloads: Path) -> Dataset:
    """Read the dataset, first fetching into `downloads` any public file that is missing."""
    if options.files:
        return _with_parses(read_splits(name, options.files, options), options)
    corpus = _corpus(name, options)
    source = find_corpus(corpus.parent or corpus.name)
    paths = download.fetch(source, downloads)
    settings = FileOptions(
        format=source.format,
        task=source.task.name,
        aspects=options.aspects or corpus.aspects,
        universum=options.universum or corpus.universum,
        metric=options.metric or corpus.metric,
    )
    # Published samples were drawn from the parent's whole training file.
    has_samples = corpus.parent and not corpus.parsed
    dev_size = 0 if has_samples else source.sentences["dev"]
    dataset = read_splits(name, paths, settings, dev_size, is_own=False)
    if has_samples:
        dataset = with_samples(dataset, corpus, download.fetch(corpus, downloads))
    elif corpus.parsed:
        dataset = with_released_parses(dataset, download.fetch(corpus, downloads))
    return _with_parses(dataset, options)


def read_test_file(
    dataset: DatasetInfo,
    path: Path,
    options: Overrides | None = None,
    tokenizer: Tokenize = segment,
) -> Reading:
    """Read a further file to score a dataset's models on, as its own files are read."""
    alike = options.reading if options and dataset.own else ReadOptions()
    reading = read_file(
        path, replace(alike, task=dataset.task, aspects=dataset.aspects, tokenizer=tokenizer)
    )
    if reading.task != dataset.task:
        raise InputError(f"this file's task is {reading.task}, not {dataset.task}.", path)
    if not reading.task.finds and not dataset.aspects:
        for sentence, line in zip(reading.sentences, reading.lines, strict=True):
            if not sentence.annotations:
                raise InputError("this example has no label to score. Add one.", path, line)
    sentences = without_universum(reading.task, dataset.universum, reading.sentences)
    return replace(reading, sentences=sentences)


def _corpus(name: str, options: DatasetOptions) -> Corpus:
    corpus = find_corpus(options.corpus or name)
    if corpus.restricted and not options.accept_terms:
        raise InputError(
            f"the corpus {corpus.name} has restricted terms.\n"
            f"  Terms: {corpus.terms}\n  Credit: {corpus.credit}\n"
            f"If you may use it, add {option('accept_terms', True)}."
        )
    fitting = {"task": corpus.task.name, "format": corpus.format, "aspects": corpus.aspects}
    if corpus.demonstration and corpus.aspects:  # The sample has both terms and categories.
        fitting["aspects"] = options.aspects
    for key in Overrides.model_fields:
        if (given := getattr(options, key)) and given != fitting.get(key):
            raise InputError(
                f"'{key}: {given}' does not fit the corpus {corpus.name}. "
                "Remove it, or set 'train' to read your own files."
            )
    return corpus


def _with_parses(dataset: Dataset, options: FileOptions) -> Dataset:
    if not options.parses:
        return dataset
    if not dataset.task.marks_spans:
        raise InputError(f"the task {dataset.task} uses no parses. Remove 'parses'.")
    attach = Treebank(options.parses).attach
    splits = {name: tuple(map(attach, split)) for name, split in dataset.splits.items()}
    return replace(dataset, splits=splits)
