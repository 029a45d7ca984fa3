"""Adaptive decision boundaries (Zhang et al., 2021): a sphere around each target class."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from outclass.heads.base import Candidates, Head, Phase, set_to_best, target_cross_entropy
from outclass.heads.rejection import lacks_universum, lowest_accepted
from outclass.methods.heads import AdbOptions
from outclass.runtime.labels import UNIVERSUM, Labels

_STEPS = 2000
_FAR = 1e9


class Adb(Head):
    """Train with `loss`, which ignores the Universum, and then call `draw_spheres`."""

    Options = AdbOptions
    calibrated = ("scale",)
    centroids: Tensor
    radii: Tensor
    scale: Tensor

    def __init__(self, labels: Labels, options: AdbOptions | None = None):
        super().__init__(labels, options)
        targets = len(labels) - 1
        self.classifier = nn.Linear(self.width, targets)
        self.register_buffer("centroids", torch.zeros(targets, self.width))
        self.register_buffer("radii", torch.zeros(targets))
        self.register_buffer("scale", torch.tensor(1.0))

    @property
    def width(self) -> int:
        return self.options.dimension

    def loss(self, batch: Candidates) -> Tensor:
        return target_cross_entropy(self.classifier(batch.features.relu()), batch)

    def logits(self, batch: Candidates) -> Tensor:
        """The nearest centroid wins, unless the distance to it reaches its radius."""
        distances = self._distances(batch)
        radius = self.scale * self.radii[distances.argmin(1, keepdim=True)]
        return -torch.cat([radius, distances], 1)

    def _distances(self, batch: Candidates) -> Tensor:
        exact = "donot_use_mm_for_euclid_dist"
        return torch.cdist(batch.features.relu(), self.centroids, compute_mode=exact)

    def draw_spheres(self, sample: Candidates) -> None:
        """Centroids are class means. Radii minimise the mean of |distance − radius|."""
        known = sample.gold != UNIVERSUM
        points, classes = sample.features[known].detach().relu(), sample.gold[known] - 1
        counts = classes.bincount(minlength=len(self.radii))[:, None]
        sums = torch.zeros_like(self.centroids).index_add(0, classes, points)
        self.centroids = torch.where(counts > 0, sums / counts, _FAR)
        distances = (points - self.centroids[classes]).norm(dim=1)

        raw = torch.randn_like(self.radii).requires_grad_()
        optimiser = torch.optim.Adam([raw], lr=0.05)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
        with torch.enable_grad():
            for _ in range(_STEPS):
                optimiser.zero_grad()
                (distances - nn.functional.softplus(raw)[classes]).abs().sum().backward()
                optimiser.step()
                schedule.step()
        self.radii = nn.functional.softplus(raw.detach())

    def phases(self) -> list[Phase]:
        return [Phase("targets", [self.loss], end=self.draw_spheres)]

    def held_out(self) -> float:
        return self.options.held_out

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Scale all radii: at the median distance, half of a class lies outside its sphere."""
        if lacks_universum(self.labels, batch):
            distances, nearest = self._distances(batch).min(1)
            self.scale.copy_(-lowest_accepted(-distances / self.radii[nearest]))
        else:
            set_to_best(self.scale, torch.logspace(-0.3, 1.5, 46), quality)
