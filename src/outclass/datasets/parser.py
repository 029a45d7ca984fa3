"""Dependency parses from spaCy's small English model, and installing that model."""

import importlib.util
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from outclass.datasets.dataset import Dataset
from outclass.files import atomic, cache_folder
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Parse, Sentence

NAME, VERSION = "en_core_web_sm", "3.8.0"
PARSER = f"{NAME}-{VERSION}"


def parser_folder() -> Path | None:
    """Locate the model as a Python package, or else where `install_parser` puts it."""
    package = importlib.util.find_spec(NAME)
    homes = [Path(package.origin).parent] if package and package.origin else []
    return next(
        (home / PARSER for home in [*homes, cache_folder()] if (home / PARSER).is_dir()), None
    )


def install_parser() -> Path:
    """Install the parser from conda-forge if a conda client is on the path, or else by spaCy."""
    if not importlib.util.find_spec("spacy"):
        _call([sys.executable, "-m", "pip", "install", "--quiet", "spacy>=3.8,<3.9"])
    if folder := parser_folder():
        return folder
    target = cache_folder() / PARSER
    with TemporaryDirectory() as scratch, atomic(target) as draft:
        prefix = str(Path(scratch) / "model")
        if client := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
            source = ["--channel", "conda-forge", "--no-deps", f"spacy-model-{NAME}={VERSION}"]
            _call([client, "create", "--yes", "--quiet", "--prefix", prefix, *source])
        else:
            _call(
                [sys.executable, "-m", "spacy", "download", "--direct", PARSER, "--target", prefix]
            )
        shutil.copytree(next(Path(prefix).rglob(f"{NAME}/{PARSER}")), draft)
    return target


def _call(command: list[str]) -> None:
    if subprocess.run(command, check=False).returncode:
        raise InputError(
            f"installing the parser failed in `{' '.join(command)}`. Install spaCy 3.8 and its "
            f"model {PARSER} by other means, or give the dataset 'parses' in CoNLL-U."
        )


@cache
def _pipeline() -> Any:
    folder = parser_folder()
    if folder is None or not importlib.util.find_spec("spacy"):
        raise InputError(
            "a-gcn and tamm need dependency parses. Run `outclass install-parser`, "
            "or give the dataset 'parses' in CoNLL-U."
        )
    import spacy

    return spacy.load(folder, enable=["tok2vec", "parser"])


def with_parses(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Parse the sentences that have no parse, each as one tree over its own words."""
    lacking = [sentence for sentence in sentences if sentence.parse is None]
    if not lacking:
        return tuple(sentences)
    pipeline = _pipeline()
    from spacy.tokens import Doc

    documents = (
        Doc(pipeline.vocab, list(s.words), sent_starts=[True] + [False] * (len(s.words) - 1))
        for s in lacking
    )
    parses = (
        Parse(
            tuple(-1 if w.head.i == w.i else w.head.i for w in words), tuple(w.dep_ for w in words)
        )
        for words in pipeline.pipe(documents)
    )
    return tuple(s if s.parse else replace(s, parse=next(parses)) for s in sentences)


def parsed(dataset: Dataset) -> Dataset:
    return replace(dataset, splits={name: with_parses(s) for name, s in dataset.splits.items()})
