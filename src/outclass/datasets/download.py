"""Getting pinned public files: from OUTCLASS_DATA, an earlier download, or their source."""

import os
from pathlib import Path

from outclass.datasets.catalogue import PACKAGE_DATA, Corpus, PinnedFile, find_corpus
from outclass.files import file_sha256
from outclass.runtime.errors import InputError

SOURCE = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


class DownloadError(InputError):
    """A pinned file could not be had from its source."""


def is_present(corpus: Corpus, downloads: Path) -> bool:
    """Tell whether every file is on this machine. Checksums are left to `fetch`."""
    if corpus.parent and not is_present(find_corpus(corpus.parent), downloads):
        return False
    return corpus.demonstration or all(
        _own_copy(file) or (downloads / file.place).is_file() for file in corpus.files.values()
    )


def fetch(corpus: Corpus, downloads: Path) -> dict[str, Path]:
    """Return the path of each split's file, verified against its pinned checksum."""
    pins = corpus.files
    if corpus.demonstration:
        return {split: PACKAGE_DATA / file.path for split, file in pins.items()}
    paths = {split: fetch_file(file, downloads) for split, file in pins.items()}
    for split, path in paths.items():
        # A reader looks for a file's labels beside it, so one cannot be a copy and one a download.
        if (labels := paths.get(f"{split}-labels")) and labels.parent != path.parent:
            places = f"{pins[split].place} and {pins[f'{split}-labels'].place}"
            raise InputError(
                f"OUTCLASS_DATA has only one of {places}. Add the other, or remove it."
            )
    return paths


def fetch_file(file: PinnedFile, downloads: Path) -> Path:
    if copy := _own_copy(file):
        if (found := file_sha256(copy)) != file.sha256:
            raise InputError(
                f"this is not the published file of {file.place.parts[0]}: its sha256 is {found}, "
                f"not {file.sha256}. Remove it to have it downloaded, or name your own version "
                f"under {file.setting}.",
                copy,
            )
        return copy
    target = downloads / file.place
    if not target.is_file() or file_sha256(target) != file.sha256:
        _download(file, target)
    return target


def _own_copy(file: PinnedFile) -> Path | None:
    if not (named := os.environ.get("OUTCLASS_DATA")):
        return None
    folder = Path(named).expanduser()
    if not folder.is_dir():
        raise InputError("OUTCLASS_DATA is not a folder. Correct it or unset it.", folder)
    path = folder / file.place
    return path if path.is_file() else None


def _download(file: PinnedFile, target: Path) -> None:
    import pooch

    url = f"{SOURCE}/{file.repository}/{file.commit}/{file.path}"
    remedy = (
        "Try again, or get the file elsewhere, set OUTCLASS_DATA to a folder and save it there "
        f"as {file.place}."
    )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # pooch writes to a temporary file, which it moves into place only once it is verified.
        pooch.retrieve(
            url,
            known_hash=f"sha256:{file.sha256}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16),
        )
    except OSError as error:  # the errors of requests are among these
        raise DownloadError(f"could not download {url}: {_cause(error)}. {remedy}") from None
    except ValueError:
        raise DownloadError(
            f"the file at {url} does not have the pinned sha256 {file.sha256}, "
            f"so it was discarded. {remedy}"
        ) from None


def _cause(error: OSError) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"the server answered {response.status_code} {response.reason}"
    if error.filename:
        return f"cannot write {error.filename} ({error.strerror})"
    return "the connection failed or was cut"
