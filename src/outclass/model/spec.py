"""Decides what `fit` will train, and on which sentences, without torch."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from outclass.advice import option
from outclass.datasets.dataset import Dataset
from outclass.datasets.options import SPLITS, FileOptions, numbered_splits
from outclass.datasets.sampling import fixed_sample
from outclass.datasets.spec import DatasetInfo, read_own
from outclass.encoders.pretrained import Pretrained, locate
from outclass.formats import InMemory, ReadOptions, Source
from outclass.formats.detection import recognises
from outclass.formats.text import read_text
from outclass.formats.unlabelled import read_passages
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup, resolve
from outclass.model.defaults import defaults_for
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import DecoderName, Sentence
from outclass.runtime.word_tokenizer import WordTokenizer

_MOST_UNLABELLED = 5000
SPLIT_NAMES = {
    "train": r"train(ing)?",
    "dev": r"dev(el(op(ment)?)?)?|val(id(ation)?)?|testa",
    "test": r"test(ing|b)?",
}


@dataclass(frozen=True)
class FitSpec:
    """A model's data and method. It learns from the training split, and never reads the test."""

    dataset: Dataset
    info: DatasetInfo
    options: FileOptions
    setup: Setup
    encoder: Pretrained
    decoder: DecoderName
    reason: str  # This says why the method was chosen.
    encoder_reason: str = ""
    optimism: float = 0  # Choosing the method on these sentences added this much to its score.
    threads: int | None = None
    unlabelled: Sequence[Sentence] = ()
    notes: Sequence[str] = ()  # These are warnings about the unlabelled text.


def spec_from_examples(
    sources: Sequence[Source],
    keywords: Mapping[str, Any],
    wanted: Mapping[str, str | None],
    with_test: bool = False,
) -> FitSpec:
    """Read labelled examples, and take the default for each part of the method that is not wanted.

    `keywords` say how to read them. `wanted` may name a baseline, a head and an encoder.
    """
    if given := [name for name in ("study", "dataset", "variant") if wanted.get(name)]:
        raise InputError(f"{option(given[0])} is only for an experiment.", str(sources[0]))
    options = FileOptions.checked(keywords)
    dataset, info = read_own(Path(str(sources[0])).stem, _by_split(sources), options, dev_size=0)
    if info.distinct < 2:
        raise InputError(
            "there is only one distinct text, which is too few to learn from. Add others, or check "
            "that the right column is read as the text.",
            str(sources[0]),
        )
    dataset = for_training(dataset, info, with_test)
    default = defaults_for(dataset, wanted.get("baseline"), wanted.get("encoder"))
    baseline = baseline_spec(default.baseline)
    head = head_spec(wanted.get("head") or default.heads[0])
    objection = baseline.objection(info) or head.objection(baseline, info)
    if head.derived_from:
        objection = f"it only decides anew from the scores of {head.derived_from}"
    if objection:
        raise InputError(f"cannot train {head.name} on {baseline.name}: {objection}.")
    size = len(dataset.splits["train"])
    setup = resolve(baseline.name, head.name, size, training={"freeze": default.freeze})
    encoder, decoder = locate(default.encoder), dataset.task.decoder
    is_asked = wanted.get("head") or wanted.get("baseline")
    reason = "as asked" if is_asked else "the default for this task and size"
    return FitSpec(dataset, info, options, setup, encoder, decoder, reason, default.encoder_reason)


def for_training(dataset: Dataset, info: DatasetInfo, with_test: bool) -> Dataset:
    """Add the user's own dev sentences to the training split, and the test ones if they ask."""
    if with_test and not (info.own and dataset.splits["test"]):
        remedy = f"Leave out {option('with_test', True)}."
        raise InputError(f"there is no test file of your own to learn from. {remedy}")
    if not info.own:  # Of several published samples, the first is the training split.
        return replace(dataset, samples=())
    train, dev, test = (dataset.splits[split] for split in SPLITS)
    used, left_out = (test, ()) if with_test else ((), test)
    splits = {"train": train + dev + used, "dev": (), "test": left_out}
    return replace(dataset, splits=splits, has_copies=True)


def with_unlabelled(spec: FitSpec, source: Source) -> FitSpec:
    if not head_spec(head := spec.setup.head.name).self_trains:
        message = f"the head {head} does not learn from unlabelled text. Leave it out."
        raise InputError(message, str(source))
    options = ReadOptions(
        predicting=spec.info.task,
        aspects=spec.info.aspects,
        encoding=spec.options.encoding,
        tokenizer=WordTokenizer.of(spec.dataset.splits["train"]),
    )
    notes: list[str] = []
    if not (passages := read_passages(source, options, notes.append)):
        raise InputError("there is no unlabelled text. Write an item on each line.", str(source))
    if (count := len(passages)) > _MOST_UNLABELLED:
        notes.append(f"only {_MOST_UNLABELLED:,} of the {count:,} unlabelled items are used.")
    sentences = [passage.sentence for passage in fixed_sample(passages, _MOST_UNLABELLED)]
    return replace(spec, unlabelled=sentences, notes=notes)


def as_sources(data: Any) -> list[Source]:
    """Take a program's data, which is a file, a list of files, or the examples themselves."""
    if isinstance(data, str | os.PathLike):
        return [Path(data).expanduser()]
    given = InMemory(data)
    are_files = all(isinstance(name, str) and os.path.exists(name) for name in given.records)  # noqa: PTH110
    return [Path(name) for name in given.records] if given.records and are_files else [given]


def as_unlabelled(data: Any) -> Source | None:
    """Take a program's unlabelled text, which is a file or the texts themselves."""
    if isinstance(data, str | os.PathLike):
        return Path(data).expanduser()
    return None if data is None else InMemory(data, "the unlabelled texts")


def holds_examples(source: Source) -> bool:
    """Tell whether the source holds examples. Any does, except a YAML file that is not Rasa's."""
    if not isinstance(source, Path) or source.suffix.lower() not in (".yaml", ".yml"):
        return True
    return source.is_file() and recognises("rasa", read_text(source))


def split_named(source: Source) -> str | None:
    """Return the split that a file's name speaks of, if there is one."""
    hints = [
        split
        for split, pattern in SPLIT_NAMES.items()
        if re.search(rf"(?<![a-z])({pattern})(set)?(?![a-z])", Path(str(source)).name.lower())
    ]
    return hints[-1] if hints else None


def _by_split(sources: Sequence[Source]) -> dict[str, Source]:
    """Assign the sources to splits. Beside others, a file named as a test file is one."""
    tests = [source for source in sources if split_named(source) == "test"]
    train = [source for source in sources if source not in tests]
    if len(tests) > 1 and train:
        raise InputError("several of these are named as test files. Name only those to learn from.")
    return numbered_splits({"train": train, "test": tests} if train else {"train": tests})
