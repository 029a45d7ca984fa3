"""Where a model may be saved."""

import re
from contextlib import suppress
from pathlib import Path

from outclass.destinations import Destination
from outclass.files import read_json
from outclass.runtime.manifest import names_beside

# Before format 3, a model did not list its files.
_MODEL_FILE = re.compile(
    r"weights\.safetensors|plugin-\w+\.py"
    r"|encoder/((config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json"
    r"|vocab\.txt|merges\.txt|bpe\.codes|chat_template\.jinja|[\w.]+\.model)"
)


def model_folder(out: Path, overwrite: bool) -> Destination:
    return Destination.folder(out, "the model", overwrite, _is_model)


def _is_model(folder: Path) -> bool:
    """A damaged model counts too, so that it can be replaced."""
    with suppress(OSError, ValueError, TypeError):
        stored = read_json(description := folder / "model.json")
        if {"format", "setup"} <= set(stored):
            is_ours = stored["files"].__contains__ if "files" in stored else _MODEL_FILE.fullmatch
            return all(map(is_ours, names_beside(description)))
    return False
