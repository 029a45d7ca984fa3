"""Decision layers. Each is a plain torch module that also works outside the harness."""

from outclass.data.labels import Labels
from outclass.heads.auc_margin import AucMargin
from outclass.heads.base import Candidates, Head, Phase
from outclass.heads.comauc import ComAuc
from outclass.heads.coolu import Coolu
from outclass.heads.crf import Crf
from outclass.heads.ova_auc import OvaAuc
from outclass.heads.ova_auc_maml import OvaAucMaml
from outclass.heads.ova_bce import OvaBce
from outclass.heads.pesg import Pdsca, Pesg
from outclass.heads.softmax import Softmax
from outclass.methods.heads import AucOptions, CooluOptions, CrfOptions, MamlOptions, OvaAucOptions

__all__ = [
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
    "OvaAuc",
    "OvaAucMaml",
    "OvaAucOptions",
    "OvaBce",
    "Pdsca",
    "Pesg",
    "Phase",
    "Softmax",
]
