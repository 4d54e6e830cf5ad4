"""Muon (Jordan et al. 2024) for an adapter's thin matrices. PyTorch's needs fast bfloat16."""

from collections.abc import Iterable

import torch


class Muon(torch.optim.Optimizer):
    """Momentum whose singular values are all set to one, so that no direction is left behind."""

    def __init__(self, matrices: Iterable[torch.Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            ahead = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.1), 0.9)
            if len(matrix) > matrix.shape[1]:
                matrix, ahead = matrix.T, ahead.T
            squares, axes = torch.linalg.eigh(ahead @ ahead.T)
            whiten = (squares.clamp_min(0) + 1e-4 * squares[-1] + 1e-30).rsqrt()
            size = 0.2 * ahead.shape[1] ** 0.5  # about that of Adam's steps
            matrix.addmm_((axes * whiten) @ axes.T, ahead, alpha=-group["lr"] * size)
