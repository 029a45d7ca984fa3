"""What is kept of the last layer's output, beside the scores."""

import numpy as np
import torch

from outclass.heads.base import Candidates, Head
from outclass.scoring.geometry import Geometry

_POINTS = 2000  # of each class: every CoNLL-2003 test entity, and a sample of the Universum
_GRID = 200


@torch.no_grad()
def survey_space(head: Head, candidates: Candidates) -> Geometry:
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
