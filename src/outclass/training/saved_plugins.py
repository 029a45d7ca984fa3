"""The code of plug-in methods, as a saved model carries it."""

from collections.abc import Iterable
from pathlib import Path

from outclass.advice import option
from outclass.methods.registry import baseline_spec, baselines, head_spec, heads, load_plugin
from outclass.methods.setup import Setup
from outclass.runtime.errors import InputError


def plugin_files(setup: Setup) -> dict[str, bytes]:
    """Gather each plug-in and the modules beside it that it uses, by their names in a model."""
    files = {}
    for spec in (baseline_spec(setup.baseline.name), head_spec(setup.head.name)):
        if source := spec.source:
            files[_name(source.sha256)] = source.path.read_bytes()
            for module in source.modules:
                if module.is_relative_to(folder := source.path.parent):
                    files[module.relative_to(folder).as_posix()] = module.read_bytes()
    return files


def load_plugins(
    setup: Setup, folder: Path, listed: Iterable[str], trusted: bool
) -> dict[str, bytes]:
    """Run those that are not loaded yet, and return their files, for when the folder is gone."""
    loaded = {spec.source.sha256 for spec in (*baselines.values(), *heads.values()) if spec.source}
    sources = [method.source for method in (setup.baseline, setup.head) if method.source]
    for path in (folder / _name(source) for source in sources if source not in loaded):
        if not trusted:
            remedy = f"If you trust it, add {option('trust_plugins', True)}."
            raise InputError(f"the model needs to run this plug-in code. {remedy}", path)
        load_plugin(path)
    # The names come from the folder itself, so that none can lead out of it.
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.py")}
    wanted = {*listed, *map(_name, sources)}
    return {name: path.read_bytes() for name, path in found.items() if name in wanted}


def _name(checksum: str) -> str:
    return f"plugin-{checksum[:16]}.py"
