"""Encoders from folders in the Hugging Face layout."""

import re
from copy import deepcopy
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertConfig
from transformers.utils import logging

from outclass.encoders.frozen import FrozenEncoder
from outclass.encoders.pieces import Splitter
from outclass.encoders.transformer import Encoder
from outclass.errors import InputError
from outclass.files import read_json

logging.set_verbosity_error()
logging.disable_progress_bar()

_TOKENIZER, _TOKENIZER_SETTINGS = "tokenizer.json", "tokenizer_config.json"


def pretrained_encoder(folder: Path, max_length: int, dropout: float | None) -> Encoder:
    """A fresh copy of the pretrained weights. The runs of a job read them from disk once."""
    model, splitter = _read(folder, weights=True)
    return Encoder(deepcopy(model).requires_grad_(True), splitter, max_length, dropout)


def frozen_encoder(folder: Path, max_length: int, vectors: Path | None = None) -> Encoder:
    """The pretrained weights themselves, which nothing will change."""
    return FrozenEncoder(*_read(folder, weights=True), max_length, vectors)


def blank_encoder(folder: Path, max_length: int, frozen: bool = False) -> Encoder:
    """The architecture alone, to be filled with a saved model's weights."""
    model, splitter = _read.__wrapped__(folder, weights=False)
    # transformers would put defaults in the place of either, and the answers would change.
    for name in (_TOKENIZER_SETTINGS, *([_TOKENIZER] if splitter.tokenizer.is_fast else [])):
        if not (folder / name).is_file():
            raise InputError(f"the saved model is damaged: it has lost {name}.", folder)
    if frozen:
        return FrozenEncoder(model, splitter, max_length, None)
    return Encoder(model, splitter, max_length)


def save_architecture(encoder: Encoder, folder: Path) -> None:
    encoder.model.config.save_pretrained(folder)
    encoder.splitter.tokenizer.save_pretrained(folder)


@lru_cache(maxsize=1)
def _read(folder: Path, weights: bool) -> tuple[Any, Splitter]:
    try:
        config = _config(folder)
        tokenizer = _tokenizer(folder, config)
        # Layers that the checkpoint lacks start the same whichever run loads it first.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            if weights:
                # With kernels, training on a GPU downloads code from the hub.
                model = AutoModel.from_pretrained(
                    folder,
                    config=config,
                    dtype=torch.float32,
                    local_files_only=True,
                    use_kernels=False,
                )
            else:
                model = AutoModel.from_config(config)
    except (OSError, ValueError) as error:
        raise InputError(f"not a usable Hugging Face encoder: {error}", folder) from error
    if hasattr(model, "decoder") and hasattr(model, "encoder"):
        model = model.encoder
    return model, Splitter(tokenizer)


def _config(folder: Path) -> Any:
    """Checkpoints in the first BERT's layout, such as BioBERT's, name no model type."""
    stated = read_json(folder / "config.json")
    early_bert = "model_type" not in stated and (folder / "vocab.txt").is_file()
    reader = BertConfig if early_bert and "type_vocab_size" in stated else AutoConfig
    return reader.from_pretrained(folder, local_files_only=True)


def _tokenizer(folder: Path, config: Any) -> Any:
    load = partial(AutoTokenizer.from_pretrained, folder, config=config, local_files_only=True)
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
