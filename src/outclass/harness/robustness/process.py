"""Runs TextFlint in a separate process."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from outclass.files import write_text
from outclass.harness.robustness import environment

_Fields = dict[str, Any]
# It takes a transformation's name, the files that this reads, and samples. For each sample it gives
# TextFlint's result, `{}` if that has none, or None if it raised.
Transform = Callable[[str, Mapping[str, str], Sequence[_Fields]], list[_Fields | None]]

_SCRIPT = Path(__file__).with_name("worker.py")
_PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb")
# TextFlint reads these when it is imported, though none of the transformations here uses them.
_PLACEHOLDERS = {
    "NLTK_DATA/wordnet/lexnames": "",
    **{f"NLTK_DATA/wordnet/index.{part}": "" for part in _PARTS_OF_SPEECH},
    **{f"NLTK_DATA/wordnet/{part}.exc": "" for part in _PARTS_OF_SPEECH},
    "RE_DATA/titles.json": "{}",
}


@contextmanager
def running_textflint() -> Iterator[Transform]:
    """Start TextFlint, with a cache of its own that outclass fills."""
    environment.build_environment()
    with TemporaryDirectory(prefix="outclass-") as cache, TemporaryFile() as log:
        model = Path(cache, "SPACY_MODEL/en_core_web_lg/en_core_web_lg-3.0.0")
        model.parent.mkdir(parents=True)
        model.symlink_to(environment.spacy_model())
        variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        variables |= {"TR_CACHE_DIR": cache, "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
        variables["PYTHONHASHSEED"] = "0"  # SpellingError draws from sets.

        def transform(name: str, files: Mapping[str, str], samples: Sequence[_Fields]) -> Any:
            for place, text in {**_PLACEHOLDERS, **files}.items():
                write_text(Path(cache, place), text)
            with suppress(BrokenPipeError):
                print(json.dumps([name, samples]), file=process.stdin, flush=True)
            if answer := process.stdout and process.stdout.readline():
                return json.loads(answer)
            log.seek(0)
            raise RuntimeError(
                f"TextFlint stopped with status {process.wait()} during {name}. To have it "
                f"installed again, delete {environment.environment_stamp().parent}.\n"
                + log.read().decode(errors="replace")[-3000:]
            )

        command = [str(environment.python()), "-P", str(_SCRIPT)]
        process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=log, env=variables, text=True)
        with suppress(BrokenPipeError), process:  # Closing a dead worker's input raises that.
            try:
                yield transform
            finally:
                process.kill()
