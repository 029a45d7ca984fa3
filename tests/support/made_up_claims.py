"""Made-up runs of a paper's study, and the verdicts that they get."""

import numpy as np
from made_up import cell, runs, store

from outclass.reporting.analysis import compute
from outclass.reporting.stored import read_report

BASE = np.array([0.50, 0.56, 0.47, 0.53, 0.51])
NOISE = np.array([0.002, -0.003, 0.001, 0.003, -0.003])  # sums to nothing


def conll(head, gain=None, **axes):
    return cell(head, BASE if gain is None else BASE + gain + NOISE, dataset="conll2003", **axes)


def stored(folder, *cells, paper="ova-auc", **study):
    table = runs(*cells)
    studies = {name: {"reference": "softmax", "claims": [paper]} | study for name in table["study"]}
    return store(folder, table, studies=studies)


def claims(folder):
    return compute("claims", read_report(folder)).set_index("id")


def judged(folder, *cells, **options):
    return claims(stored(folder, *cells, **options))
