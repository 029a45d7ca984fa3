"""The separate process in which TextFlint runs."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from outclass.files import write_text
from outclass.harness.robustness import environment

_SCRIPT = Path(__file__).with_name("worker.py")
_PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb")
# TextFlint reads these when it is imported, though none of the transformations here uses them.
_PLACEHOLDERS = {
    "NLTK_DATA/wordnet/lexnames": "",
    **{f"NLTK_DATA/wordnet/index.{part}": "" for part in _PARTS_OF_SPEECH},
    **{f"NLTK_DATA/wordnet/{part}.exc": "" for part in _PARTS_OF_SPEECH},
    "RE_DATA/titles.json": "{}",
}


class TextFlintError(RuntimeError):
    """The process ended without an answer."""


class Worker:
    """A context in which TextFlint is running, with a cache of its own that outclass fills."""

    def __enter__(self) -> Self:
        environment.build_environment()
        with ExitStack() as stack:
            self._cache = Path(stack.enter_context(TemporaryDirectory(prefix="outclass-")))
            self._fill(_PLACEHOLDERS)
            model = self._cache / "SPACY_MODEL/en_core_web_lg/en_core_web_lg-3.0.0"
            model.parent.mkdir(parents=True)
            model.symlink_to(environment.spacy_model())
            inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
            settings = {
                "TR_CACHE_DIR": str(self._cache),
                "PYTHONHASHSEED": "0",  # SpellingError draws from sets
                "OMP_NUM_THREADS": "1",
                "CUDA_VISIBLE_DEVICES": "",
            }
            self._process = subprocess.Popen(
                [environment.python(), "-P", _SCRIPT],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stack.enter_context((self._cache / "log").open("wb")),
                env=inherited | settings,
            )
            stack.enter_context(suppress(BrokenPipeError))  # from closing a dead worker's input
            stack.enter_context(self._process)
            stack.callback(self._process.kill)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def transform(
        self, name: str, files: Mapping[str, str], samples: Sequence[Mapping[str, Any]]
    ) -> list[dict[str, Any] | None]:
        """For each sample, TextFlint's result, `{}` if it has none, or None if it raised."""
        self._fill(files)
        assert self._process.stdin
        assert self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps([name, samples]).encode() + b"\n")
            self._process.stdin.flush()
        if not (answer := self._process.stdout.readline()):
            log = (self._cache / "log").read_text(errors="replace")[-3000:]
            raise TextFlintError(
                f"TextFlint stopped with status {self._process.wait()} during {name}. To have it "
                f"installed again, delete {environment.environment_stamp().parent}.\n{log}"
            )
        return json.loads(answer)

    def _fill(self, files: Mapping[str, str]) -> None:
        for place, text in files.items():
            write_text(self._cache / place, text)
