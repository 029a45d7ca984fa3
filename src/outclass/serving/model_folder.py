"""Where a model may be saved."""

import re
from contextlib import suppress
from pathlib import Path

from outclass.destinations import Destination
from outclass.files import read_json

_MODEL_FILE = re.compile(
    r"model\.json|weights\.safetensors|plugin-\w+\.py|__pycache__(/.*\.pyc)?|encoder"
    r"|encoder/((config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json"
    r"|vocab\.txt|merges\.txt|bpe\.codes|chat_template\.jinja|[\w.]+\.model)"
)


def model_folder(out: Path, overwrite: bool) -> Destination:
    return Destination.folder(out, "the model", overwrite, _is_model)


def _is_model(folder: Path) -> bool:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    with suppress(OSError, ValueError, TypeError):
        described = {"format", "setup"} <= set(read_json(folder / "model.json"))
        return described and all(map(_MODEL_FILE.fullmatch, names))
    return False
