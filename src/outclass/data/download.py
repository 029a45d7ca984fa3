"""Getting a public corpus's files: from OUTCLASS_DATA, an earlier download, or their source."""

import os
from pathlib import Path, PurePosixPath

from outclass.data.catalogue import Corpus, CorpusFile
from outclass.errors import InputError
from outclass.files import file_sha256

SOURCE = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


def is_present(corpus: Corpus, downloads: Path) -> bool:
    """Whether every file is on this machine. Checksums are left to `fetch`."""
    return all(
        _own_copy(corpus, file) or (downloads / _place(corpus, file)).is_file()
        for file in corpus.files.values()
    )


def fetch(corpus: Corpus, downloads: Path) -> dict[str, Path]:
    """The path of each split's file, verified against its pinned checksum."""
    return {split: _fetch_file(corpus, file, downloads) for split, file in corpus.files.items()}


def _place(corpus: Corpus, file: CorpusFile) -> Path:
    return Path(corpus.name, PurePosixPath(file.path).name)


def _own_copy(corpus: Corpus, file: CorpusFile) -> Path | None:
    if not (named := os.environ.get("OUTCLASS_DATA")):
        return None
    folder = Path(named).expanduser()
    if not folder.is_dir():
        raise InputError("OUTCLASS_DATA is not a folder. Correct it or unset it.", folder)
    path = folder / _place(corpus, file)
    return path if path.is_file() else None


def _fetch_file(corpus: Corpus, file: CorpusFile, downloads: Path) -> Path:
    if copy := _own_copy(corpus, file):
        if (found := file_sha256(copy)) != file.sha256:
            raise InputError(
                f"this is not the published file of {corpus.name}: its sha256 is {found}, not "
                f"{file.sha256}. Remove it to have it downloaded, or name your own version "
                "under 'train' and 'test'.",
                copy,
            )
        return copy
    target = downloads / _place(corpus, file)
    if not target.is_file() or file_sha256(target) != file.sha256:
        _download(corpus, file, target)
    return target


def _download(corpus: Corpus, file: CorpusFile, target: Path) -> None:
    import pooch

    url = f"{SOURCE}/{corpus.repository}/{corpus.commit}/{file.path}"
    remedy = (
        "Try again, or get the file elsewhere, set OUTCLASS_DATA to a folder and save it there "
        f"as {_place(corpus, file)}."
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
        raise InputError(f"could not download {url}: {_cause(error)}. {remedy}") from None
    except ValueError:
        raise InputError(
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
