"""ONNX Runtime on one thread, as an engine. It runs the model that its flag names."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from hlo_opt import Array, Compiled, register_engine

NAME = "onnxruntime"
TYPES = {"tensor(float)": np.float32, "tensor(int32)": np.int32, "tensor(int64)": np.int64}


@register_engine(NAME, version=onnxruntime.__version__)
def load(text: str, flags: Sequence[str]) -> Compiled:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(flags[0], options, providers=["CPUExecutionProvider"])

    def upload(inputs: Sequence[Array]) -> dict[str, Array]:
        pairs = zip(session.get_inputs(), inputs, strict=True)
        return {slot.name: array.astype(TYPES[slot.type]) for slot, array in pairs}

    return Compiled(upload, lambda named: session.run(None, named), list)
