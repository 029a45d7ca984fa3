"""Reads how a sentence encoder was trained to be used, from its sentence-transformers files."""

import json
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

Pooling = Literal["mean", "cls", "max", "last"]

_POOLINGS: dict[str, Pooling] = {"mean": "mean", "cls": "cls", "max": "max", "lasttoken": "last"}
# These state their prompt only in the prose of their model cards. This is the hub cache's name.
_E5 = re.compile(r"models--intfloat--(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?")


class Conventions(NamedTuple):
    """The defaults are for an encoder that has no such files."""

    pooling: Pooling = "mean"
    prompt: str = ""
    pools_prompt: bool = True
    lowers: bool = False
    max_length: int | None = None

    @classmethod
    def of(
        cls, folder: Path, prompt: str | None = None, pooling: Pooling | None = None
    ) -> "Conventions":
        """Read an encoder's conventions. A prompt or a pooling that is given replaces its own."""
        reading = _settings(folder / "sentence_bert_config.json")
        modules = _settings(folder / "modules.json")
        paths = [module["path"] for module in modules if module["type"].endswith("Pooling")]
        layer = _settings(folder / (paths[0] if paths else "1_Pooling") / "config.json")
        return cls(
            pooling or _pooling(layer),
            _prompt(folder) if prompt is None else prompt,
            bool(layer.get("include_prompt", True)),
            bool(reading.get("do_lower_case")),
            reading.get("max_seq_length"),
        )

    def pooled(self, window: range, prefix: int) -> range:
        """Select the positions that make a window's vector. `prefix` of them precede the text."""
        if self.pooling in ("cls", "last"):
            return window[:1] if self.pooling == "cls" else window[-1:]
        return window[prefix:] if self.prompt and not self.pools_prompt else window


def _settings(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _pooling(settings: dict[str, Any]) -> Pooling:
    """Newer files name the mode, and older ones have a flag for each. Any other is a mean."""
    named = settings.get("pooling_mode") or [
        key.split("_")[2] for key, is_on in settings.items() if "_mode_" in key and is_on
    ]
    modes = [named] if isinstance(named, str) else named
    return next((pooling for mode, pooling in _POOLINGS.items() if mode in modes), "mean")


def _prompt(folder: Path) -> str:
    settings = _settings(folder / "config_sentence_transformers.json")
    prompts = {name.lower(): text for name, text in (settings.get("prompts") or {}).items()}
    for name in (settings.get("default_prompt_name") or "", "classification"):
        if name.lower() in prompts:
            return prompts[name.lower()]
    # An encoder with a prompt for documents too has never read a text without one.
    if any(prompts.get(name) for name in ("document", "passage")):
        return prompts.get("query", "")
    return "query: " if _E5.fullmatch(folder.parent.parent.name) else ""
