"""A pretrained RoBERTa as named arrays, most of them integers."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel

from recipes.encoder.int8 import freeze, quantise
from selpref.encoder.pieces import Pieces

BASE, LARGE = "FacebookAI/roberta-base", "FacebookAI/roberta-large"
LINEARS = ("attend", "merge", "widen", "narrow")  # of each layer, in order
HEAD_SIZE = 64
_EMBEDDING_LEVELS = 31
_FIRST_POSITION = 2  # RoBERTa keeps the rows before it for padding


@torch.no_grad()
def quantised(name: str, sample: Sequence[Pieces], path: Path) -> dict[str, Tensor]:
    """The arrays of a model on the Hugging Face hub, scaled for texts like those of `sample`."""
    if path.exists():
        return torch.load(path)
    model = AutoModel.from_pretrained(name, add_pooling_layer=False).eval()
    parts = {}
    for number, layer in enumerate(model.encoder.layer):
        attention = layer.attention.self
        linears = (
            [attention.query, attention.key, attention.value],
            [layer.attention.output.dense],
            [layer.intermediate.dense],
            [layer.output.dense],
        )
        parts |= {f"{number}.{part}": found for part, found in zip(LINEARS, linears, strict=True)}
    inputs: dict[str, list[Tensor]] = {part: [] for part in parts}
    for part, (first, *_) in parts.items():
        first.register_forward_pre_hook(lambda _, rows, kept=inputs[part]: kept.append(rows[0][0]))
    for pieces in sample:
        model(torch.tensor([pieces.ids]))

    embeddings = model.embeddings
    integers, steps = quantise(embeddings.word_embeddings.weight, _EMBEDDING_LEVELS)
    positions = embeddings.position_embeddings.weight[_FIRST_POSITION:]
    arrays = {"pieces.weights": integers, "pieces.steps": steps[:, None]}
    arrays["positions"] = positions + embeddings.token_type_embeddings.weight[0]
    norms = {"pieces": embeddings.LayerNorm}
    for number, layer in enumerate(model.encoder.layer):
        norms[f"{number}.merge"] = layer.attention.output.LayerNorm
        norms[f"{number}.narrow"] = layer.output.LayerNorm
    for part, norm in norms.items():
        arrays |= {f"{part}.norm_gain": norm.weight.data, f"{part}.norm_bias": norm.bias.data}
    for part, linears in parts.items():
        weight = torch.cat([linear.weight for linear in linears])
        bias = torch.cat([linear.bias for linear in linears])
        frozen = freeze(weight, bias, torch.cat(inputs[part]))
        arrays |= {f"{part}.{key}": array for key, array in frozen.items()}
    torch.save(arrays, path)
    return arrays


def depth(arrays: dict[str, Tensor]) -> int:
    """How many layers a backbone has."""
    return sum(name.endswith(".attend.weights") for name in arrays)
