"""A BERT or RoBERTa encoder's layers as fused 8-bit operators of ONNX Runtime, for CPUs.

Inputs are quantised afresh at each call. So a call takes one window, which needs no padding, and
a note's parse does not depend on the notes beside it.
"""

import numpy as np
import onnxruntime
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn
from transformers.models.bert.modeling_bert import BertLayer, BertModel, BertOutput, BertSelfOutput

_FUSED = "com.microsoft"
_LARGEST = 63
"""Weights keep 7 bits: with 8, sums overflow on CPUs without VNNI, and results differ by CPU."""


class Int8Layers:
    """Maps a window's embeddings to the outputs of the last `outputs_kept` layers."""

    def __init__(self, encoder: BertModel, outputs_kept: int) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        states = ["embedded"]
        for layer in encoder.encoder.layer:
            states.append(self._layer(layer, states[-1], encoder.config.num_attention_heads))
        sizes: list[int | str] = [1, "tokens", encoder.config.hidden_size]
        source, *outputs = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, sizes)
            for name in (states[0], *states[-outputs_kept:])
        )
        graph = helper.make_graph(self._nodes, "layers", [source], outputs, self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        self._constants.clear()

    def __call__(self, embedded: Tensor) -> list[Tensor]:
        return list(map(torch.from_numpy, self._session.run(None, {"embedded": embedded.numpy()})))

    def _layer(self, layer: BertLayer, state: str, heads: int) -> str:
        attention = layer.attention.self
        parts = attention.query, attention.key, attention.value
        bias = self._constant(torch.cat([part.bias for part in parts]))
        projected = (self._product(state, part) for part in parts)
        attended = self._add("MultiHeadAttention", *projected, bias, num_heads=heads)
        state = self._residual(attended, state, layer.attention.output)
        wide = layer.intermediate.dense
        inner = self._add("BiasGelu", self._product(state, wide), self._constant(wide.bias))
        return self._residual(inner, state, layer.output)

    def _residual(self, source: str, skipped: str, block: BertSelfOutput | BertOutput) -> str:
        norm = block.LayerNorm
        constants = map(self._constant, (norm.weight, norm.bias, block.dense.bias))
        product = self._product(source, block.dense)
        return self._add("SkipLayerNormalization", product, skipped, *constants, epsilon=norm.eps)

    def _product(self, source: str, linear: nn.Linear) -> str:
        """Without the bias, which the next operator adds. Each output has its own scale."""
        scale = linear.weight.abs().amax(dim=1).clamp(min=1e-12) / _LARGEST
        steps = self._constant((linear.weight.T / scale).round().to(torch.int8))
        return self._add("DynamicQuantizeMatMul", source, steps, self._constant(scale))

    def _constant(self, value: Tensor) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value.detach()), name))
        return name

    def _add(self, operator: str, *inputs: str, **settings: float) -> str:
        name = f"value{len(self._nodes)}"
        node = helper.make_node(operator, inputs, [name], domain=_FUSED)
        node.attribute.extend(helper.make_attribute(*each) for each in settings.items())
        self._nodes.append(node)
        return name
