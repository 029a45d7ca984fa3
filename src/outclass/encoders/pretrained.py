"""Which weights an encoder's name stands for, and fetching them. Naming needs no network."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from outclass.files import cached_sha256, digest, text_sha256
from outclass.runtime.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Each has its revision, its millions of weights outside the embeddings, and its width.
_KNOWN = {
    DEFAULT_ENCODER: ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 10.6, 384),
    "sentence-transformers/all-mpnet-base-v2": (
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        85.0,
        768,
    ),
    "google-bert/bert-base-cased": ("cd5ef92a9fb2f889e972770a36d4ed042daf221e", 85.0, 768),
    "google-bert/bert-base-uncased": ("86b5e0934494bd15c9632b12f734a8a67f723594", 85.0, 768),
    "FacebookAI/roberta-base": ("e2da8e2f811d1448a5b465c236feacd80ffbac7b", 85.0, 768),
}
_SHORT_NAMES = {name.split("/")[1]: name for name in _KNOWN}
# Besides the weights, transformers and sentence-transformers read these text and binary files.
_LOADED = [
    *("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
    *("added_tokens.json", "vocab.json", "vocab.txt", "merges.txt", "bpe.codes", "dict.txt"),
    *("entity_vocab.json", "tekken.json", "prophetnet.tokenizer", "modules.json"),
    *("sentence_bert_config.json", "config_sentence_transformers.json", "*Pooling/config.json"),
]
_BINARY = ["spiece.model", "sentencepiece*.model", "tokenizer.model", "spm*.model"]
_WEIGHT_FILES = [("model", "safetensors"), ("pytorch_model", "bin")]  # in the order of loading
_WEIGHTS = [f"{stem}*.{suffix}" for stem, suffix in _WEIGHT_FILES]
_VOCABULARIES = ["tokenizer.json", "tekken.json", "*vocab*", "*.model", "*.tokenizer"]
_READS_BYTES = re.compile(rb'"(byt5|canine|perceiver)', re.IGNORECASE)  # so has no vocabulary


@dataclass(frozen=True)
class Pretrained:
    """An encoder on the hub, or a folder with its own name and a digest as its revision."""

    name: str
    revision: str
    folder: str | None = None
    million_weights: float = 85.0
    width: int | None = None  # It is None where only the network could tell.
    branch: str | None = None  # The revision was found at this branch or tag.

    @property
    def identity(self) -> str:
        """What a run's key says of its encoder: never a path."""
        return f"folder@{self.revision}" if self.folder else f"{self.name}@{self.revision}"


def identify(encoder: str) -> Pretrained:
    """`encoder` is an absolute folder, or a hub name with an optional `@revision`."""
    folder = Path(encoder)
    if folder.is_absolute():
        if lacking := _lacking(folder):
            needs = "an encoder's folder needs config.json, weights and a tokenizer"
            raise InputError(f"{needs}. This one has no {lacking}.", folder)
        millions = max(0.6 * weights_size(folder) / 4e6, 1.0)
        revision = digest(_loaded_files(folder))
        return Pretrained(folder.name, revision, str(folder), millions, _width(folder))
    name, _, revision = encoder.partition("@")
    name = _SHORT_NAMES.get(name, name)
    pinned, millions, width = _KNOWN.get(name, ("main", 85.0, None))
    return Pretrained(name, revision or pinned, None, millions, width)


def locate(encoder: str) -> Pretrained:
    """Identify an encoder as a user gives it, by a name on the hub or any path to a folder."""
    if (folder := Path(encoder).expanduser()).is_dir():
        return identify(str(folder.resolve()))
    if encoder.startswith((".", "/", "~")):
        raise InputError(f"there is no folder {folder}. Name an encoder that exists.")
    return identify(encoder)


def _width(folder: Path) -> int | None:
    """A damaged configuration is refused later, when the encoder is loaded."""
    config = (folder / "config.json").read_bytes()
    found = re.search(rb'"(?:hidden_size|dim|d_model)":\s*(\d+)', config)
    return int(found[1]) if found else None


def _lacking(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "config.json"
    if any(any(folder.glob(pattern)) for pattern in _VOCABULARIES):
        return None
    if any(_READS_BYTES.search(path.read_bytes()) for path in folder.glob("*config.json")):
        return None
    return "vocabulary, such as tokenizer.json or vocab.txt"


def _lacks_pooling(folder: Path) -> bool:
    modules = folder / "modules.json"
    is_listed = modules.is_file() and b"Pooling" in modules.read_bytes()
    return is_listed and not any(folder.glob("*Pooling/config.json"))


def _loaded_files(folder: Path) -> dict[str, str]:
    """The checksum of each file that loading reads. Notes, logs and backups are not among them."""
    described = {path for pattern in _LOADED for path in folder.glob(pattern)}
    weights = next(filter(None, (_weights_of(folder, *kind) for kind in _WEIGHT_FILES)), [])
    return (
        {path.relative_to(folder).as_posix(): text_sha256(path) for path in described}
        | {
            path.name: (text_sha256 if path.suffix == ".json" else cached_sha256)(path)
            for path in weights
        }
        | {path.name: cached_sha256(path) for pattern in _BINARY for path in folder.glob(pattern)}
    )


def _weights_of(folder: Path, stem: str, suffix: str) -> list[Path]:
    if (whole := folder / f"{stem}.{suffix}").is_file():
        return [whole]
    return [*folder.glob(f"{stem}-*-of-*.{suffix}"), *folder.glob(f"{stem}.{suffix}.index.json")]


def fetch(encoder: Pretrained, download: bool = True) -> Path:
    """The encoder's folder, downloaded into the Hugging Face cache if it is not there."""
    if encoder.folder:
        return Path(encoder.folder)
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    def snapshot(weights: str, cached: bool) -> Path:
        found = snapshot_download(
            encoder.name,
            revision=encoder.revision,
            allow_patterns=[*_LOADED, *_BINARY, weights, weights.replace("*", "") + ".index.json"],
            local_files_only=cached,
        )
        return Path(found)

    def part_of_snapshot() -> Path:
        # The hub's client refuses a snapshot that lacks any listed file, even one never read.
        config = try_to_load_from_cache(encoder.name, "config.json", revision=encoder.revision)
        if not isinstance(config, str):
            raise FileNotFoundError(failure)
        return Path(config).parent

    # The cache is asked first, so that a machine without a network seldom waits for one.
    sources: list[Callable[[], Path]] = [partial(snapshot, weights, True) for weights in _WEIGHTS]
    sources += [partial(snapshot, weights, False) for weights in _WEIGHTS if download]
    failure: Exception | str = "it has no PyTorch weights"
    for source in [*sources, part_of_snapshot]:
        try:
            found = source()
        except Exception as error:  # The hub's client passes on its HTTP library's errors too.
            failure = error
            continue
        if lacking := _lacking(found):
            failure = f"it has no {lacking}"
        # An earlier release fetched no pooling. That of the pinned encoders is the default one.
        elif _lacks_pooling(found) and not (source is part_of_snapshot and encoder.name in _KNOWN):
            failure = "the configuration of its pooling is missing"
        elif weights_size(found):
            return found
    raise InputError(
        f"cannot get the encoder {encoder.name} ({str(failure).strip().splitlines()[0]:.200}).\n"
        "Check the name and the network, or name a local folder that holds the model's "
        "config.json, weights and tokenizer files, as in 'encoder: ./models/my-encoder'."
    )


def weights_size(folder: Path) -> int:
    """The weights' size in bytes. A folder may hold the same weights in two formats."""
    return max(sum(file.stat().st_size for file in folder.glob(kind)) for kind in _WEIGHTS)
