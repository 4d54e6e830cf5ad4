"""Run language models on a CPU and keep the hidden state that predicts the missing word.

A state times the output embeddings gives the logit of every single-token word, so one prompt
scores a whole vocabulary, and the vocabulary can be chosen afterwards.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.linalg import hadamard
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

GAP = "_"  # where a prompt's missing word stands
_BATCH_TOKENS = 384
_BLOCK = 64
_ROTATION = torch.tensor(hadamard(_BLOCK) / _BLOCK**0.5, dtype=torch.bfloat16)


def _quantise(values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Rows as int8 and their scales. A rotation first spreads out the few huge values."""
    rotated = (values.reshape(-1, _BLOCK) @ _ROTATION).view(-1, values.shape[-1])
    scale = rotated.abs().amax(1, keepdim=True).clamp_min_(1e-8) / 126
    return rotated.div_(scale).round_().to(torch.int8), scale


class _Int8Linear(torch.nn.Module):
    """A linear layer in 8-bit integers, which is twice as fast as bfloat16 on recent CPUs."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weight, scale = _quantise(layer.weight.data)
        self.packed = torch.ops.onednn.qlinear_prepack(weight, [_BATCH_TOKENS, weight.shape[1]])
        self.scale = scale.float().ravel()
        self.zero = torch.zeros(len(scale), dtype=torch.long)
        self.bias = layer.bias

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        rows, scale = _quantise(values)
        unsigned = rows.view(torch.uint8).bitwise_xor_(128)
        result: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, 128, self.packed, self.scale, self.zero, None),
            *(1.0, 0, torch.bfloat16, "none", [], ""),
        ).mul_(scale)
        if self.bias is not None:
            result.add_(self.bias)
        return result.view(*values.shape[:-1], -1)


class Teacher:
    """A masked or causal language model from the Hugging Face hub."""

    def __init__(self, name: str, *, causal: bool) -> None:
        loader = AutoModelForCausalLM if causal else AutoModelForMaskedLM
        self.causal = causal
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = loader.from_pretrained(name, dtype=torch.bfloat16).eval().requires_grad_(False)
        self._width = self.model.config.hidden_size
        self.model.set_output_embeddings(torch.nn.Identity())  # its "logits" are now the states
        for module in list(self.model.base_model.modules()):
            for key, child in module.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(module, key, _Int8Linear(child))
        self._prefixes: dict[str, Any] = {}

    @torch.inference_mode()
    def states(self, prompts: Sequence[str], prefix: str = "") -> NDArray[np.float16]:
        """A row for each prompt. A causal model reads `prefix` first, and stops at the gap."""
        result = torch.empty(len(prompts), self._width, dtype=torch.float16)
        if self.causal:
            self._continue(prompts, prefix, result)
        else:
            self._fill(prompts, result)
        return result.numpy()

    def _fill(self, prompts: Sequence[str], result: torch.Tensor) -> None:
        texts = [prompt.replace(GAP, self.tokenizer.mask_token) for prompt in prompts]
        tokens = self.tokenizer(texts)["input_ids"]
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        for length, rows in by_length.items():
            for batch in torch.tensor(rows).split(_BATCH_TOKENS // length):
                ids = torch.tensor([tokens[row] for row in batch])
                result[batch] = self.model(ids).logits[ids == self.tokenizer.mask_token_id].half()

    def _continue(self, prompts: Sequence[str], prefix: str, result: torch.Tensor) -> None:
        """Prompts are packed into a tree, so that what they share is computed once."""
        texts = [prompt.partition(GAP)[0].rstrip(" ") for prompt in prompts]
        nodes: dict[tuple[int, ...], int] = {}
        ends: list[int] = []
        for row, ids in enumerate(self.tokenizer(texts, add_special_tokens=False)["input_ids"]):
            for length in range(1, len(ids) + 1):
                nodes.setdefault(tuple(ids[:length]), len(nodes))
            ends.append(nodes[tuple(ids)])
            if len(nodes) >= _BATCH_TOKENS - 4 or row == len(texts) - 1:
                result[row + 1 - len(ends) : row + 1] = self._tree(nodes, prefix)[ends].half()
                nodes, ends = {}, []

    def _tree(self, nodes: dict[tuple[int, ...], int], prefix: str) -> torch.Tensor:
        if prefix not in self._prefixes:
            ids = self.tokenizer(prefix, return_tensors="pt")["input_ids"]
            self._prefixes[prefix] = self.model(ids, use_cache=True).past_key_values
        cache = self._prefixes[prefix]
        known = cache.get_seq_length()
        visible = np.zeros((len(nodes), known + len(nodes)), dtype=bool)
        visible[:, :known] = True
        for path, node in nodes.items():
            visible[node, [known + nodes[path[: end + 1]] for end in range(len(path))]] = True
        states: torch.Tensor = self.model(
            torch.tensor([[path[-1] for path in nodes]]),
            position_ids=torch.tensor([[known + len(path) - 1 for path in nodes]]),
            attention_mask=torch.from_numpy(visible)[None, None],
            past_key_values=cache,
        ).logits[0]
        cache.crop(-len(nodes))
        return states
