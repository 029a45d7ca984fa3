"""An encoder of the BERT family, as its configuration and its weights describe it."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from torch import Tensor

SUMMARY = ("model_type", "num_hidden_layers", "hidden_size")  # A saved graph keeps these settings.
_COUNT_FROM_ZERO = {"bert", "distilbert"}
_COUNT_AFTER_PADDING = {"camembert", "mpnet", "roberta", "xlm-roberta"}
_DISTILBERT = {
    "dim": "hidden_size",
    "hidden_dim": "intermediate_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "activation": "hidden_act",
}
# Each member of the family has its own names for the same parts.
_PARTS = {
    r"^(bert|distilbert|mpnet|roberta)\.": "",
    r"^(encoder|transformer)\.(layer\.)?|embeddings\.(?=\w+_embeddings)": "",
    r"gamma$": "weight",
    r"beta$": "bias",
    r"attention\.(self\.query|attn\.q|q_lin)": "query",
    r"attention\.(self\.key|attn\.k|k_lin)": "key",
    r"attention\.(self\.value|attn\.v|v_lin)": "value",
    r"attention\.(output\.dense|attn\.o|out_lin)": "attention_output",
    r"attention\.(output\.)?LayerNorm|sa_layer_norm": "attention_norm",
    r"intermediate\.dense|ffn\.lin1": "up",
    r"output\.dense|ffn\.lin2": "down",
    r"output\.LayerNorm|output_layer_norm": "output_norm",
}


class Bert:
    """BERT, RoBERTa, XLM-R, MPNet or DistilBERT. `Bert.of` tells whether an encoder is one."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Tensor]):
        config = {_DISTILBERT.get(key, key): value for key, value in config.items()}
        self.config, self._weights = config, weights
        self.names = {_part_name(name): name for name in weights}
        self.model_type: str = config["model_type"]
        self.width: int = config["hidden_size"]
        self.depth: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        self.types: int = (
            0 if self.model_type in ("distilbert", "mpnet") else config["type_vocab_size"]
        )
        padding = 1 if self.model_type == "mpnet" else config.get("pad_token_id", 1)
        self.first_position: int = padding + 1 if self.model_type in _COUNT_AFTER_PADDING else 0
        self.positions: int = config["max_position_embeddings"] - self.first_position

    @classmethod
    def of(cls, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> "Bert | None":
        """None for any other encoder, and for one whose weights are not as it describes them."""
        try:
            bert = cls(config, weights)
            shapes = bert._shapes().items()
            is_whole = all(weights[bert.names[part]].shape == shape for part, shape in shapes)
        except (KeyError, TypeError):
            return None
        is_usual = (
            bert.model_type in _COUNT_FROM_ZERO | _COUNT_AFTER_PADDING
            and bert.config.get("hidden_act", "gelu") == "gelu"
            and config.get("position_embedding_type", "absolute") == "absolute"
            and not config.get("is_decoder")
        )
        return bert if is_whole and is_usual else None

    @property
    def summary(self) -> dict[str, Any]:
        return {name: self.config[name] for name in SUMMARY}

    def __getitem__(self, part: str) -> np.ndarray:
        return self._weights[self.names[part]].float().numpy(force=True)

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        width, inner = self.width, self.config["intermediate_size"]
        weights: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (width,)}
        layer: dict[str, tuple[int, ...]]
        layer = dict.fromkeys(("query", "key", "value", "attention_output"), (width, width))
        layer |= {"up": (inner, width), "down": (width, inner)}
        layer |= dict.fromkeys(("attention_norm", "output_norm"), (width,))
        weights |= {f"{n}.{part}": layer[part] for n, part in product(range(self.depth), layer)}
        biases = {f"{part}.bias": shape[:1] for part, shape in weights.items()}
        weights["word_embeddings"] = self.config["vocab_size"], width
        weights["position_embeddings"] = self.config["max_position_embeddings"], width
        if self.types:
            weights["token_type_embeddings"] = self.types, width
        if self.model_type == "mpnet":
            weights["relative_attention_bias"] = 32, self.heads
        return {f"{part}.weight": shape for part, shape in weights.items()} | biases


def _part_name(name: str) -> str:
    for pattern, part in _PARTS.items():
        name = re.sub(pattern, part, name)
    return name
