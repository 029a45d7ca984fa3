"""A baseline with its head: prediction, saving and loading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.loading import blank_encoder, save_architecture
from outclass.encoders.transformer import Encoder
from outclass.files import atomic, scratch_folder
from outclass.heads.base import Candidates, Head
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup
from outclass.metrics.geometry import Geometry
from outclass.runtime.calibration import Calibration
from outclass.runtime.decoders import DecoderName
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.errors import DivergedError, InputError
from outclass.runtime.labels import Labels
from outclass.runtime.manifest import names_beside, read_manifest, require_intact, write_manifest
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import AspectLayer, Sentence
from outclass.runtime.tasks import Task, task_named
from outclass.runtime.unicode_forms import in_plain_form
from outclass.runtime.word_tokenizer import Cutting
from outclass.training.device import autocast, choose_device, own_generators
from outclass.training.saved_plugins import load_plugins, plugin_files
from outclass.training.seen import Seen, text_key
from outclass.training.writing import os_errors, write_tensors

FORMAT = 3
_HEAD_ROWS = 8192
_RARE = 2  # texts of a label, whose weights then point at them
_FROZEN_SENTENCES = 1000  # whose rows, as wide as the encoder, are in memory together


class Model(nn.Module):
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
        self.aspects: AspectLayer | None = None
        self._plugin_files: dict[str, bytes] = {}  # of a model that was loaded
        self.reads_plain_form = True  # of Unicode; before format 3, text was read as it was given
        # These are for a kept model.
        self.decoder: DecoderName = "greedy"
        self.calibration: Calibration | None = None
        self.cutting: Cutting | None = None
        self.seen: Seen | None = None
        self.rare_labels: list[str] = []
        self.pairs: bool | None = None  # whether it learnt from pairs of texts
        self.label_values: dict[str, Any] = {}  # by name, where labels were given as numbers
        network, layer = baseline_spec(setup.baseline.name), head_spec(setup.head.name)
        # Built apart from the network's random start, which heads of one width then share.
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
    def needs_parse(self) -> bool:
        return baseline_spec(self.setup.baseline.name).needs_parse

    def remember(self, sentences: Sequence[Sentence]) -> None:
        """Note what `predict`, `suggest` and a model card need to know of the training text."""
        texts = {(text_key(s), a.label) for s in sentences for a in s.annotations}
        counts = Counter(label for _, label in texts)
        self.rare_labels = sorted(label for label, count in counts.items() if count <= _RARE)
        self.seen = Seen.of([text_key(sentence) for sentence in sentences])
        self.pairs = any(sentence.second for sentence in sentences)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        with autocast(self.device, self.setup.training.precision):
            return self.baseline(sentences)

    @torch.no_grad()
    def represent(self, sentences: Sequence[Sentence]) -> Candidates:
        """The candidates of any number of sentences, in order and without dropout."""
        self.eval()
        sentences = in_plain_form(sentences) if self.reads_plain_form else sentences
        features = []
        labels = [torch.zeros(0, dtype=torch.long, device=self.device)]
        places = [np.zeros((0, 3), dtype=np.int64)]
        for numbers in self._batches(sentences):
            batch = self([sentences[number] for number in numbers])
            assert batch.where is not None
            features.append(batch.features)
            labels.append(batch.gold)
            places.append(
                np.column_stack([np.array(numbers)[batch.where[:, 0]], batch.where[:, 1:]])
            )
        where = np.concatenate(places)
        order = np.argsort(where[:, 0], kind="stable")
        rows = torch.cat(features or [torch.zeros(0, self.head.width, device=self.device)])
        return Candidates(rows[order], torch.cat(labels)[order], where[order])

    @torch.no_grad()
    def score_rows(self, candidates: Candidates) -> Scores:
        """The head's scores and decisions, a few whole sentences at a time."""
        where = candidates.where
        assert where is not None
        cuts = np.unique(np.searchsorted(where[:, 0], where[::_HEAD_ROWS, 0])).tolist()
        probabilities = np.zeros((len(where), len(self.labels)), dtype=np.float32)
        decisions = np.zeros(len(where), dtype=np.int64)
        log_odds = np.zeros(len(where), dtype=np.float32)
        for start, end in zip(cuts, [*cuts[1:], len(where)], strict=False):
            part = Candidates(candidates.features[start:end], where=where[start:end])
            probabilities[start:end] = self.head.scores(part).cpu().numpy()
            decisions[start:end] = chosen = self.head.decide(part).cpu().numpy()
            log_odds[start:end] = self.head.log_odds(part).cpu().numpy()[range(end - start), chosen]
        if not np.isfinite(probabilities).all():
            raise DivergedError("the model's scores are not finite; try a lower lr")
        return Scores(
            self.labels, where, probabilities, decisions, log_odds=np.nan_to_num(log_odds)
        )

    def score(self, sentences: Sequence[Sentence], geometry: bool = False) -> Scores:
        has_geometry = geometry and self.head.width  # without a last layer, all runs have one space
        if self.setup.training.freeze and not has_geometry and len(sentences) > _FROZEN_SENTENCES:
            return self._score_in_parts(sentences)
        candidates = self.represent(sentences)
        scores = self.score_rows(candidates)
        if has_geometry:
            return replace(scores, extras=vars(sample_geometry(self.head, candidates)))
        return scores

    def _score_in_parts(self, sentences: Sequence[Sentence]) -> Scores:
        starts = range(0, len(sentences), _FROZEN_SENTENCES)
        parts = [self.score(sentences[start : start + _FROZEN_SENTENCES]) for start in starts]
        for start, part in zip(starts, parts, strict=True):
            part.where[:, 0] += start
        columns = ((p.where, p.probabilities, p.decisions, p.decision_log_odds()) for p in parts)
        where, probabilities, decisions, log_odds = map(np.concatenate, zip(*columns, strict=True))
        return Scores(self.labels, where, probabilities, decisions, log_odds=log_odds)

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Sentence numbers by length. On a CPU, small batches stay in the cache."""
        limit, splitter = (
            640 if self.device.type == "cpu" else 10_000,
            self.baseline.encoder.splitter,
        )
        texts = [self.baseline.texts(sentence) for sentence in sentences]
        splitter.learn(text for group in texts for text in group)
        self.baseline.encoder.expect([text for group in texts for text in group])
        sizes = [sum(len(splitter.split(text).ids) for text in group) for group in texts]
        batch, pieces = [], 0
        for number in sorted(range(len(sentences)), key=sizes.__getitem__):
            if texts[number] and (self.labels.unit != "example" or sentences[number].annotations):
                batch.append(number)
                pieces += sizes[number]
            if pieces >= limit:
                yield batch
                batch, pieces = [], 0
        if batch:
            yield batch

    def save(self, folder: Path) -> None:
        """A self-contained folder that loads offline."""
        with os_errors(folder), atomic(folder) as draft:
            draft.mkdir()
            description = {
                "format": FORMAT,
                "task": self.task.name,
                "aspects": self.aspects,
                "decoder": self.decoder,
                "labels": self.labels.names,
                "setup": self.setup.model_dump(mode="json"),
                "facts": self.baseline.facts,
                "calibration": self.calibration,
                "cutting": self.cutting and asdict(self.cutting),
                "seen": self.seen and self.seen.stored(),
                "rare_labels": self.rare_labels,
                "pairs": self.pairs,
                "label_values": self.label_values,
                "reads_plain_form": self.reads_plain_form,
                "conventions": self.baseline.encoder.splitter.conventions._asdict(),
            }
            for name, code in (self._plugin_files or plugin_files(self.setup)).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(code)
            save_architecture(self.baseline.encoder, draft / "encoder")
            write_tensors(self.state_dict(), draft / "weights.safetensors")
            write_manifest(draft / "model.json", description)

    def files(self) -> dict[str, bytes]:
        """The saved form, by each file's name."""
        with scratch_folder() as scratch:
            self.save(folder := scratch / "model")
            names = ["model.json", *names_beside(folder / "model.json")]
            return {name: (folder / name).read_bytes() for name in names}

    @classmethod
    @own_generators()
    def load(cls, folder: Path, trust_plugins: bool = False) -> "Model":
        try:
            stored = read_manifest(folder / "model.json", FORMAT)
            require_intact(folder, checksums := stored.get("files", {}), checksums)
            setup = Setup(**stored["setup"])
            code = load_plugins(setup, folder, checksums, trust_plugins)
            labels = Labels(stored["labels"], baseline_spec(setup.baseline.name).unit)
            encoder = blank_encoder(
                folder / "encoder",
                setup.training.max_length,
                bool(setup.training.freeze),
                Conventions(**stored.get("conventions", {})),
            )
            task = task_named(stored["task"])
            model = cls(setup, task, labels, encoder, stored["facts"], fresh=False)
            model._plugin_files, model.aspects = code, stored.get("aspects")
            model.decoder = stored.get("decoder", "greedy")
            model.calibration = Calibration.read(stored.get("calibration"))
            model.cutting = Cutting.read(stored.get("cutting"))
            model.seen = Seen.read(stored.get("seen"))
            model.rare_labels = stored.get("rare_labels", [])
            model.pairs, model.label_values = stored.get("pairs"), stored.get("label_values", {})
            model.reads_plain_form = stored.get("reads_plain_form", False)
            model.load_state_dict(safetensors.torch.load_file(folder / "weights.safetensors"))
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            RuntimeError,
            safetensors.SafetensorError,
        ) as error:
            raise InputError(f"not a saved outclass model, or damaged: {error}", folder) from error
        return model.to(choose_device()).eval()


_POINTS = 2000  # of each class: every CoNLL-2003 test entity, and a sample of the Universum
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
    # Well beyond the data, where open and closed boundaries differ most.
    low, high = points.amin(0), points.amax(0)
    low, high = low - (high - low) / 3 - 1e-3, high + (high - low) / 3 + 1e-3
    centres = (torch.arange(_GRID, device=points.device) + 0.5) / _GRID
    grid = low + (high - low) * torch.cartesian_prod(centres, centres).flip(1)
    regions = head.decide(Candidates(grid)).view(_GRID, _GRID).short().cpu().numpy()
    return Geometry(
        kept.points, kept.classes, regions, torch.stack([low, high], 1).flatten().cpu().numpy()
    )
