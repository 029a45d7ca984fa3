"""The baselines: their options and recipes. docs/methods.md gives the sources."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from outclass.methods.spec import BaselineSpec, Recipe
from outclass.methods.training import Share
from outclass.settings import LocalFile, Settings

# Table 5 of the one-vs-all AUC paper.
TABLE_5: dict[str, Any] = {
    "epochs": 100,
    "batch_size": 64,
    "lr": 1e-5,
    "head_lr": None,
    "weight_decay": 1e-4,
    "epsilon": 1e-6,
    "schedule": "constant",
    "warmup": 0.0,
    "clip": None,
    "dropout": 0.1,
    "max_length": 128,
}
# BERT's usual fine-tuning, from which the other published recipes depart.
FINE_TUNING: dict[str, Any] = {
    "epochs": 10,
    "batch_size": 32,
    "lr": 3e-5,
    "head_lr": None,
    "warmup": 0.06,
    "max_length": 128,
    "select_on_dev": True,
}


class DropoutOptions(Settings):
    dropout: Share = 0.1


class BilstmOptions(DropoutOptions):
    hidden: PositiveInt = 128  # in each direction


class SpannerOptions(DropoutOptions):
    max_span: Annotated[int, Field(ge=1, le=64)] = 4  # words
    universum_weight: PositiveFloat = 0.5


class SmoothingOptions(DropoutOptions):
    # These are below the published values, which are for 50 epochs of the whole corpus.
    epsilon: Share = 0.1  # of a gold span's probability, shared among its neighbours
    reach: Annotated[int, Field(ge=1, le=8)] = 1
    word_dropout: Share = 0.2
    lstm_dropout: Share = 0.1


class AGcnOptions(DropoutOptions):
    layers: Annotated[int, Field(ge=1, le=16)] = 2


class TammOptions(DropoutOptions):
    order: PositiveInt = 2  # how many edges away an in-entity memory reaches


class MimllnOptions(Settings):
    dropout: Share = 0.3
    vectors: LocalFile | None = None  # in GloVe's text format
    vocabulary: PositiveInt = 100_000  # how many of its words to read


class ScaptOptions(DropoutOptions):
    corpus: LocalFile | None = None  # labelled sentences to pre-train on
    # Each run pre-trains anew, so these are far cheaper than the published values.
    pretraining_epochs: NonNegativeInt = 1
    pretraining_lr: PositiveFloat | None = 3e-5
    decoder_layers: Annotated[int, Field(ge=1, le=24)] = 1


Depth = Annotated[float, Field(ge=0, le=1)]  # a layer, as a share of the encoder's depth


class WordVectorsOptions(Settings):
    lowest_layer: Depth = 0.58  # of 12, the 7th to the 10th
    highest_layer: Depth = 0.83
    shape: bool = True


class TextVectorsOptions(Settings):
    lowest_layer: Depth = 0.75
    highest_layer: Depth = 1.0


class TextWordsOptions(TextVectorsOptions):
    lowest_layer: Depth = 0.5


BASELINES = (
    BaselineSpec(
        name="tagger",
        summary="A tag for each word, from its first sub-word",
        implementation="outclass.baselines.tagger:Tagger",
        options=DropoutOptions,
        tasks=("ner",),
        unit="token",
        published=Recipe(training=TABLE_5),
    ),
    BaselineSpec(
        name="bilstm-tagger",
        summary="The tagger with a BiLSTM over its words, as in BiLSTM-CRF",
        implementation="outclass.baselines.bilstm_tagger:BilstmTagger",
        options=BilstmOptions,
        tasks=("ner",),
        unit="token",
        published=Recipe(training=TABLE_5 | {"lr": 3e-4}),
    ),
    BaselineSpec(
        name="spanner",
        summary="SpanNER: a label for every span of up to four words",
        implementation="outclass.baselines.spanner:SpanNer",
        options=SpannerOptions,
        version=2,
        tasks=("ner",),
        unit="span",
        tuned=Recipe(training={"head_lr": 1e-3}),
        published=Recipe(
            {"dropout": 0.2},
            FINE_TUNING
            | {"epochs": 30, "batch_size": 10, "lr": 1e-5, "betas": (0.9, 0.98)}
            | {"warmup": 0.0, "dropout": 0.2},
        ),
    ),
    BaselineSpec(
        name="boundary-smoothing",
        summary="A biaffine scorer of all spans, with targets smoothed over near misses",
        implementation="outclass.baselines.boundary_smoothing:BoundarySmoothing",
        options=SmoothingOptions,
        version=2,
        tasks=("ner",),
        unit="span",
        published=Recipe(
            {"epsilon": 0.3, "word_dropout": 0.5, "lstm_dropout": 0.4, "dropout": 0.2},
            FINE_TUNING
            | {"epochs": 50, "batch_size": 48, "lr": 2e-5, "head_lr": 2e-3, "warmup": 0.2}
            | {"clip": 5.0, "dropout": 0.2, "max_length": 512},
        ),
    ),
    BaselineSpec(
        name="entity-marker",
        summary="A relation from markers placed around its two arguments",
        implementation="outclass.baselines.entity_marker:EntityMarker",
        options=DropoutOptions,
        tasks=("relation",),
        unit="example",
        published=Recipe(training=FINE_TUNING),
    ),
    BaselineSpec(
        name="a-gcn",
        summary="A-GCN: attention over the dependency edges at and between the arguments",
        implementation="outclass.baselines.a_gcn:AGcn",
        options=AGcnOptions,
        tasks=("relation",),
        unit="example",
        needs_parse=True,
        tuned=Recipe(training={"head_lr": 1e-3}),
        published=Recipe(training=FINE_TUNING),
    ),
    BaselineSpec(
        name="tamm",
        summary="TaMM: memories of the typed dependencies around and between the arguments",
        implementation="outclass.baselines.tamm:Tamm",
        options=TammOptions,
        tasks=("relation",),
        unit="example",
        needs_parse=True,
        published=Recipe(training=FINE_TUNING),
    ),
    BaselineSpec(
        name="classifier",
        summary="A label for a text, a pair of texts, or a marked term or named category",
        implementation="outclass.baselines.classifier:Classifier",
        options=DropoutOptions,
        tasks=("aspect", "text"),
        unit="example",
        published=Recipe(training=FINE_TUNING),
    ),
    BaselineSpec(
        name="ac-mimlln",
        summary="AC-MIMLLN: LSTMs over static vectors; a category's words give its sentiment",
        implementation="outclass.baselines.ac_mimlln:AcMimlln",
        options=MimllnOptions,
        version=2,
        tasks=("aspect",),
        unit="example",
        needs_categories=True,
        substitutes={"vectors": "the encoder's input embeddings stand in for GloVe vectors"},
        tuned=Recipe(training={"head_lr": 2e-3}),
        published=Recipe(
            {"dropout": 0.5, "vocabulary": 500_000},
            FINE_TUNING
            | {"epochs": 100, "patience": 10, "batch_size": 64, "lr": 1e-3, "weight_decay": 1e-5}
            | {"schedule": "constant", "warmup": 0.0, "clip": 5.0},
        ),
    ),
    BaselineSpec(
        name="scapt",
        summary="SCAPT: contrastive, masked-aspect and reconstruction pre-training, then BERTAsp",
        implementation="outclass.baselines.scapt:Scapt",
        options=ScaptOptions,
        version=2,
        tasks=("aspect",),
        unit="example",
        substitutes={
            "corpus": "the run's training sentences stand in for Yelp in any pre-training"
        },
        tuned=Recipe(training={"head_lr": 1e-3}),
        published=Recipe(
            {"pretraining_epochs": 8, "pretraining_lr": 3.5e-7, "decoder_layers": 6},
            FINE_TUNING
            | {"epochs": 8, "lr": 5e-5, "weight_decay": 0.015, "warmup": 0.24, "clip": 5.0},
        ),
    ),
    BaselineSpec(
        name="word-vectors",
        summary="Each word's mean over the encoder's middle layers, with its shape",
        implementation="outclass.baselines.word_vectors:WordVectors",
        options=WordVectorsOptions,
        tasks=("ner",),
        unit="token",
        gives_vectors=True,
    ),
    BaselineSpec(
        name="text-vectors",
        summary="A text's mean over the encoder's upper layers, with those of its marked spans",
        implementation="outclass.baselines.text_vectors:TextVectors",
        options=TextVectorsOptions,
        tasks=("text", "relation", "aspect"),
        unit="example",
        gives_vectors=True,
    ),
    BaselineSpec(
        name="text-words",
        summary="A text as its words, each the mean over the upper half of the encoder's layers",
        implementation="outclass.baselines.text_words:TextWords",
        options=TextWordsOptions,
        tasks=("multi-label",),
        unit="text",
        gives_vectors=True,
    ),
)
