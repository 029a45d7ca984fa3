"""Writes the parts that every export has: a model card, and a description with checksums."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from outclass import __version__
from outclass.destinations import Destination
from outclass.files import read_json
from outclass.runtime.manifest import EXPORT, checksum, names_beside
from outclass.runtime.onnx_model import FULL_BATCH
from outclass.runtime.sentences import NO_UNIVERSUM

if TYPE_CHECKING:
    from outclass.training.model import Model


def export_folder(out: Path, overwrite: bool) -> Destination:
    return Destination.folder(out, "the export", overwrite, _is_untouched)


def write_card(model: "Model", folder: Path, description: dict[str, Any]) -> None:
    templates = Environment(
        loader=PackageLoader("outclass.model.export", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["json"] = partial(json.dumps, ensure_ascii=False)
    universum, *targets = model.labels.names
    card = templates.get_template("card.md").render(
        description,
        model=model,
        config=model.baseline.encoder.config,
        universum=None if universum == NO_UNIVERSUM else universum,
        targets=[tag[2:] for tag in targets[::2]] if model.labels.unit == "token" else targets,
        # The first version of these heads kept landmarks from the sample.
        keeps_examples=model.setup.head.name in FULL_BATCH and model.setup.head.version == 1,
        version=__version__,
    )
    (folder / "README.md").write_text(card, "utf-8", newline="")


def _is_untouched(folder: Path) -> bool:
    """Tell whether the folder is exactly as it was exported, including its card."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        written = read_json(folder / EXPORT)["files"]
        names = names_beside(folder / EXPORT)
        return all(written[name] == checksum(folder / name) for name in names)
    return False
