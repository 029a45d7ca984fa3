"""A tiny untrained BERT, for checks that need a real encoder but no download."""

import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.encoders.loading import quietly

_SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def write_toy_encoder(
    folder: Path, width: int = 32, layers: int = 1, heads: int = 2, inner: int = 64
) -> Path:
    """Its vocabulary is the sample corpora's words, and single characters for the rest."""
    text = " ".join(path.read_text("utf-8") for path in sorted(PACKAGE_DATA.glob("sample/*/*.*")))
    words = "".join(c if c.isalpha() else " " for c in text.lower()).split()
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = dict.fromkeys([*_SPECIALS, *characters, *(f"##{c}" for c in characters), *words])
    BertTokenizer({piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        intermediate_size=inner,
        initializer_range=0.1,
    )
    with quietly(), torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    return folder
