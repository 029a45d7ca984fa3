"""A baseline with its head: prediction, saving and loading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.datasets.parser import with_parses
from outclass.encoders.frozen import BATCH_PIECES
from outclass.encoders.int8 import Int8Encoder
from outclass.encoders.loading import blank_encoder, save_architecture
from outclass.encoders.precision import Backend, choose_backend, computing
from outclass.encoders.transformer import Encoder
from outclass.heads.base import Candidates, Head
from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup
from outclass.metrics.geometry import Geometry
from outclass.runtime.bloom_filter import BloomFilter, text_key
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.errors import DivergedError
from outclass.runtime.labels import Labels
from outclass.runtime.manifest import MODEL, opening
from outclass.runtime.model import Ranges, Scorer, joined
from outclass.runtime.onnx_model import HEAD_ARRAYS, WEIGHTS
from outclass.runtime.scores import Scores, gold_labels
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text, batches
from outclass.runtime.tasks import Task, task_named
from outclass.runtime.unicode_forms import normalise_words
from outclass.training.device import choose_device, own_generators
from outclass.training.onnx_form import saves_onnx_form, write_encoder, write_head
from outclass.training.saved_plugins import load_plugins, plugin_files
from outclass.training.writing import write_tensors, writing

_ENCODER = "baseline.encoder.model."  # The names of its weights start with this.
_HEAD_ROWS = 8192
_RARE = 2  # The weights of a label with so few texts point at those texts.
_FROZEN_SENTENCES = 1000  # Their rows, as wide as the encoder, are in memory together.


class Model(nn.Module, Scorer):
    """Joins a baseline and a head in torch, to be trained, to score sentences and to be saved."""

    def __init__(
        self,
        setup: Setup,
        task: Task,
        labels: Labels,
        encoder: Encoder,
        facts: dict[str, Any],
        fresh: bool = True,
    ):
        super().__init__()
        self.setup, self.task, self.labels = setup, task, labels
        self.rare_labels: list[str] = []
        self.prefers_float32 = False  # A fitted or loaded model does, and a run's does not.
        self._plugin_files: dict[str, bytes] = {}  # A loaded model keeps those of its folder.
        network, layer = baseline_spec(setup.baseline.name), head_spec(setup.head.name)
        # The head draws apart from the network, whose start heads of one width then share.
        with torch.random.fork_rng(devices=[]):
            self.head: Head = layer.load()(labels, setup.head.typed(layer, files=fresh))
        options = setup.baseline.typed(network, files=fresh)
        blueprint = Blueprint(encoder, labels, self.head.width, options, facts)
        self.baseline: Baseline = network.load()(blueprint)
        if fresh:
            self.baseline.load_resources()
        # A fused optimiser pairs a weight with its gradient and state by their place in memory.
        for parameter in self.parameters():
            parameter.data = parameter.data.contiguous()

    @property
    def device(self) -> torch.device:
        return self.baseline.encoder.device

    @property
    def backend(self) -> Backend:
        """Choose how the model computes.

        Under `auto`, saved models and frozen encoders answer alike on every device.
        """
        if isinstance(self.baseline.encoder, Int8Encoder):
            return "torch"  # Only the layers above the encoder are left to it.
        training, width = self.setup.training, self.baseline.encoder.width
        exact = self.prefers_float32 or bool(training.freeze)
        return choose_backend(self.device, training.precision, width, exact)

    @property
    def precision(self) -> str:
        """Name the precision that the encoder really computes in, whatever the setting asks for."""
        if isinstance(self.baseline.encoder, Int8Encoder):
            return "int8"
        rounds = self.backend == "bfloat16" and not self.setup.training.freeze
        return "bfloat16" if rounds else "float32"

    def record_training_texts(self, sentences: Sequence[Sentence]) -> None:
        """Note what `predict`, `suggest` and a model card need to know of the training text."""
        texts = {(text_key(s), a.label) for s in sentences for a in s.annotations}
        counts = Counter(label for _, label in texts)
        self.rare_labels = sorted(label for label, count in counts.items() if count <= _RARE)
        self.training_texts = BloomFilter.of([text_key(sentence) for sentence in sentences])
        self.pairs = any(sentence.second for sentence in sentences)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        with computing(self.device, self.backend):
            rows = self.baseline(list(map(self.task.as_input, sentences)))
        if not self.labels.multi_label:
            return rows
        gold = gold_labels(sentences, rows.where, self.labels)
        return replace(rows, labels=torch.from_numpy(gold).to(self.device))

    def texts(self, sentence: Sentence) -> list[Text]:
        return self.baseline.texts(self.task.as_input(sentence))

    @torch.no_grad()
    def represent(self, sentences: Sequence[Sentence]) -> Candidates:
        """Return the candidates of any number of sentences, in order and without dropout."""
        self.eval()
        sentences = normalise_words(sentences) if self.normalises_unicode else sentences
        features = []
        labels = [torch.zeros(0, dtype=torch.long, device=self.device)]
        places = [np.zeros((0, 3), dtype=np.int64)]
        # Within one such block, the weights are rounded to bfloat16 only once.
        with computing(self.device, self.backend):
            for numbers in self._batches(sentences):
                batch = self([sentences[number] for number in numbers])
                assert batch.where is not None
                features.append(batch.features)
                labels.append(batch.gold)
                places.append(np.c_[np.array(numbers)[batch.where[:, 0]], batch.where[:, 1:]])
        where = np.concatenate(places)
        order = np.argsort(where[:, 0], kind="stable")
        rows = torch.cat(features or [torch.zeros(0, self.head.width, device=self.device)])
        return Candidates(rows[order], torch.cat(labels)[order], where[order])

    @torch.no_grad()
    def score_rows(self, candidates: Candidates) -> Scores:
        """Ask the head for its scores and decisions, a few whole sentences at a time."""
        where = candidates.where
        assert where is not None
        cuts = np.unique(np.searchsorted(where[:, 0], where[::_HEAD_ROWS, 0])).tolist()
        probabilities = np.zeros((len(where), len(self.labels)), dtype=np.float32)
        decisions = np.zeros(len(where), dtype=np.int64)
        log_odds = np.zeros(len(where), dtype=np.float32)
        for start, end in pairwise([*cuts, len(where)]):
            part = Candidates(candidates.features[start:end], where=where[start:end])
            probabilities[start:end] = self.head.scores(part).cpu().numpy()
            decisions[start:end] = chosen = self.head.decide(part).cpu().numpy()
            log_odds[start:end] = self.head.log_odds(part).cpu().numpy()[range(end - start), chosen]
        if not np.isfinite(probabilities).all():
            raise DivergedError("the model's scores are not finite; try a lower lr")
        return Scores(
            self.labels, where, probabilities, decisions, np.nan_to_num(log_odds)
        ).by_text()

    def score(self, sentences: Sequence[Sentence], geometry: bool = False) -> Scores:
        if baseline_spec(self.setup.baseline.name).needs_parse:
            sentences = with_parses(sentences)
        # Without a last layer all runs have the same space, and label sets are no classes in it.
        if geometry and self.head.width and not self.labels.multi_label:
            rows = self.represent(sentences)
            return replace(self.score_rows(rows), extras=vars(sample_geometry(self.head, rows)))
        if not self.setup.training.freeze or len(sentences) <= _FROZEN_SENTENCES:
            return self.score_rows(self.represent(sentences))
        cuts = range(_FROZEN_SENTENCES, len(sentences), _FROZEN_SENTENCES)
        parts = np.split(np.arange(len(sentences)), cuts)
        return joined([self.score([sentences[n] for n in numbers]) for numbers in parts], parts)

    @torch.no_grad()
    def embed(self, texts: Sequence[Text], ranges: Ranges, owners: Sequence[int]) -> np.ndarray:
        return self.baseline.encoder(texts).mean_of(ranges, owners).cpu().numpy()

    def _batches(self, sentences: Sequence[Sentence]) -> list[list[int]]:
        """Group the numbers of the sentences that have candidates by their length."""
        encoder, texts = self.baseline.encoder, list(map(self.texts, sentences))
        encoder.expect(every := list(chain(*texts)))
        pieces = dict(zip(every, encoder.splitter.split_all(every), strict=True))
        sizes = {
            number: sum(len(pieces[text].ids) for text in group)
            for number, group in enumerate(texts)
            if group and (self.labels.unit != "example" or sentences[number].annotations)
        }
        # An ONNX graph divides what it is given among its threads, so it takes as much as a GPU.
        kind = "cuda" if isinstance(encoder, Int8Encoder) else self.device.type
        order, limit = sorted(sizes, key=sizes.__getitem__), BATCH_PIECES[kind]
        return [order[batch] for batch in batches(sorted(sizes.values()), limit)]

    def save(self, folder: Path) -> None:
        encoder, tensors = self.baseline.encoder, self.state_dict()
        description = self.description() | {
            "setup": self.setup.model_dump(mode="json"),
            "facts": self.baseline.facts,
            "rare_labels": self.rare_labels,
            "conventions": encoder.splitter.conventions._asdict(),
        }
        with writing(folder / MODEL, description) as draft:
            for name, code in (self._plugin_files or plugin_files(self.setup)).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(code)
            if is_quick := saves_onnx_form(self):
                description |= write_head(self, draft)
                if isinstance(self.head, FullBatch):  # All its arrays have just been written.
                    tensors = {k: v for k, v in tensors.items() if not k.startswith("head.")}
            write_tensors(tensors, draft / WEIGHTS)
            if not isinstance(encoder, Int8Encoder):
                save_architecture(encoder, draft / "encoder")
            if is_quick or isinstance(encoder, Int8Encoder):
                description |= write_encoder(self, draft, weights=(draft / WEIGHTS, _ENCODER))

    @classmethod
    @own_generators()
    def load(cls, folder: Path, trust_plugins: bool = False) -> "Model":
        """Open a saved model on the best device, after checking its files."""
        with opening(folder / MODEL) as stored:
            setup, task = Setup(**stored["setup"]), task_named(stored["task"])
            code = load_plugins(setup, folder, stored["files"], trust_plugins)
            labels = Labels(stored["labels"], task.unit(baseline_spec(setup.baseline.name).unit))
            encoder: Encoder
            if stored.get("precision") == "int8":
                encoder = Int8Encoder.saved(folder, stored["encoder"])
            else:
                conventions = Conventions(**stored.get("conventions", {}))
                encoder = blank_encoder(folder / "encoder", setup.training, conventions)
            model = cls(setup, task, labels, encoder, stored["facts"], fresh=False)
            model.restore(stored)
            model.prefers_float32 = True
            model._plugin_files, model.rare_labels = code, stored.get("rare_labels", [])
            tensors = safetensors.torch.load_file(folder / WEIGHTS)
            if isinstance(model.head, FullBatch) and HEAD_ARRAYS in stored["files"]:
                with np.load(folder / HEAD_ARRAYS) as arrays:
                    tensors |= {f"head.{k}": torch.from_numpy(v) for k, v in arrays.items()}
            model.load_state_dict(tensors)
        return model.to(choose_device()).eval()


_POINTS = 2000  # A class keeps this many, which is enough for every CoNLL-2003 test entity.
_GRID = 200


@torch.no_grad()
def sample_geometry(head: Head, candidates: Candidates) -> Geometry:
    gold = candidates.gold.cpu().numpy()
    order = np.random.RandomState(0).permutation(len(gold))
    rows = np.concatenate([order[gold[order] == k][:_POINTS] for k in range(len(head.labels))])
    points = candidates.features[rows]
    kept = Geometry(points.cpu().numpy(), gold[rows].astype(np.int32))
    if getattr(head.options, "dimension", None) != 2 or not len(rows):
        return kept
    # The grid reaches well beyond the data, where open and closed boundaries differ most.
    low, high = points.amin(0), points.amax(0)
    low, high = low - (high - low) / 3 - 1e-3, high + (high - low) / 3 + 1e-3
    centres = (torch.arange(_GRID, device=points.device) + 0.5) / _GRID
    grid = low + (high - low) * torch.cartesian_prod(centres, centres).flip(1)
    regions = head.decide(Candidates(grid)).view(_GRID, _GRID).short().cpu().numpy()
    return Geometry(
        kept.points, kept.classes, regions, torch.stack([low, high], 1).flatten().cpu().numpy()
    )
