"""A Gaussian mixture for each class: Equations 1 and 2 of the closed-boundary paper."""

import math
import warnings
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

Covariance = Literal["full", "diagonal", "spherical"]
ABSENT = -1e9  # the log-probability of what has no example; finite, so that gradients are too
_EM_ROWS = 5_000


class ClassMixtures(nn.Module):
    """Each covariance is L·Lᵀ plus a fixed ridge, so no update can make it singular."""

    log_priors: Tensor
    used: Tensor
    ridge: Tensor

    def __init__(self, classes: int, components: int, width: int, covariance: Covariance):
        super().__init__()
        self.covariance = covariance
        shape = (classes, components)
        self.means = nn.Parameter(torch.zeros(*shape, width))
        self.weight_logits = nn.Parameter(torch.zeros(shape))
        diagonal = 1 if covariance == "spherical" else width
        self.log_diagonal = nn.Parameter(torch.zeros(*shape, diagonal))
        # The entries of L below its diagonal, relative to their row's diagonal entry.
        self.shear = nn.Parameter(torch.zeros(*shape, width, width), covariance == "full")
        self.register_buffer("log_priors", torch.zeros(classes))
        self.register_buffer("used", torch.ones(shape, dtype=torch.bool))
        self.register_buffer("ridge", torch.tensor(1e-3))

    def covariances(self) -> Tensor:
        """[classes, components, width, width]"""
        identity = torch.eye(self.means.shape[-1], device=self.means.device)
        factor = self.log_diagonal.exp()[..., None] * (identity + self.shear.tril(-1))
        return factor @ factor.mT + self.ridge * identity

    def log_weights(self) -> Tensor:
        return self.weight_logits.masked_fill(~self.used, ABSENT).log_softmax(1)

    def forward(self, features: Tensor) -> Tensor:
        """[n, classes]: log p(h, C) for rows [n, width]."""
        classes, components, width = self.means.shape
        factor = torch.linalg.cholesky(self.covariances())
        identity = torch.eye(width, device=features.device)
        whitening = torch.linalg.solve_triangular(factor, identity, upper=False)
        centres = (whitening @ self.means[..., None]).flatten()
        whitened = nn.functional.linear(features, whitening.reshape(-1, width), -centres)
        distances = whitened.view(-1, classes, components, width).square().sum(-1)
        volumes = factor.diagonal(dim1=-2, dim2=-1).log().sum(-1) + width * math.log(math.tau) / 2
        return (self.log_weights() - volumes - distances / 2).logsumexp(-1) + self.log_priors

    @torch.no_grad()
    def fit(self, features: Tensor, classes: Tensor, ridge: float) -> None:
        """Start from EM. `classes` is [n]; rows with a negative class count only in the priors.

        A class gets a component for each 2·width rows. `ridge` is in units of the pooled
        within-class variance, and gives a class of one row its size.
        """
        rows = features.double().cpu().numpy()
        members = [rows[(classes == index).cpu().numpy()] for index in range(len(self.means))]
        deviations = [group - group.mean(0) for group in members if len(group) > 1]
        pooled = np.square(np.concatenate(deviations)).mean() if deviations else rows.var(0).mean()
        pooled = max(pooled, 1e-3 * rows.var(0).mean(), 1e-6)
        self.ridge.fill_(ridge * pooled)
        for index, group in enumerate(members):
            self.log_priors[index] = math.log(len(group) / len(rows)) if len(group) else ABSENT
            self._fit_class(index, group[:: len(group) // _EM_ROWS + 1], pooled)

    def _fit_class(self, index: int, rows: np.ndarray, pooled: float) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        _, most, width = self.means.shape
        count = int(np.clip(len(rows) // (2 * width), 1, most))
        if len(rows) > 1:
            form = self.covariance.replace("diagonal", "diag")
            em = GaussianMixture(
                count, covariance_type=form, reg_covar=1e-2 * pooled, random_state=0
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                em.fit(rows)
            weights, means, spreads = em.weights_, em.means_, em.covariances_
        else:
            weights, means, spreads = np.ones(1), rows.sum(0, keepdims=True), np.full(1, pooled)
        if spreads.ndim < 3:
            spreads = spreads.reshape(count, -1, 1) * np.eye(width)
        factor = np.linalg.cholesky(spreads)
        diagonal = factor.diagonal(axis1=1, axis2=2)
        self.used[index] = torch.arange(most) < count
        for parameter, values in (
            (self.means, means),
            (self.weight_logits, np.log(weights)),
            (self.log_diagonal, np.log(diagonal[:, : self.log_diagonal.shape[-1]])),
            (self.shear, np.tril(factor / diagonal[..., None], -1)),
        ):
            parameter[index, :count] = torch.from_numpy(values)
