"""A frozen encoder in 8-bit integers, which needs neither transformers nor torch's products.

A head is fitted to the states of the very graph that its saved model will answer with.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from zlib import crc32

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from outclass.encoders.bert import Bert
from outclass.encoders.frozen import FrozenEncoder
from outclass.files import atomic, cache_folder, digest, read_json, stamp
from outclass.methods.training import Training
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.onnx_encoder import GRAPH, TOKENIZER, FileSplitter, OnnxEncoder, open_graph
from outclass.runtime.subwords import Pieces, Specials

_VERSION = "int8"  # It names cached graphs and vectors, so it must change when a graph does.
_WORTH_CACHING = 10_000_000  # bytes
_NORMALISING = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
_UNKNOWN = ("[UNK]", "<unk>")


class Graph(NamedTuple):
    content: bytes
    session: Any

    @classmethod
    def of(cls, content: bytes) -> "Graph":
        return cls(content, open_graph(content))


class Int8Encoder(FrozenEncoder):
    """It has no torch model, so it serves only the baselines that pool its states.

    `graph_of` is given the layers that are read, and is not called while all vectors are cached.
    """

    splitter: Any
    _place: Tensor

    def __init__(
        self,
        config: Mapping[str, Any],
        splitter: FileSplitter,
        window: int,
        graph_of: Callable[[Any], Graph],
        vectors: Path | None = None,
    ):
        nn.Module.__init__(self)
        self.config, self.width = SimpleNamespace(**config), config["hidden_size"]
        self.splitter, self.window, self.layers = splitter, window, None
        self.vectors, self._variant, self._graph_of = vectors, f"{window}-{_VERSION}", graph_of
        self.register_buffer("_place", torch.empty(0), persistent=False)

    @classmethod
    def pretrained(
        cls, folder: Path, training: Training, vectors: Path | None = None
    ) -> "Int8Encoder | None":
        """Return None unless this is a sound encoder of the BERT family, in the usual files."""
        files = frozenset((path.name, stamp(path)) for path in folder.glob("*.*"))
        folder = folder.resolve()
        if not (found := _read(folder, files, training.prompt, training.pooling)):
            return None
        config, splitter, longest = found
        window = splitter.frozen_window(splitter.window(training.max_length, longest))
        return cls(config, splitter, window, partial(_graph, folder, files), vectors)

    @classmethod
    def saved(cls, folder: Path, settings: Mapping[str, Any]) -> "Int8Encoder":
        graph, splitter = (
            Graph.of((folder / GRAPH).read_bytes()),
            FileSplitter.saved(folder, settings),
        )
        return cls(settings["config"], splitter, settings["window"], lambda layers: graph)

    @property
    def device(self) -> torch.device:
        """The graph runs on the CPU, and its states go to wherever the model was moved."""
        return self._place.device

    @property
    def graph(self) -> Graph:
        return self._graph_of(self.layers)

    def _compute(self, texts: Sequence[Pieces]) -> list[Tensor]:
        encoder = OnnxEncoder(self.graph.session, self.splitter, self.window, frozen=True)
        states = encoder.states(texts, torch.get_num_threads())
        pieces, summaries, means = (torch.from_numpy(part).half() for part in states)
        split = pieces.split([len(text.ids) for text in texts])
        return list(map(torch.vstack, zip(split, summaries, means, strict=True)))


@lru_cache(maxsize=1)
def _read(
    folder: Path, files: object, prompt: str | None, pooling: Any
) -> tuple[dict[str, Any], FileSplitter, int] | None:
    """Read the configuration, the splitter and the longest input once, and again if `files` change.

    Whatever is unusual is left to transformers, which knows more layouts and says what is wrong.
    """
    try:
        bert, file = _bert(folder), folder / "tokenizer_config.json"
        settings = read_json(file) if file.is_file() else {}
        tokenizer = Tokenizer.from_str(text := (folder / TOKENIZER).read_text("utf-8"))
        conventions = Conventions.of(folder, prompt, pooling)
        names = filter(None, (getattr(tokenizer.model, "unk_token", None), *_UNKNOWN))
        unknown = next(n for n in map(tokenizer.token_to_id, names) if n is not None)
    except Exception:  # The readers of weights and vocabularies raise nothing narrower.
        return None
    if not bert or bert.config.get("auto_map") or _overrules(settings, tokenizer):
        return None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    probe = tokenizer.encode("a", "b")
    specials = Specials.around(probe.ids, probe.special_tokens_mask, probe.type_ids, unknown)
    longest = min(bert.positions, settings.get("model_max_length") or bert.positions)
    return bert.summary, FileSplitter(text, specials, conventions), longest


def _overrules(settings: Mapping[str, Any], tokenizer: Tokenizer) -> bool:
    """transformers may build another tokenizer from the settings than its own file describes."""
    if settings.get("auto_map") or not tokenizer.post_processor:
        return True
    return any(
        key in settings and getattr(tokenizer.normalizer, name, settings[key]) != settings[key]
        for key, name in _NORMALISING.items()
    )


@lru_cache(maxsize=1)
def _graph(folder: Path, files: frozenset[Any], layers: range | None) -> Graph:
    """Writing a graph takes seconds, so that of an encoder from the hub is cached on disk."""
    place = cache_folder() / "graphs" / digest([_VERSION, sorted(files), list(layers or ())])
    for file in place.glob("*.onnx"):
        with suppress(OSError):
            if file.stem == str(crc32(content := file.read_bytes())):
                return Graph.of(content)
    content = _write_graph(folder, layers)
    if folder.parent.name == "snapshots" and len(content) >= _WORTH_CACHING:
        with suppress(OSError), atomic(place / f"{crc32(content)}.onnx") as draft:
            draft.write_bytes(content)
    return Graph.of(content)


def _write_graph(folder: Path, layers: range | None) -> bytes:
    from outclass.encoders.bert_graph import bert_graph  # onnx takes most of a second to import.

    bert = _bert(folder)
    assert bert
    return bert_graph(bert, [layers] if layers else [], int8=True).SerializeToString()


def _bert(folder: Path) -> Bert | None:
    return Bert.of(read_json(folder / "config.json"), load_file(folder / "model.safetensors"))
