"""The heads: their options and recipes. Default options are the tuned recipe's."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from outclass.methods.spec import HeadSpec, Recipe
from outclass.methods.training import Share
from outclass.runtime.labels import Unit
from outclass.settings import Settings

Dimension = Annotated[int, Field(ge=1, le=1024)]
Part = Annotated[float, Field(gt=0, lt=1)]


class SoftmaxOptions(Settings):
    dimension: Dimension | None = None  # a narrow layer before the logits; 2 can be drawn


class CrfOptions(Settings):
    constrained: bool = True  # forbid an I- tag that continues no entity of its type


class AucOptions(Settings):
    margin: PositiveFloat = 1.0
    optimiser: Literal["adamw", "pesg"] = "adamw"
    proximal: NonNegativeFloat = 0.002  # PESG's γ
    anchor: Literal["noise", "start"] = "noise"  # what γ pulls the weights towards
    activation: Literal["softmax"] | None = None  # in place of a sigmoid for each label


class OvaAucOptions(AucOptions):
    grouped: bool = False  # a step for each of the B, I and O groups, not one for their sum


class MamlOptions(AucOptions):
    subset: PositiveInt | None = None  # labels for each step; None takes half of them


class CooluOptions(Settings):
    pretraining: Share = 0.85  # its share of the epochs; 0 turns it off
    extra_epochs: bool = False  # whether pre-training comes on top of the epochs
    positives: Literal["batch", "proxies"] = "proxies"
    dimension: Dimension = 20
    components: Annotated[PositiveInt, Field(le=64)] = 4
    covariance: Literal["full", "diagonal", "spherical"] = "full"
    ridge: PositiveFloat = 0.3  # added to every covariance, in units of the pooled variance
    coverage: Annotated[float, Field(gt=0, le=1)] = 0.95  # of a class, inside its first boundary
    boundary_loss: bool = True
    joint_rate: PositiveFloat = 0.1  # the network's rate after pre-training, as a multiple
    mixture_lr: PositiveFloat = 1e-2
    held_out: Share = 0.1  # of the training sample, kept back to set the thresholds


class NPairSoftmaxOptions(Settings):
    pretraining: Part = 0.3  # its share of the epochs
    extra_epochs: bool = False  # whether pre-training comes on top of the epochs


class OeccOptions(Settings):
    exposure: Part = 0.7  # the share of the epochs that have both penalties
    extra_epochs: bool = False  # whether those come on top of the epochs
    early: bool = True  # whether the epochs before them already see the Universum
    distance: Literal["l1", "kl"] = "kl"  # of the Universum's predictions from uniform ones
    confidence: NonNegativeFloat = 0.1  # λ₁
    uniformity: NonNegativeFloat = 0.05  # λ₂
    graded: bool = True  # whether the Universum's score falls as a row's confidence rises


class AdbOptions(Settings):
    dimension: Dimension = 64
    held_out: Share = 0.1  # of the training sample, kept back to scale the radii


class MaxSoftmaxOptions(Settings):
    coverage: Part = 0.95  # of the targets' held-out examples, above the threshold
    held_out: Part = 0.1


class TwoStageOptions(Settings):
    neighbours: bool = True  # whether boundaries also depend on the words on either side
    landmarks: Annotated[int, Field(ge=0, le=4096)] = 1536  # random directions for the kernel
    boundary_c: PositiveFloat = 0.1  # the inverse of each stage's penalty
    type_c: PositiveFloat = 0.2
    threshold: Part = 0.22  # the least probability of an entity with its type


class PrototypesOptions(Settings):
    names: bool = True  # whether a label's name is one more example of it
    shrinkage: PositiveFloat = 3.0  # added to the classes' covariance, in units of its mean
    kernel_share: Annotated[float, Field(ge=0, le=1)] = 0.25
    rejects: bool = True  # without the boundary, only its own examples speak for the Universum
    coverage: Part = 0.95  # of the targets' unseen examples, inside the boundary


class KeywordsOptions(Settings):
    names: bool = True  # A label's name is one more example of it.
    ridge: PositiveFloat = 1.0  # This is the penalty of the regression on words.


_ALL_UNITS = get_args(Unit)
# Table 5 of the one-vs-all AUC paper: PESG steps every weight at one constant rate.
PESG_TRAINING: dict[str, Any] = {
    "lr": 0.1,
    "head_lr": None,
    "weight_decay": 1e-4,
    "schedule": "constant",
    "warmup": 0.0,
    "clip": None,
}

HEADS = (
    HeadSpec(
        name="softmax",
        summary="Cross-entropy over all labels, with open boundaries",
        implementation="outclass.heads.softmax:Softmax",
        options=SoftmaxOptions,
    ),
    HeadSpec(
        name="crf",
        summary="A linear-chain conditional random field over tags",
        implementation="outclass.heads.crf:Crf",
        options=CrfOptions,
        units=("token",),
        published=Recipe({"constrained": False}),
    ),
    HeadSpec(
        name="ova-bce",
        summary="One classifier a label, trained with binary cross-entropy",
        implementation="outclass.heads.ova_bce:OvaBce",
        units=_ALL_UNITS,
        one_vs_all=True,
    ),
    HeadSpec(
        name="ova-auc",
        summary="One classifier a label, trained with the AUC-margin loss",
        implementation="outclass.heads.ova_auc:OvaAuc",
        options=OvaAucOptions,
        units=_ALL_UNITS,
        one_vs_all=True,
        published=Recipe({"optimiser": "pesg", "grouped": True}, PESG_TRAINING),
    ),
    HeadSpec(
        name="ova-auc-maml",
        summary="The AUC-margin loss of a random subset of the labels at each step",
        implementation="outclass.heads.ova_auc_maml:OvaAucMaml",
        options=MamlOptions,
        units=_ALL_UNITS,
        one_vs_all=True,
        published=Recipe({"optimiser": "pesg"}, PESG_TRAINING),
    ),
    HeadSpec(
        name="comauc",
        summary="Cross-entropy and the AUC-margin loss on alternate batches",
        implementation="outclass.heads.comauc:ComAuc",
        options=AucOptions,
        one_vs_all=True,
        published=Recipe({"optimiser": "pesg"}, PESG_TRAINING),
    ),
    HeadSpec(
        name="coolu",
        summary="A closed boundary around each target class; the rest is the Universum",
        implementation="outclass.heads.coolu:Coolu",
        options=CooluOptions,
        version=2,
        variants={
            "tuned": "it trains mostly as a softmax over class proxies, never uses the N-pair "
            "loss, and places its boundaries on held-out sentences"
        },
        published=Recipe(
            {
                "pretraining": 0.3,
                "extra_epochs": True,
                "positives": "batch",
                "dimension": 10,
                "ridge": 0.01,
                "coverage": 0.9,
                "joint_rate": 1.0,
                "mixture_lr": 1e-3,
                "held_out": 0.0,
            }
        ),
    ),
    HeadSpec(
        name="npair-softmax",
        summary="N-pair pre-training and then softmax, to tell its effect from that of boundaries",
        implementation="outclass.heads.npair_softmax:NPairSoftmax",
        options=NPairSoftmaxOptions,
        version=2,
        published=Recipe({"extra_epochs": True}),
    ),
    HeadSpec(
        name="oecc",
        summary="Outlier exposure: reject what no target claims above a threshold chosen on dev",
        implementation="outclass.heads.oecc:Oecc",
        options=OeccOptions,
        version=2,
        former={"graded": False},
        variants={
            "tuned": "it sees the Universum from the first epoch, and its penalty is a "
            "Kullback-Leibler divergence"
        },
        calibrates_on_dev=True,
        fewest_targets=2,
        published=Recipe({"exposure": 0.2, "extra_epochs": True, "early": False, "distance": "l1"}),
    ),
    HeadSpec(
        name="adb",
        summary="A sphere around each target class, learnt without the Universum",
        implementation="outclass.heads.adb:Adb",
        options=AdbOptions,
        version=2,
        mismatches=dict.fromkeys(
            ("token", "span"),
            "it never trains on the Universum, which is most words and spans, so it cannot learn "
            "where an entity starts or ends. Compare it on relations or texts",
        ),
        learns_universum=False,
        fewest_targets=2,
        published=Recipe({"dimension": 768, "held_out": 0.0}),
    ),
    HeadSpec(
        name="expected-f1",
        summary="The labelling with the greatest expected F1 under softmax's scores (ML^E)",
        implementation="outclass.metrics.expected_f1:relabel",
        derived_from="softmax",
        needs_f1=True,
    ),
    HeadSpec(
        name="max-softmax",
        summary="Softmax over the targets, rejecting below a top probability set on held-out data",
        implementation="outclass.heads.max_softmax:MaxSoftmax",
        options=MaxSoftmaxOptions,
        version=2,
        units=("example",),
        learns_universum=False,
        fewest_targets=2,
    ),
    HeadSpec(
        name="two-stage",
        summary="For few sentences: entities' boundaries, then their types, on frozen vectors",
        implementation="outclass.heads.two_stage:TwoStage",
        options=TwoStageOptions,
        version=2,
        units=("token",),
        full_batch=True,
        self_trains=True,
    ),
    HeadSpec(
        name="prototypes",
        summary="For few texts: a closed boundary around each class's mean, on frozen vectors",
        implementation="outclass.heads.prototypes:Prototypes",
        options=PrototypesOptions,
        version=2,
        units=("example",),
        full_batch=True,
        self_trains=True,
    ),
    HeadSpec(
        name="keywords",
        summary="For few texts with several labels: the words that signal each, on frozen vectors",
        implementation="outclass.heads.keywords:Keywords",
        options=KeywordsOptions,
        units=("text",),
        full_batch=True,
    ),
)
