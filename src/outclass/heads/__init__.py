"""Decision layers. Each is a plain torch module that also works outside the harness."""

from outclass.heads.adb import Adb
from outclass.heads.auc_margin import AucMargin
from outclass.heads.base import Candidates, Head, Phase
from outclass.heads.comauc import ComAuc
from outclass.heads.coolu import Coolu
from outclass.heads.crf import Crf
from outclass.heads.npair_softmax import NPairSoftmax
from outclass.heads.oecc import Oecc
from outclass.heads.ova_auc import OvaAuc
from outclass.heads.ova_auc_maml import OvaAucMaml
from outclass.heads.ova_bce import OvaBce
from outclass.heads.pesg import Pdsca, Pesg
from outclass.heads.softmax import Softmax
from outclass.methods.heads import (
    AdbOptions,
    AucOptions,
    CooluOptions,
    CrfOptions,
    MamlOptions,
    NPairSoftmaxOptions,
    OeccOptions,
    OvaAucOptions,
    SoftmaxOptions,
)
from outclass.runtime.labels import Labels

__all__ = [
    "Adb",
    "AdbOptions",
    "AucMargin",
    "AucOptions",
    "Candidates",
    "ComAuc",
    "Coolu",
    "CooluOptions",
    "Crf",
    "CrfOptions",
    "Head",
    "Labels",
    "MamlOptions",
    "NPairSoftmax",
    "NPairSoftmaxOptions",
    "Oecc",
    "OeccOptions",
    "OvaAuc",
    "OvaAucMaml",
    "OvaAucOptions",
    "OvaBce",
    "Pdsca",
    "Pesg",
    "Phase",
    "Softmax",
    "SoftmaxOptions",
]
