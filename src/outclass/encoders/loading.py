"""Encoders from folders in the Hugging Face layout."""

from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from outclass.encoders.pieces import Splitter
from outclass.encoders.transformer import Encoder
from outclass.errors import InputError

logging.set_verbosity_error()
logging.disable_progress_bar()


def pretrained_encoder(folder: Path, max_length: int, dropout: float | None) -> Encoder:
    """A fresh copy of the pretrained weights. The runs of a bundle read them from disk once."""
    model, splitter = _read(folder, weights=True)
    return Encoder(deepcopy(model), splitter, max_length, dropout)


def blank_encoder(folder: Path, max_length: int) -> Encoder:
    """The architecture alone, to be filled with a saved model's weights."""
    return Encoder(*_read.__wrapped__(folder, weights=False), max_length)


def save_architecture(encoder: Encoder, folder: Path) -> None:
    encoder.model.config.save_pretrained(folder)
    encoder.splitter.tokenizer.save_pretrained(folder)


@lru_cache(maxsize=1)
def _read(folder: Path, weights: bool) -> tuple[Any, Splitter]:
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        # Layers that the checkpoint lacks start the same whichever run loads it first.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            if weights:
                model = AutoModel.from_pretrained(
                    folder, dtype=torch.float32, local_files_only=True
                )
            else:
                model = AutoModel.from_config(AutoConfig.from_pretrained(folder))
    except (OSError, ValueError) as error:
        raise InputError(f"not a usable Hugging Face encoder: {error}", folder) from error
    if hasattr(model, "decoder") and hasattr(model, "encoder"):
        model = model.encoder
    return model, Splitter(tokenizer)
