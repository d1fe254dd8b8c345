"""From trained weights and their base model to what labeling needs: ONNX graphs, and the tokenizer."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from srlfw import Reporter, SrlfwError, State
from srlfw_neural.joint.network import Network
from srlfw_neural.joint.smoothing import smooth
from srlfw_neural.joint.stage import Joint
from srlfw_neural.pretrained import load_pretrained, seeded
from srlfw_neural.sources import checksum, fetched


def exported(options: Joint, state: State, reporter: Reporter, quantize: bool = True) -> State:
    """The encoder's adapters are merged into its weights, which are then rounded to 8 bits."""
    steps = reporter.track(range(5), f"Preparing {Path(options.pretrained).name} for labeling")
    next(steps)
    folder = fetched(options.pretrained, state["revision"])
    if (found := checksum(folder)) != state["checksum"]:
        raise SrlfwError(
            f"the weights in {folder} are not those that this model was trained on: their SHA-256 is "
            f"{found}, not {state['checksum']}. Delete that folder to download them again"
        )
    next(steps)
    with seeded(0), _quiet():
        pretrained = load_pretrained(folder, attn_implementation="eager")
        sizes = {layer: len(head["labels"]) for layer, head in state["heads"].items()}
        network = Network(pretrained, options, sizes)
        network.restore(state["weights"])
        network.pieces.transformer = network.pieces.transformer.merge_and_unload()
        network.eval().requires_grad_(False)
        smooth(network.pieces, pretrained.windows)
        next(steps)
        pieces = _graph(network.pieces, pieces=(torch.ones(1, 5, dtype=torch.int64), [1]))
        next(steps)
        words = _graph(network.words, sums=(torch.zeros(5, options.width), [0]))
        roles = _graph(
            network.roles, words=(torch.zeros(3, 5, options.width), [0, 1]), predicates=(torch.arange(3), [0])
        )
        next(steps)
        graphs = {
            "pieces": _quantized(pieces) if quantize else pieces.SerializeToString(),
            "words": words.SerializeToString(),
            "roles": roles.SerializeToString(),
        }
    next(steps, None)
    windows = pretrained.windows
    return graphs | {"tokenizer": windows.tokenizer.to_str().encode(), "window": windows.size}


def _graph(module: Any, **inputs: tuple[torch.Tensor, list[int]]) -> Any:
    """Each input is an example, and its axes whose size varies."""
    graph = torch.onnx.export(
        module,
        tuple(example for example, _ in inputs.values()),
        input_names=list(inputs),
        dynamic_shapes=tuple(dict.fromkeys(axes, torch.export.Dim.AUTO) for _, axes in inputs.values()),
        verbose=False,
    ).model_proto
    # The exporter notes an LSTM's length as fixed, and in each node the paths of this machine's sources.
    del graph.graph.value_info[:]
    for output in graph.graph.output:
        output.type.tensor_type.ClearField("shape")
    for part in graph.graph, *graph.graph.node:
        del part.metadata_props[:]
    return graph


def _quantized(graph: Any) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "quantized.onnx")
        # The reduced range keeps sums from overflowing on processors without VNNI.
        quantize_dynamic(graph, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        return path.read_bytes()


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantizer give advice that is for us, and not for the user."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
