"""Encoders from folders in the Hugging Face layout.

transformers takes seconds to import and a default model does without it, so each function that
needs it imports it.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch

from outclass.encoders.frozen import FrozenEncoder
from outclass.encoders.int8 import Int8Encoder
from outclass.encoders.transformer import Encoder
from outclass.files import read_json, stamp
from outclass.methods.training import Training
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.errors import InputError
from outclass.runtime.subwords import Splitter, WordSplitter

_TOKENIZER, _TOKENIZER_SETTINGS = "tokenizer.json", "tokenizer_config.json"
_OFFLINE = {"local_files_only": True, "trust_remote_code": False}
_MOST_NAMED = 3


def pretrained_encoder(
    folder: Path, max_length: int, dropout: float | None, **given: Any
) -> Encoder:
    """Copy the pretrained weights. The runs of a job read them from disk once.

    What is `given` and not None replaces the encoder's own conventions.
    """
    model, splitter = _pretrained(folder, given)
    return Encoder(deepcopy(model).requires_grad_(True), splitter, max_length, dropout)


def frozen_encoder(
    folder: Path, max_length: int, vectors: Path | None = None, **given: Any
) -> Encoder:
    """It shares the pretrained weights, since nothing will change them."""
    return FrozenEncoder(*_pretrained(folder, given), max_length, vectors)


def splitter_of(folder: Path, training: Training) -> WordSplitter:
    """Open no more of the encoder than its sub-words need."""
    encoder = Int8Encoder.pretrained(folder, training)
    return (encoder or frozen_encoder(folder, training.max_length)).splitter


def blank_encoder(folder: Path, training: Training, conventions: Conventions) -> Encoder:
    """Build the architecture alone, to be filled with a saved model's weights."""
    from transformers import CONFIG_MAPPING, AutoModel

    with _reading(folder):
        # The first releases ran such an encoder as the class that transformers has for its type.
        if read_json(folder / "config.json").get("model_type") not in CONFIG_MAPPING:
            _refuse_own_code(folder)
        config = _config(folder)
        splitter = Splitter(_tokenizer(folder, config), conventions)
        model = _reader_of(AutoModel.from_config(config, trust_remote_code=False))
    # transformers would put defaults in the place of either, and the answers would change.
    for name in (_TOKENIZER_SETTINGS, *([_TOKENIZER] if splitter.tokenizer.is_fast else [])):
        if not (folder / name).is_file():
            raise InputError(f"the saved model is damaged: it has lost {name}.", folder)
    return (FrozenEncoder if training.freeze else Encoder)(model, splitter, training.max_length)


def save_architecture(encoder: Encoder, folder: Path) -> None:
    with quietly():
        encoder.model.config.save_pretrained(folder)
        encoder.splitter.tokenizer.save_pretrained(folder)


@contextmanager
def quietly() -> Iterator[None]:
    """transformers prints no reports or bars in this block. The host's settings then come back."""
    from transformers.utils import logging

    logger = logging.get_logger()
    level = logger.level
    hook = logging.set_tqdm_hook(lambda bar, given, named: bar(*given, **named | {"disable": True}))
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
        logging.set_tqdm_hook(hook)


def _pretrained(folder: Path, given: dict[str, Any]) -> tuple[Any, Splitter]:
    with _reading(folder):
        files = frozenset((path.name, stamp(path)) for path in folder.iterdir() if path.is_file())
        model, tokenizer = _read(folder.resolve(), files)
        return model, _splitter(tokenizer, Conventions.of(folder, **given))


_splitter = lru_cache(maxsize=1)(Splitter)  # The runs of a job split each word once.


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        # Layers that the checkpoint lacks start the same whichever run loads it first.
        with quietly(), torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The readers of weights and vocabularies raise nothing narrower.
        reason = str(error).strip().partition("\n")[0][:300].rstrip(".")
        raise InputError(
            f"not a usable Hugging Face encoder, or damaged ({reason}). "
            "Copy or download it again, or name another.",
            folder,
        ) from error


@lru_cache(maxsize=1)
def _read(folder: Path, files: object) -> tuple[Any, Any]:
    """Read the model and its tokenizer once, and again if `files` has changed."""
    from transformers import AutoModel

    _refuse_own_code(folder)
    config = _config(folder)
    tokenizer = _tokenizer(folder, config)
    torch.default_generator.manual_seed(0)
    # With kernels, training on a GPU downloads code from the hub.
    whole, report = AutoModel.from_pretrained(
        folder,
        config=config,
        dtype=torch.float32,
        use_kernels=False,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
        **_OFFLINE,
    )
    model = _reader_of(whole)
    _require_weights(whole, model, report, folder)
    # They may still be mapped from their file, and would change if it were written over.
    for weights in model.parameters():
        weights.data = weights.data.clone()
    return model, tokenizer


def _reader_of(model: Any) -> Any:
    return model.encoder if hasattr(model, "decoder") and hasattr(model, "encoder") else model


def _require_weights(whole: Any, used: Any, report: dict[str, Any], folder: Path) -> None:
    """transformers starts a weight at random if the file lacks it, or has it in another shape."""
    absent = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
    needed = set(used.parameters())
    names = [
        name
        for name, weights in whole.named_parameters()
        if name in absent and weights in needed and not name.startswith("pooler.")
    ]
    if names:
        raise InputError(
            f"the encoder lacks {len(names):,} of the weights that its config.json describes, or "
            f"has them in other shapes, such as {', '.join(names[:_MOST_NAMED])}. Save it again "
            "with save_pretrained of transformers, or name another encoder.",
            folder,
        )


def _refuse_own_code(folder: Path) -> None:
    for file in filter(Path.is_file, (folder / "config.json", folder / _TOKENIZER_SETTINGS)):
        if read_json(file).get("auto_map"):
            raise InputError(
                "this encoder needs code of its own (auto_map), which outclass never runs. "
                "Use an encoder whose architecture is part of transformers.",
                file,
            )


def _config(folder: Path) -> Any:
    """Checkpoints in the first BERT's layout, such as BioBERT's, name no model type."""
    from transformers import AutoConfig, BertConfig

    stated = read_json(folder / "config.json")
    early_bert = "model_type" not in stated and (folder / "vocab.txt").is_file()
    reader = BertConfig if early_bert and "type_vocab_size" in stated else AutoConfig
    return reader.from_pretrained(folder, **_OFFLINE)


def _tokenizer(folder: Path, config: Any) -> Any:
    from transformers import AutoTokenizer

    load = partial(AutoTokenizer.from_pretrained, folder, config=config, **_OFFLINE)
    tokenizer = load()
    # Without its files a tokenizer still loads, and knows only its special tokens.
    sources = set(tokenizer.vocab_files_names.values()) - {_TOKENIZER_SETTINGS}
    if sources and not any((folder / name).is_file() for name in {_TOKENIZER, *sources}):
        wanted = " or ".join(sorted(sources))
        raise InputError(f"the tokenizer's vocabulary is missing. It belongs in {wanted}.", folder)
    return load(do_lower_case=False) if _lowers_by_mistake(tokenizer, folder) else tokenizer


def _lowers_by_mistake(tokenizer: Any, folder: Path) -> bool:
    """BERT's tokenizer lower-cases unless it is told not to, even if its vocabulary is cased."""
    settings = folder / _TOKENIZER_SETTINGS
    stated = settings.is_file() and "do_lower_case" in read_json(settings)
    if stated or not getattr(tokenizer, "do_lower_case", False):
        return False
    pieces = tokenizer.get_vocab()
    return sum(bool(re.match("[A-Z]", piece)) for piece in pieces) > len(pieces) / 100
