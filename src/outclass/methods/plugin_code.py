"""Identifies a plug-in by its statements, and by those of the modules beside it."""

import ast
from collections.abc import Iterator
from pathlib import Path

from outclass.files import digest, file_sha256
from outclass.methods.spec import Source

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def read_source(plugin: Path) -> Source:
    """Comments, docstrings, layout and line ends change no `code`, and nor do the files' places."""
    root = plugin = plugin.resolve()
    while (root := root.parent) != root.parent and (root / "__init__.py").is_file():
        pass  # An installed plug-in imports its own package by that package's name.
    statements: dict[Path, str] = {}
    waiting = [plugin]
    while waiting:
        if (path := waiting.pop()) not in statements:
            tree = ast.parse(path.read_bytes(), path)
            statements[path] = _statements(tree)
            waiting += _imported(tree, path, _own_modules(plugin, root))
    code = digest([statements.pop(plugin), sorted(statements.values())])
    return Source(plugin, file_sha256(plugin), code, tuple(sorted(statements)))


def _own_modules(plugin: Path, root: Path) -> dict[str, Path]:
    """Map each top-level name to the folder from which it would be imported."""
    folders = {path.stem: plugin.parent for path in plugin.parent.iterdir()}
    folders.pop("outclass", None)  # Its own changes raise versions.
    return folders | {plugin.relative_to(root).parts[0]: root}


def _statements(tree: ast.Module) -> str:
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return ast.unparse(tree)


def _imported(tree: ast.Module, path: Path, own: dict[str, Path]) -> Iterator[Path]:
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        module, level = getattr(node, "module", None), getattr(node, "level", 0)
        for alias in node.names:
            parts = ".".join(filter(None, (module, alias.name))).split(".")
            if not (folder := path.parents[level - 1] if level else own.get(parts[0])):
                continue
            for length in range(1, len(parts) + 1):
                place = folder.joinpath(*parts[:length])
                yield from filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py"))
