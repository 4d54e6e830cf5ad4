"""Frozen linear layers in integers, which a CPU runs twice as fast, forwards and backwards.

They compute what the shipped graph computes, so an adapter learns on the very backbone that it
will run on. Each token is scaled by itself, and so no result depends on the rest of its batch.
"""

from functools import cached_property

import torch
from torch import Tensor

# With 7-bit weights, the sum of two products fits the 16 bits that AVX2 has for it.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 127


def quantise(matrix: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Each row as integers from -levels to levels, and the size of a step in each row."""
    steps = matrix.abs().amax(1).clamp_min(1e-12) / levels
    return (matrix / steps[:, None]).round().to(torch.int8), steps


def freeze(weight: Tensor, bias: Tensor, inputs: Tensor) -> dict[str, Tensor]:
    """The arrays of a `Frozen` layer, given a sample of its inputs.

    A few channels are far larger than the rest. So the input is centred, and each channel's range
    is shared out between the input and the weights, as in SmoothQuant (Xiao et al. 2023).
    """
    centre = inputs.mean(0)
    spread = (inputs - centre).pow(4).mean(0).pow(0.25).clamp_min(1e-3)
    gain = (weight.pow(4).mean(0).pow(0.25).clamp_min(1e-5) / spread).sqrt()
    gain = gain / gain.median()
    integers, steps = quantise(weight / gain, WEIGHT_LEVELS)
    bias = bias + weight @ centre
    return {"weights": integers, "steps": steps, "bias": bias, "centre": centre, "gain": gain}


@torch.compile(dynamic=True)
def _bytes(rows: Tensor, centre: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
    rows = (rows - centre) * gain
    steps = rows.abs().amax(1, keepdim=True).clamp_min(1e-20) / INPUT_LEVELS
    return ((rows * (1 / steps)).round() + 128).to(torch.uint8), steps


class _Product:
    """((x - centre) × gain) Wᵀ, for a matrix W of integers with a step for each row."""

    def __init__(self, integers: Tensor, steps: Tensor, centre: Tensor, gain: Tensor) -> None:
        packed = torch.ops.onednn.qlinear_prepack(integers.contiguous(), None)
        self._weights = (packed, steps, torch.zeros(len(steps), dtype=torch.long))
        self._centre, self._gain = centre, gain

    def __call__(self, rows: Tensor) -> Tensor:
        with torch.no_grad():
            rounded, steps = _bytes(rows.detach().contiguous(), self._centre, self._gain)
        plain_floats = (None, 1.0, 0, torch.float32, "none", [], "")
        sums = torch.ops.onednn.qlinear_pointwise(rounded, 1.0, 128, *self._weights, *plain_floats)
        return sums.mul_(steps)


class Frozen:
    """A linear layer that does not learn."""

    def __init__(self, arrays: dict[str, Tensor]) -> None:
        self._arrays = arrays
        self.outputs, self.inputs = arrays["weights"].shape
        self._forward = _Product(*(arrays[name] for name in ("weights", "steps", "centre", "gain")))

    def __call__(self, rows: Tensor) -> Tensor:
        return self._forward(rows).add_(self._arrays["bias"])

    @cached_property
    def backward(self) -> _Product:
        """From the gradient of the output to that of the input."""
        weights, steps, gain = (self._arrays[name] for name in ("weights", "steps", "gain"))
        return _Product(weights.T, gain, torch.zeros_like(steps), steps)


class Adapted(torch.autograd.Function):
    """frozen(x) + (x down) up: a frozen layer with a low-rank correction (Hu et al. 2022)."""

    @staticmethod
    def forward(ctx, rows: Tensor, down: Tensor, up: Tensor, frozen: Frozen) -> Tensor:
        narrow = rows @ down
        ctx.save_for_backward(rows, down, up, narrow)
        ctx.frozen = frozen
        return frozen(rows).addmm_(narrow, up)

    @staticmethod
    def backward(ctx, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        rows, down, up, narrow = ctx.saved_tensors
        of_narrow = gradient @ up.T
        of_rows = None
        if ctx.needs_input_grad[0]:
            of_rows = ctx.frozen.backward(gradient).addmm_(of_narrow, down.T)
        return of_rows, (of_narrow.T @ rows).T, narrow.T @ gradient, None
