"""A small builder of ONNX graphs, with matrix products in 8-bit integers."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""
LEVELS = 127


class Graph:
    """Values are names. An operand that is not a name becomes a constant."""

    def __init__(self, *inputs: str) -> None:
        self._inputs = inputs
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = (f"v{number}" for number in count())

    def constant(self, value: Any) -> str:
        name = next(self._names)
        array = np.asarray(value, dtype=np.float32 if isinstance(value, float) else None)
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def apply(self, operator: str, *operands: Any, **attributes: Any) -> str:
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        output = next(self._names)
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def look_up(self, table: NDArray[Any], rows: str) -> str:
        return self.apply("Cast", self.apply("Gather", table.astype(np.float16), rows), to=TensorProto.FLOAT)

    def quantise(self, value: str) -> tuple[str, str]:
        """Bytes, and a scale for each token.

        The runtime's own quantiser has one scale for a whole batch. That makes a text's result depend on
        its neighbours, and lets a few huge activations flatten all the others.
        """
        scale = self.apply("Max", self.apply("ReduceMax", self.apply("Abs", value), [-1]), 1e-6)
        return self.apply("QuantizeLinear", self.apply("Div", value, scale), 1 / LEVELS, np.uint8(128)), scale

    def multiply(self, quantised: tuple[str, str], weights: NDArray[np.float32]) -> str:
        """The product with `weights`, which has a row for each output."""
        steps = np.maximum(np.abs(weights).max(axis=1), 1e-12) / LEVELS
        integers = np.round(weights.T / steps).astype(np.int8)
        value, scale = quantised
        # Without VNNI the runtime rewrites the weights' zero points, and aborts if there are none.
        operands = value, integers, 1 / LEVELS, steps, np.uint8(128), np.zeros(len(steps), np.int8)
        return self.apply("Mul", self.apply("MatMulIntegerToFloat", *operands, domain=RUNTIME), scale)

    def model(self, *outputs: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(n, TensorProto.INT64, ["texts", "tokens"]) for n in self._inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=10)

    def save(self, outputs: list[str], path: Path) -> None:
        # Weights in a file of their own are mapped into memory, not read.
        onnx.save(self.model(*outputs), path, save_as_external_data=True, location="weights.bin")
