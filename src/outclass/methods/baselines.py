"""The baselines: their options and recipes. docs/methods.md gives the sources."""

from typing import Any

from pydantic import PositiveInt

from outclass.methods.spec import BaselineSpec, Recipe
from outclass.methods.training import Share
from outclass.settings import Settings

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
# Neither paper trains the plain classifiers, so they get BERT's usual fine-tuning.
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
        name="entity-marker",
        summary="A relation from markers placed around its two arguments",
        implementation="outclass.baselines.entity_marker:EntityMarker",
        options=DropoutOptions,
        tasks=("relation",),
        unit="example",
        published=Recipe(training=FINE_TUNING),
    ),
    BaselineSpec(
        name="classifier",
        summary="A label from the sentence and its marked term or named category",
        implementation="outclass.baselines.classifier:Classifier",
        options=DropoutOptions,
        tasks=("aspect",),
        unit="example",
        published=Recipe(training=FINE_TUNING),
    ),
)
