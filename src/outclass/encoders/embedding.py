"""Train only the embedding rows that a sample uses."""

import torch
from torch import Tensor, nn


class TrainedRows(nn.Module):
    """Stands in for some rows of a frozen table.

    A small sample touches a few hundred of 30,000 rows. The rest would still cost a dense
    gradient, clipping and an update at every step.
    """

    slots: Tensor

    def __init__(self, table: nn.Embedding, ids: Tensor):
        super().__init__()
        self.rows = nn.Parameter(table.weight.detach()[ids])
        slots = torch.full((table.num_embeddings,), -1, device=ids.device)
        slots[ids] = torch.arange(len(ids), device=ids.device)
        self.register_buffer("slots", slots, persistent=False)

    def forward(self, ids: Tensor, frozen: Tensor) -> Tensor:
        slots = self.slots[ids]
        trained = nn.functional.embedding(slots.clamp(min=0), self.rows)
        return torch.where((slots >= 0)[:, None], trained, frozen)

    @torch.no_grad()
    def write_to(self, table: nn.Embedding) -> None:
        table.weight[self.slots >= 0] = self.rows
