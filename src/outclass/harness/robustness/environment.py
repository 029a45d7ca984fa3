"""Builds TextFlint's own Python environment, once for each installation of outclass."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from filelock import FileLock

from outclass.datasets.parser import PARSER, install_parser, parser_folder
from outclass.files import cache_folder, digest, remove, write_text
from outclass.runtime.errors import InputError

TEXTFLINT_VERSION = "0.1.0"
_PINS = re.findall(r"(?m)^\w.*", Path(__file__).with_name("textflint-pins.txt").read_text())
# TextFlint takes the fourth active component for the entity recogniser; `senter` is inactive.
_PIPELINE = 'pipeline = ["tok2vec","tagger","parser","senter","ner","attribute_ruler","lemmatizer"]'


def _torch_home() -> str:
    """Find outclass's torch, which TextFlint borrows because pip's has gigabytes of CUDA."""
    return str(Path(str(distribution("torch").locate_file(""))).resolve())


def _folder() -> Path:
    content = [_PINS, TEXTFLINT_VERSION, PARSER, _PIPELINE, sys.version_info[:2], _torch_home()]
    return cache_folder().absolute() / f"robustness-{digest(content)}"


def environment_stamp() -> Path:
    """Name the file that exists only once the environment is complete."""
    return _folder() / "complete"


def python() -> Path:
    return _folder() / "venv" / "bin" / "python"


def spacy_model() -> Path:
    return _folder() / "spacy-model"


def build_environment() -> None:
    """Build the environment unless it is whole, and wait if another process is at it."""
    if environment_stamp().exists():  # A shared cache may be read-only, and so allow no lock.
        return
    folder = _folder()
    with FileLock(folder.with_suffix(".lock")):
        if environment_stamp().exists():
            return
        print(f"Installing TextFlint in {folder}. This happens once.", file=sys.stderr)
        remove(folder)  # a virtual environment cannot be moved, so it is built in place
        _call([sys.executable, "-m", "venv", str(folder / "venv")])
        install = [str(python()), "-m", "pip", "install", "--quiet", "--no-compile"]
        _call([*install, *_PINS])
        _call([*install, "--no-deps", f"textflint=={TEXTFLINT_VERSION}"])
        # Last, or pip would take outclass's packages for the environment's own.
        packages = sysconfig.get_path("purelib", "venv", {"base": str(folder / "venv")})
        write_text(Path(packages, "borrowed-torch.pth"), f"{_torch_home()}\n")
        shutil.copytree(parser_folder() or install_parser(), spacy_model())
        config = spacy_model() / "config.cfg"
        write_text(config, re.sub(r"(?m)^pipeline = .*$", _PIPELINE, config.read_text(), count=1))
        write_text(environment_stamp(), "\n".join(_PINS) + "\n")


def _call(command: list[str]) -> None:
    if subprocess.run(command, check=False).returncode:
        raise InputError(
            f"installing TextFlint failed in `{' '.join(command)}`. It needs pip's package index "
            "and 1 GB of disk. Run again where both are at hand (OUTCLASS_CACHE sets the "
            "place), or set 'engine: builtin' under 'robustness'."
        )
