"""Decision layers. Each is a plain torch module that also works outside the harness."""

from outclass.data.labels import Labels
from outclass.heads.base import Candidates, Head, Phase
from outclass.heads.coolu import Coolu
from outclass.heads.crf import Crf
from outclass.heads.ova_auc import OvaAuc
from outclass.heads.softmax import Softmax
from outclass.methods.heads import CooluOptions, CrfOptions, OvaAucOptions

__all__ = [
    "Candidates",
    "Coolu",
    "CooluOptions",
    "Crf",
    "CrfOptions",
    "Head",
    "Labels",
    "OvaAuc",
    "OvaAucOptions",
    "Phase",
    "Softmax",
]
