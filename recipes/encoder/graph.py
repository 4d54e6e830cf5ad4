"""Write a network as the files that users run: an ONNX graph, its arrays, and an adapter."""

import itertools
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from recipes.encoder.backbone import HEAD_SIZE
from recipes.encoder.int8 import INPUT_LEVELS, quantise
from recipes.encoder.network import Network
from selpref.encoder.weights import Arrays, write_arrays

_FILE_BYTES = 48_000_000  # before compression


def write_backbone(network: Network, folder: Path) -> None:
    """Write the graph, which takes `ids` and an adapter's matrices, and its arrays beside it."""
    arrays = {name: array.numpy() for name, array in network.arrays.items()}
    for part in (key.replace("_", ".") for key in network.frozen):
        arrays[f"{part}.weights"] = arrays[f"{part}.weights"].T
    onnx.save(_Graph(arrays).model(network.depth), folder / "backbone.onnx")
    ends = itertools.accumulate(array.nbytes for array in arrays.values())
    parts: dict[int, Arrays] = {}
    for end, (name, array) in zip(ends, arrays.items(), strict=True):
        parts.setdefault(1 + end // _FILE_BYTES, {})[name] = array
    for number, part in parts.items():
        write_arrays(part, folder / f"backbone-{number}.parquet")


def write_adapter(network: Network, path: Path) -> None:
    """Write an adapter's matrices at a byte a cell, and its head."""
    arrays = {"head": network.head.weight.data, "head.bias": network.head.bias.data}
    for key, frozen in network.frozen.items():
        name = key.replace("_", ".")
        up, steps = quantise(network.up.get(key, torch.zeros(1, frozen.outputs)).data, 127)
        arrays |= {f"{name}.up": up, f"{name}.up.steps": steps[:, None]}
        down, steps = quantise(network.down.get(key, torch.zeros(frozen.inputs, 1)).data.T, 127)
        arrays |= {f"{name}.down": down.T, f"{name}.down.steps": steps[None]}
    write_arrays({name: array.numpy() for name, array in arrays.items()}, path)


class _Graph:
    """`Network.forward` without its head, for texts of one length."""

    def __init__(self, arrays: Arrays) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._inputs = [
            helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "pieces"])
        ]
        self._stored = [_stored_apart(name, array) for name, array in arrays.items()]
        self._width = arrays["positions"].shape[1]

    def model(self, depth: int) -> onnx.ModelProto:
        op, width = self._op, self._width
        shape = op("Shape", "ids")
        integers = op("Cast", op("Gather", "pieces.weights", "ids"), to=TensorProto.FLOAT)
        positions = op("Slice", "positions", np.array([0]), op("Shape", "ids", start=1))
        rows = op("Add", op("Mul", integers, op("Gather", "pieces.steps", "ids")), positions)
        rows = self._norm("pieces", op("Reshape", rows, np.array([-1, width])))
        by_head = op("Concat", shape, np.array([-1, HEAD_SIZE]), axis=0)
        for layer in range(depth):
            attended = self._attention(self._linear(f"{layer}.attend", rows), by_head)
            merged = self._linear(f"{layer}.merge", attended)
            rows = self._norm(f"{layer}.merge", op("Add", rows, merged))
            wide = op("Gelu", self._linear(f"{layer}.widen", rows))
            narrow = self._linear(f"{layer}.narrow", wide)
            rows = self._norm(f"{layer}.narrow", op("Add", rows, narrow))
        states = op("Reshape", rows, op("Concat", shape, np.array([width]), axis=0))
        output = helper.make_tensor_value_info(
            states, TensorProto.FLOAT, ["texts", "pieces", width]
        )
        graph = helper.make_graph(self._nodes, "backbone", self._inputs, [output], self._stored)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10)

    def _linear(self, part: str, rows: str) -> str:
        op = self._op
        level = op("Mul", op("Sub", rows, f"{part}.centre"), f"{part}.gain")
        largest = op("ReduceMax", op("Abs", level), np.array([1]), keepdims=1)
        steps = op("Div", op("Max", largest, np.float32(1e-20)), np.float32(INPUT_LEVELS))
        one, middle = np.float32(1), np.uint8(128)
        rounded = op("QuantizeLinear", op("Mul", level, op("Reciprocal", steps)), one, middle)
        weights = (f"{part}.weights", one, f"{part}.steps", middle)
        sums = op("MatMulIntegerToFloat", rounded, *weights, domain="com.microsoft")
        frozen = op("Add", op("Mul", sums, steps), f"{part}.bias")
        for name in ("down", "up"):
            matrix = helper.make_tensor_value_info(f"{part}.{name}", TensorProto.FLOAT, [None] * 2)
            self._inputs.append(matrix)
        return op("Gemm", op("MatMul", rows, f"{part}.down"), f"{part}.up", frozen)

    def _attention(self, rows: str, by_head: str) -> str:
        op, heads = self._op, self._width // HEAD_SIZE
        parts = op("Transpose", op("Reshape", rows, by_head), perm=[0, 2, 1, 3])
        queries, keys, values = (
            op("Slice", parts, np.array([at]), np.array([at + heads]), np.array([1]))
            for at in range(0, 3 * heads, heads)
        )
        scores = op("MatMul", queries, op("Transpose", keys, perm=[0, 1, 3, 2]))
        shares = op("Softmax", op("Mul", scores, np.float32(HEAD_SIZE**-0.5)))
        mixed = op("Transpose", op("MatMul", shares, values), perm=[0, 2, 1, 3])
        return op("Reshape", mixed, np.array([-1, self._width]))

    def _norm(self, part: str, rows: str) -> str:
        return self._op("LayerNormalization", rows, f"{part}.norm_gain", f"{part}.norm_bias")

    def _op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: object) -> str:
        """Add a node, whose inputs are names or constants, and give the name of its output."""
        names = []
        for given in inputs:
            names.append(given if isinstance(given, str) else f"constant{len(self._stored)}")
            if not isinstance(given, str):
                self._stored.append(numpy_helper.from_array(np.asarray(given), names[-1]))
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output


def _stored_apart(name: str, array: np.ndarray) -> TensorProto:
    """A place in the graph for an array that is handed over when the graph is loaded."""
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="backbone.onnx")
    return tensor
