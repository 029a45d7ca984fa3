"""The example in an ONNX export, with the modules that it needs, copied from outclass itself.

So the example cuts words, decodes and calibrates with the very code that outclass does.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_EXAMPLE = _PACKAGE / "model/export/example.py"


def write_example(folder: Path) -> None:
    copies, waiting = {_EXAMPLE: folder / _EXAMPLE.name}, [_EXAMPLE]
    while waiting:
        for source in set(_imported(waiting.pop())) - set(copies):
            copies[source] = folder / "runtime" / source.relative_to(_PACKAGE)
            waiting.append(source)
    for source, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text("utf-8").replace("from outclass.", "from runtime.")
        copy.write_text(text, "utf-8")
    for package in {copy.parent for copy in copies.values()} - {folder}:
        (package / "__init__.py").touch()


def _imported(source: Path) -> Iterator[Path]:
    """Only at the top of the file: what a function imports is for models that are not exported."""
    for node in ast.parse(source.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("outclass."):
            path = _PACKAGE.joinpath(*str(node.module).split(".")[1:])
            modules = [path / alias.name for alias in node.names] if path.is_dir() else [path]
            yield from (module.with_suffix(".py") for module in modules)
