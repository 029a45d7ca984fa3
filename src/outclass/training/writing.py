"""Saving through libraries that are written in Rust, as Python itself would save."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor

from outclass.files import atomic
from outclass.runtime.manifest import write_manifest


@contextmanager
def writing(manifest: Path, description: dict[str, Any]) -> Iterator[Path]:
    """Yield a draft of the folder that a manifest describes. It appears whole or not at all.

    The block may add to the description.
    """
    with _os_errors(manifest.parent), atomic(manifest.parent) as draft:
        draft.mkdir()
        yield draft
        write_manifest(draft / manifest.name, description)


@contextmanager
def _os_errors(path: Path) -> Iterator[None]:
    """safetensors and tokenizers report a full disk only in the text of some other exception."""
    try:
        yield
    except Exception as error:
        if found := re.search(r"\(os error (\d+)\)", str(error)):
            raise OSError(int(found[1]), os.strerror(int(found[1])), str(path)) from error
        raise


def write_tensors(
    tensors: Mapping[str, Tensor], path: Path, metadata: dict[str, str] | None = None
) -> None:
    """Write tensors, which may be on any device, have any strides, and share memory."""
    copies = {
        name: value.detach().to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, value in tensors.items()
    }
    path.touch()  # This shows the umask's mode. safetensors lets only the owner read its file.
    mode = path.stat().st_mode
    with _os_errors(path):
        save_file(copies, path, metadata)
    with suppress(PermissionError):  # Some network file systems have no modes.
        path.chmod(mode)
