from itertools import pairwise, product

import numpy as np
import pytest
import torch

from outclass.heads import Candidates, Crf, CrfOptions, Labels

LABELS = Labels(("O", "B-A", "I-A", "B-B", "I-B"), "token")
LENGTHS = [3, 1, 4]


def legal(path):
    names = ["O", *(LABELS.names[tag] for tag in path)]
    return all(b[0] != "I" or a[1:] == b[1:] for a, b in pairwise(names))


@pytest.mark.parametrize("constrained", [False, True])
def test_loss_marginals_and_best_path_equal_brute_force(constrained):
    torch.manual_seed(1)
    crf = Crf(LABELS, CrfOptions(constrained=constrained)).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    features, gold = 2 * torch.randn(8, 5), torch.tensor([1, 2, 0, 3, 0, 3, 4, 1])
    where = np.array([(s, i, i + 1) for s, length in enumerate(LENGTHS) for i in range(length)])

    loss, marginals, best = 0, [], []
    for rows, tags in zip(features.split(LENGTHS), gold.split(LENGTHS), strict=True):
        paths = [p for p in product(range(5), repeat=len(rows)) if legal(p) or not constrained]
        log_p = torch.tensor(
            [
                crf.first[path[0]]
                + crf.last[path[-1]]
                + sum(rows[i, tag] for i, tag in enumerate(path))
                + sum(crf.transitions[a, b] for a, b in pairwise(path))
                for path in paths
            ]
        ).log_softmax(0)
        loss -= log_p[paths.index(tuple(tags.tolist()))]
        one_hot = torch.nn.functional.one_hot(torch.tensor(paths), 5)
        marginals.append((log_p.exp()[:, None, None] * one_hot).sum(0))
        best += paths[log_p.argmax()]

    batch = Candidates(features, gold, where)
    torch.testing.assert_close(crf.loss(batch), loss / 8)
    torch.testing.assert_close(crf.scores(batch), torch.cat(marginals), atol=2e-3, rtol=0)
    assert crf.decide(batch).tolist() == best
